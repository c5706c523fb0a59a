"""Running other people's programs."""

import os
import shutil
import sys
from pathlib import Path

from report import figure
from setting import ROOT, Bench, Skipped
from timing import Command, race, timed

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


def confinement(bench: Bench) -> None:
    """What confinement adds to one run of a C program that only prints its answer."""
    runs = bench.size(1000, 5)
    source, boards = bench.scratch / "main.c", bench.scratch / "boards.in"
    source.write_text('int puts(const char *);\nint main(void) { puts("17"); }\n')
    boards.write_text("0 0\n\n" * runs)
    command: Command = [bench.puzzle, "test", "snakes", boards, source]
    confined, trusted = race([command, [*command, "--trust"]], bench.seconds)
    bench.report.table("For each run", "Confined", "With `--trust`", "Added")
    for name, ours, theirs in ("Wall time", confined.wall, trusted.wall), ("CPU time", confined.cpu, trusted.cpu):
        bench.report.row(name, *(figure(time / runs, "ms") for time in (ours, theirs, ours - theirs)))


def grade(bench: Bench) -> None:
    """`grade 1600` on the default suite, for a class with right programs in Java, Python and C++ by turns."""
    if not shutil.which("javac"):
        raise Skipped("javac is missing")
    students = bench.size(25, 3)
    for number in range(students):
        folder = bench.scratch / "class" / f"student {number}"
        folder.mkdir(parents=True)
        shutil.copy(SOLUTIONS / "monkey" / ("Main.java", "main.py", "main.cpp")[number % 3], folder)
    times = timed([bench.puzzle, "grade", "1600", bench.scratch / "class"])
    bench.report.table("Students", "CPU time", "Wall time")
    bench.report.row(str(students), figure(times.cpu / 1000, "s"), figure(times.wall / 1000, "s"))
