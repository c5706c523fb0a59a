"""`puzzle solve` on the workloads: against the baseline, in other ways, and against a release."""

from pathlib import Path
from typing import NamedTuple

from chart import draw_chart
from report import Figure, at_least, at_most, no_higher_than_published, no_lower_than_published
from setting import Bench, Skipped, daemon, puzzle_of, write_copies, write_crlf
from timing import Command, race, require_same_output

SAMPLE = b"1\n4 4\n0 0 0 0\n0 1 1 0\n0 1 0 0\n0 0 1 0\n"


class Published(NamedTuple):
    """A workload's ratios in the first release's manual, which are not to get worse."""

    speed_up: float | None = None
    over_reading: float | None = None
    two_threads: float | None = None
    moves: float | None = None
    crlf: float | None = None
    daemon_rate: float | None = None


PUBLISHED = {
    "jelly-large": Published(5.2, 2.6, 1.16, 8.45, 0.95, 0.47),
    "jelly-tiny": Published(4.3, 3.6, 1.21, 5.47, 1.02, 0.27),
    "marbles-full": Published(6.1, 13.7, 1.89, 1.79, 0.98, 0.70),
    "monkey-huge": Published(25.1, 6.5, 1.09, 1.00, 0.90, 0.78),
    "monkey-maze": Published(3.9, 44.8, 1.86, 1.07, 0.98, 0.96),
    "monkey-open": Published(174.3, 2.3, 1.18, 1.02, 0.94, 0.60),
    "monkey-sealed": Published(71.3, 3.5, 1.35, 0.99, 0.98, 0.64),
    "monkey-small": Published(6.7, 12.3, 1.81, 1.51, 1.00, 0.61),
    "monkey-walls": Published(24.9, 8.5, 1.46, 1.03, 0.97, 1.21),
    "snakes-full": Published(4.1, 5.4, 1.34, 1.50, 0.99, 0.53),
}
LEAST_SPEED_UP = {"monkey-maze": 5}


def speed(bench: Bench) -> None:
    """One thread, against the baseline and against only reading the file."""
    bench.report.table("Workload", "Baseline", "`puzzle -j 1`", "Speed-up", "Time divided by `wc -l`")
    ratios = {}
    for workload in bench.workloads:
        published = PUBLISHED.get(workload.stem, Published())
        commands, _ = bench.contenders(workload)
        floor, ours, *theirs = (times.wall for times in race([["wc", "-l"], *commands], bench.rounds, workload))
        baseline = min(theirs)
        ratios[workload.stem] = (baseline / ours, baseline / floor)
        target = at_least(LEAST_SPEED_UP.get(workload.stem)) or no_lower_than_published(published.speed_up)
        bench.report.row(
            workload.stem,
            Figure(baseline, "ms"),
            Figure(ours, "ms"),
            Figure(baseline / ours, target=target),
            Figure(ours / floor, target=no_higher_than_published(published.over_reading)),
        )
    if bench.chart:
        bench.chart.write_text(draw_chart(ratios))


def ways(bench: Bench) -> None:
    """Two threads, routes, CRLF and a daemon, each relative to the plain run."""
    bench.report.table("Workload", "Two threads, speed-up", "`--moves`, time", "CRLF, time", "Daemon", "Daemon, rate")
    with daemon(bench.binaries) as address:
        for workload in bench.workloads:
            published = PUBLISHED.get(workload.stem, Published())
            crlf = write_crlf(workload, bench.scratch)
            flags: list[Command] = [["-j", "1"], ["-j", "2"], [], ["--server", address], ["-j", "1", crlf]]
            commands = [bench.solve(workload, *arguments) for arguments in flags]
            require_same_output(commands, workload)
            commands.append(bench.solve(workload, "-j", "1", "--moves"))
            one, two, every, remote, windows, moves = (times.wall for times in race(commands, bench.rounds, workload))
            bench.report.row(
                workload.stem,
                Figure(one / two, target=no_lower_than_published(published.two_threads)),
                Figure(moves / one, target=no_higher_than_published(published.moves)),
                Figure(windows / one, target=no_higher_than_published(published.crlf)),
                Figure(remote, "ms"),
                Figure(every / remote, target=no_lower_than_published(published.daemon_rate)),
            )


def scaling(bench: Bench) -> None:
    """The smallest input, and a tenfold one."""
    bench.report.table("Input", "Time", "Ratio")
    sample = bench.scratch / "monkey-sample.txt"
    sample.write_bytes(SAMPLE)
    commands = [bench.solve(sample), bench.baselines(sample)[0]]
    require_same_output(commands, sample)
    ours, baseline = race(commands, bench.size(100, 2) * bench.rounds, sample)
    bench.report.row(
        "One sample board from start to exit, divided by the baseline",
        Figure(ours.wall, "ms"),
        Figure(ours.wall / baseline.wall, target=no_higher_than_published(1.03)),
    )
    [workload] = bench.named(["marbles-full"])
    files = [workload, write_copies(workload, 10, bench.scratch)]
    once, tenfold = race([bench.solve(workload, "-j", "1", file) for file in files], bench.rounds)
    bench.report.row(
        f"Ten copies of {workload.stem}, divided by one",
        Figure(tenfold.wall, "ms"),
        Figure(tenfold.wall / once.wall, target=no_higher_than_published(9.4)),
    )


def against_released(bench: Bench) -> None:
    """Our time divided by an earlier release's, side by side."""
    if bench.released is None:
        raise Skipped("it needs --released")
    released = bench.released / "puzzle"

    def ratio(workload: Path, rounds: int, ours: Command, theirs: Command | None = None) -> Figure:
        commands = [bench.solve(workload, *ours), [released, "solve", puzzle_of(workload), *(theirs or ours)]]
        # Any shortest route is right, so routes may differ between releases.
        if "--moves" not in ours:
            require_same_output(commands, workload)
        new, old = race(commands, rounds, workload)
        return Figure(new.wall / old.wall, target=at_most(1.05))

    bench.report.table("Workload", "One thread", "All cores", "`--moves`", "Daemon")
    with daemon(bench.binaries) as new_daemon, daemon(bench.released) as old_daemon:
        for workload in bench.workloads:
            bench.report.row(
                workload.stem,
                ratio(workload, 2 * bench.rounds, ["-j", "1"]),
                ratio(workload, bench.rounds, []),
                ratio(workload, bench.rounds, ["-j", "1", "--moves"]),
                ratio(workload, bench.rounds, ["--server", new_daemon], ["--server", old_daemon]),
            )
