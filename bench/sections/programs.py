"""Running other people's programs."""

import os
import shutil
import sys
from pathlib import Path

from report import figure
from setting import ROOT, Bench
from timing import Command, timed

SOLUTIONS = ROOT / "bench" / "solutions"


def stress(bench: Bench) -> None:
    """A passing `stress snakes` on a source, with its build, against a fresh process for each board."""
    bench.report.table("Program", "Boards", "Fresh processes", "From the source", "Speed-up")
    # The interpreter itself in both runs: a version manager's wrapper would flatter the warm one.
    os.environ["PUZZLE_PYTHON"] = sys.executable
    compare(bench, SOLUTIONS / "main.py", [sys.executable, SOLUTIONS / "main.py"])
    if shutil.which("javac"):
        timed(["javac", "-d", bench.scratch, SOLUTIONS / "Main.java"])
        compare(bench, SOLUTIONS / "Main.java", ["java", "-cp", bench.scratch, "Main"])


def compare(bench: Bench, source: Path, program: Command) -> None:
    boards = str(bench.size(300, 5))
    command: Command = [bench.puzzle, "stress", "snakes", "--seed", "1", "-n", boards, "-d", bench.scratch]
    warm, fresh = bench.race([*command, source], [*command, "--", *program])
    times = (figure(fresh.wall / 1000, "s"), figure(warm.wall / 1000, "s"), figure(fresh.wall / warm.wall))
    bench.report.row(f"`{source.name}`", boards, *times, over_rival=warm.over_rival)
