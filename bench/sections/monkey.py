"""The boards that suit our searches least, which `families.py` makes."""

from itertools import islice
from pathlib import Path

from families import SIDES, write_families, write_races, write_worst_cases
from report import Figure, at_least, at_most, no_lower_than_published
from setting import Bench
from timing import BenchError, race, timed_with_memory

# One run tells a clear win. A family whose speed-up is below this is timed afresh, with more.
CLOSE_RACE = 1.25
# From this side on, no family may be slower than the baseline.
NEVER_SLOWER_FROM = 45
# The median and the worst speed-up at each side, in the first release's manual.
PUBLISHED = {8: (1.4, 0.73), 20: (1.7, 0.80), 45: (2.0, 0.90), 200: (2.5, 0.88)}


def speed_up(bench: Bench, workload: Path, clear_win: float) -> float:
    commands, first_estimate = bench.contenders(workload)
    if first_estimate >= clear_win:
        return first_estimate
    ours, *theirs = race(commands, bench.rounds, workload)
    return min(times.wall for times in theirs) / ours.wall


def races(bench: Bench) -> None:
    """Monkey boards of the judge's size that are built to defeat our methods."""
    bench.report.table("Boards", "Speed-up")
    for workload, least in islice(write_races(bench.scratch), 1 if bench.is_trial else None):
        ratio = speed_up(bench, workload, clear_win=float("inf"))
        bench.report.row(workload.stem, Figure(ratio, target=at_least(least)))


def families(bench: Bench) -> None:
    """Monkey's families of boards, by their side, against the baseline."""
    workloads = write_families(bench.scratch, file_bytes=bench.size(3_000_000, 1))
    results = [
        (speed_up(bench, workload, CLOSE_RACE), workload.stem.removeprefix("monkey-"))
        for workload in islice(workloads, 24 if bench.is_trial else None)
    ]
    bench.report.table("Side", "Families", "Slower than the baseline", "Median speed-up", "Worst", "Worst family")
    for side in SIDES:
        ranked = sorted((ratio, name) for ratio, name in results if name.split("-")[-2] == str(side))
        median, worst = PUBLISHED.get(side, (None, None))
        bench.report.row(
            str(side),
            str(len(ranked)),
            Figure(sum(ratio < 1 for ratio, _ in ranked), "", at_most(0) if side >= NEVER_SLOWER_FROM else None),
            Figure(ranked[len(ranked) // 2][0], target=no_lower_than_published(median)),
            Figure(ranked[0][0], target=no_lower_than_published(worst)),
            ranked[0][1],
        )
    if slower := [f"{name} ({ratio:.2f}x)" for ratio, name in sorted(results) if ratio < 1]:
        bench.report.note(f"Slower: {', '.join(slower)}.")


def worst_cases(bench: Bench) -> None:
    """The most time and memory known for a route, at the size limits and the default budget."""
    bench.report.table("Board", "Time", "Peak memory")
    errors = []
    for board in islice(write_worst_cases(bench.scratch), 1 if bench.is_trial else None):
        try:
            times, memory = timed_with_memory(bench.solve(board, "-j", "1", "--moves", board))
        except BenchError as error:
            errors.append(str(error))
            bench.report.row(board.stem, "no route", "")
        else:
            bench.report.row(board.stem, Figure(times.wall / 1000, "s"), Figure(memory, "MiB", at_most(1024)))
    if errors:
        raise BenchError("\n".join(errors))
