"""Test sets as people keep them: many small files, and archives."""

import json
from itertools import cycle, islice

from report import Figure, at_most
from setting import Bench
from timing import Command, output_of, race, require_same_output, timed

# The size of each puzzle's small boards.
SMALL = {"jelly": "8x8", "monkey": "10x10", "snakes": "10x10", "marbles": "8x8"}
COMPRESSED = ("marbles-full", "monkey-small", "snakes-full")


def detect(bench: Bench) -> None:
    """The cost of finding each file's puzzle, in a folder of 20,000 small files."""
    bench.report.table("Puzzle", "Named", "Found, time")
    for index, (puzzle, size) in enumerate(SMALL.items()):
        generate: Command = [bench.puzzle, "generate", puzzle, "-n", "50", "--size", size, "--seed", "1", "--json"]
        boards = [json.loads(line)["input"] for line in output_of(generate).splitlines()]
        # No name in the path may give the puzzle away. No judge's problem number has six digits.
        folder = bench.scratch / f"set{index}"
        folder.mkdir()
        for number, board in enumerate(islice(cycle(boards), bench.size(20_000, 50))):
            (folder / f"case9{number:05}.in").write_text(board)
        commands: list[Command] = [[bench.puzzle, "solve", name, folder] for name in (puzzle, "auto")]
        require_same_output(commands)
        named, found = race(commands, bench.rounds)
        bench.report.row(puzzle, Figure(named.wall, "ms"), Figure(found.wall / named.wall, target=at_most(1.1)))


def gzip(bench: Bench) -> None:
    """Solving a `.gz`, against `gzip -d` alone. The files are made with `gzip -1`."""
    bench.report.table("Workload", "`gzip -d`", "`puzzle solve`, time")
    archive = bench.scratch / "boards.txt.gz"
    for workload in bench.named(COMPRESSED):
        with archive.open("wb") as output:
            timed(["gzip", "-1"], workload, output)
        require_same_output([bench.solve(workload, archive), bench.solve(workload, workload)])
        unpacking, solving = race([["gzip", "-dc", archive], bench.solve(workload, archive)], min(bench.rounds, 3))
        ratio = Figure(solving.wall / unpacking.wall, target=at_most(1.2))
        bench.report.row(workload.stem, Figure(unpacking.wall, "ms"), ratio)
