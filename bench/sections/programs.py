"""A passing `stress` run with a warm interpreter, against a fresh process for each board."""

import os
import shutil
import sys
from pathlib import Path

from report import Figure, at_least
from setting import ROOT, Bench, Skipped
from timing import Command, timed

SOLUTIONS = ROOT / "bench" / "solutions"


def python(bench: Bench) -> None:
    """`stress snakes main.py`, against `-- python3 main.py`."""
    # The interpreter itself in both runs: a version manager's wrapper would flatter the warm one.
    os.environ["PUZZLE_PYTHON"] = sys.executable
    compare(bench, SOLUTIONS / "main.py", [sys.executable, SOLUTIONS / "main.py"])


def java(bench: Bench) -> None:
    """`stress snakes Main.java`, with its build, against `-- java Main`."""
    if not shutil.which("javac"):
        raise Skipped("it needs javac")
    timed(["javac", "-d", bench.scratch, SOLUTIONS / "Main.java"])
    compare(bench, SOLUTIONS / "Main.java", ["java", "-cp", bench.scratch, "Main"])


def compare(bench: Bench, source: Path, program: Command) -> None:
    """A run is a thousand boards, so each is timed once."""
    stress: Command = [bench.puzzle, "stress", "snakes", "--seed", "1", "-d", bench.scratch]
    count = ["-n", "10"] if bench.is_trial else []
    warm = timed([*stress, *count, source]).wall
    fresh = timed([*stress, *count, "--", *program]).wall
    bench.report.table("Program", "Fresh processes", "Warm", "Speed-up")
    bench.report.row(
        source.name, Figure(fresh / 1000, "s"), Figure(warm / 1000, "s"), Figure(fresh / warm, target=at_least(5))
    )
