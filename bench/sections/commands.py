"""The commands other than a plain `solve`, in CPU time."""

import shutil

from report import Figure, at_least, at_most
from setting import Bench, Skipped, daemon, puzzle_of
from timing import BenchError, Command, output_of, race, require_same_output

MOST_JSON_COST = {"jelly-large": 4, "jelly-tiny": 10, "snakes-full": 1.7}
# Enough boards that the slower generator takes a second or two.
GENERATED = {"snakes": 1000, "monkey": 1000}


def json_output(bench: Bench) -> None:
    """The CPU time of `solve --json`, divided by that of plain output."""
    bench.report.table("Workload", "Plain", "`--json`")
    for workload in bench.named(MOST_JSON_COST):
        plain = bench.solve(workload, "-j", "1")
        text, json = race([plain, [*plain, "--json"]], bench.rounds, workload)
        target = at_most(MOST_JSON_COST[workload.stem])
        bench.report.row(workload.stem, Figure(text.cpu, "ms"), Figure(json.cpu / text.cpu, target=target))


def check(bench: Bench) -> None:
    """`check` with an answer file, and on JSON lines through a daemon."""
    [workload] = bench.named(["marbles-full"])
    puzzle = puzzle_of(workload)
    boards = shutil.copy(workload, bench.scratch / "boards.in")
    solve = bench.solve(workload, "-j", "1", boards)
    (bench.scratch / "boards.out").write_bytes(output_of(solve))
    solving, checking = race([solve, [bench.puzzle, "check", puzzle, "-j", "1", boards]], 2 * bench.rounds)
    bench.report.table("Input", "Time", "Ratio")
    bench.report.row(
        f"{workload.stem} with its answers, CPU time divided by `solve`",
        Figure(checking.cpu, "ms"),
        Figure(checking.cpu / solving.cpu, target=at_most(2)),
    )

    lines = bench.scratch / "claims.jsonl"
    copies = bench.size(200, 1)
    lines.write_bytes(copies * output_of([bench.puzzle, "generate", puzzle, "-n", "100", "--seed", "1", "--json"]))
    with daemon(bench.binaries) as address:
        embedded: Command = [bench.puzzle, "check", puzzle, lines]
        commands = [embedded, [*embedded, "--server", address]]
        require_same_output(commands)
        here, remote = race(commands, bench.rounds)
    bench.report.row(
        f"{100 * copies:,} JSON lines through a daemon, wall time divided by an embedded run",
        Figure(remote.wall, "ms"),
        Figure(remote.wall / here.wall),
    )


def generate(bench: Bench) -> None:
    """Boards a second of CPU time from `generate` with default flags, against an earlier release."""
    if bench.released is None:
        raise Skipped("it needs --released")
    bench.report.table("Puzzle", "Released", "Now", "Speed-up")
    for puzzle, full_count in GENERATED.items():
        count = bench.size(full_count, 10)
        arguments = ["generate", puzzle, "-n", str(count), "--seed", "1"]
        commands: list[Command] = [[bench.puzzle, *arguments], [bench.released / "puzzle", *arguments]]
        if len(output_of([*commands[0], "--json"]).splitlines()) != count:
            raise BenchError(f"generate {puzzle} did not make {count} boards")
        new, old = race(commands, min(bench.rounds, 3))
        bench.report.row(
            puzzle,
            Figure(1000 * count / old.cpu, ""),
            Figure(1000 * count / new.cpu, ""),
            Figure(old.cpu / new.cpu, target=at_least(7)),
        )
