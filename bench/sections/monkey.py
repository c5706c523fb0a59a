"""The boards that suit our searches least, which `families.py` makes."""

from itertools import islice
from pathlib import Path

from families import FILE_BYTES, SIDES, write_families, write_races, write_worst_cases
from report import figure
from setting import Bench
from timing import race, timed_with_memory

# One run tells a clear win. A family whose speed-up is below this is timed afresh, with more.
CLOSE_RACE = 1.25


def speed_up(bench: Bench, workload: Path) -> float:
    commands, first_estimate = bench.contenders(workload)
    if first_estimate >= CLOSE_RACE:
        return first_estimate
    ours, *theirs = race(commands, bench.seconds / 10, workload)
    return min(times.wall for times in theirs) / ours.wall


def families(bench: Bench) -> None:
    """Monkey boards of many shapes, by their side, against the baseline."""
    workloads = write_families(bench.scratch, file_bytes=bench.size(FILE_BYTES, 1))
    results = [
        (speed_up(bench, workload), workload.stem.removeprefix("monkey-"))
        for workload in islice(workloads, 24 if bench.is_trial else None)
    ]
    bench.report.table("Side", "Families", "Slower than the baseline", "Median speed-up", "Worst", "Worst family")
    for side in SIDES:
        ranked = sorted((ratio, name) for ratio, name in results if name.split("-")[-2] == str(side))
        slower = sum(ratio < 1 for ratio, _ in ranked)
        median, (worst, name) = ranked[len(ranked) // 2][0], ranked[0]
        bench.report.row(str(side), str(len(ranked)), str(slower), figure(median), figure(worst), name)
    bench.report.table("200x200 boards built to defeat our methods", "Speed-up")
    for workload in islice(write_races(bench.scratch), 1 if bench.is_trial else None):
        bench.report.row(workload.stem, figure(speed_up(bench, workload)))


def worst_cases(bench: Bench) -> None:
    """The most time and memory known for a route, at the size limits and the default budget."""
    bench.report.table("Board", "Time", "Peak memory")
    for board in islice(write_worst_cases(bench.scratch), 1 if bench.is_trial else None):
        times, memory = timed_with_memory(bench.solve(board.stem, "-j", "1", "--moves", board))
        bench.report.row(board.stem.replace("_", "-"), figure(times.wall / 1000, "s"), figure(memory, "MiB"))
