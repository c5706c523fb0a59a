"""The commands other than `solve`, in CPU time on one thread."""

from pathlib import Path

from report import figure
from setting import Bench, megabytes_a_second, puzzle_of
from timing import BenchError, Command, output_of

# A workload of each puzzle.
TYPICAL = ("jelly-large", "monkey-small", "snakes-full", "marbles-full")


def check(bench: Bench) -> None:
    """The CPU time of `check`, divided by that of `solve` on the same boards in the plain layout."""
    bench.report.table("Stored answers", "Workload", "Rate", "Relative time")
    for name in TYPICAL:
        plain = bench.workload(name)
        bench.answers(name)
        forms: dict[str, tuple[Path, list[str]]] = {
            "an answer file": (plain, []),
            "an answer file, `--strict`": (legal_boards(bench, name), ["--strict"]),
            "`ans:` notes": (bench.layout(name, "notes.txt"), []),
            "JSON lines": (bench.layout(name, "records.jsonl"), []),
        }
        for form, (file, flags) in forms.items():
            command: Command = [bench.puzzle, "check", puzzle_of(name), "-j", "1", *flags, file]
            ours, solving = bench.race(command, bench.solve(name, "-j", "1", file if flags else plain))
            rate = figure(megabytes_a_second(file, ours.cpu), "MB/s")
            bench.report.row(form, name, rate, figure(ours.cpu / solving.cpu), over_rival=ours.over_rival)


def legal_boards(bench: Bench, name: str) -> Path:
    """The workload and its answer file, less the snakes boards that the judge forbids for having no route."""
    if puzzle_of(name) != "snakes":
        return bench.workload(name)

    def column(index: int, end: bytes) -> bytes:
        return b"".join(pair[index] + end for pair in bench.boards(name).answered() if pair[1] != b"-1")

    bench.kept(f"{name}-legal.out", lambda: column(1, b"\n"))
    return bench.kept(f"{name}-legal.txt", lambda: column(0, b""))


def others(bench: Bench) -> None:
    """`show` and `generate` on many boards, and on one board from start to exit."""
    bench.report.table("Command", "Puzzle", "Boards a CPU second", "Output", "One board")
    for name in TYPICAL:
        puzzle = puzzle_of(name)
        boards = bench.boards(name).each()[: bench.size(300 if puzzle == "jelly" else 10_000, 5)]
        many, few, one = (bench.scratch / f"{size}.txt" for size in ("many", "few", "one"))
        pictures = len(boards) // 10 + 1
        for file, count in ((many, len(boards)), (few, pictures), (one, 1)):
            file.write_bytes(b"".join(boards[:count]))
        generated = bench.size(1000, 5)
        rows: list[tuple[list[str], int, Command, Command]] = [
            (["show"], len(boards), [many], [one]),
            (["show", "--svg", "-"], pictures, [few], [one]),
            (["generate", "--seed", "1", "--json"], generated, ["-n", str(generated)], ["-n", "1"]),
        ]
        for (command, *flags), count, large, small in rows:
            start: Command = [bench.puzzle, command, puzzle, "-j", "1", *flags]
            output = output_of([*start, *large])
            if output.count(b"\n") < count:
                raise BenchError(f"{command} {puzzle} printed too little for {count} boards")
            ours, single = bench.race([*start, *large], [*start, *small])
            bench.report.row(
                "`show --svg`" if "--svg" in flags else f"`{command}`",
                puzzle,
                figure(round(1000 * count / ours.cpu), ""),
                figure(len(output) / 1000 / ours.cpu, "MB/s"),
                figure(single.wall, "ms"),
                over_rival=ours.over_rival,
            )
