"""`puzzle solve` on the workloads: against the baseline, in other ways, for each judge and in each layout."""

from collections.abc import Callable
from pathlib import Path

from chart import draw_chart
from layouts import LAYOUTS, Boards
from report import figure
from setting import BEYOND_BASELINE, ROOT, Bench, daemon, megabytes_a_second, puzzle_of
from timing import BenchError, Command, output_of, require_same_output
from workloads import WORKLOADS

CHART = ROOT / "docs" / "speed.svg"

# Each judge's workload, and its layout if that is not the plain one.
JUDGES = {
    "16173": ("jelly-tiny", None),
    "16174": ("jelly-large", None),
    "jumpgame": ("jelly-large", "jumpgame.txt"),
    "1600": ("monkey-small", None),
    "16928": ("snakes-full", None),
    "hackerrank-snakes": ("snakes-full", "hackerrank.txt"),
    "leetcode-909": ("snakes-full", "leetcode.txt"),
    "13459": ("marbles-full", None),
    "13460": ("marbles-full", None),
    "15644": ("marbles-full", None),
    "15653": ("marbles-full", None),
}

# Each layout's description, its judge if that is not the default, and the workloads that are tried in it.
SPELLINGS = {
    "hackerrank.txt": ("HackerRank's", "hackerrank-snakes", ["snakes-full"]),
    "hackerrank-older.txt": ("HackerRank's older one", "hackerrank-snakes", ["snakes-full"]),
    "leetcode.txt": ("LeetCode's matrices", "leetcode-909", ["snakes-full"]),
    "jumpgame.txt": ("`jumpgame`, a count before each case", "jumpgame", ["jelly-large", "jelly-tiny"]),
    "indented.txt": ("indented rows", None, ["jelly-large", "monkey-small", "snakes-full", "marbles-full"]),
    "tabs.txt": ("tabs between cells", None, ["jelly-large", "monkey-small", "marbles-full"]),
    "large-cells.txt": ("a few cells over 199", None, ["jelly-large"]),
    "spaced.txt": ("blank lines between boards", None, ["jelly-tiny", "snakes-full"]),
    "crlf.txt": ("CRLF", None, ["jelly-large", "monkey-small", "snakes-full", "marbles-full"]),
    "utf16.txt": ("UTF-16", None, ["monkey-small", "marbles-full"]),
}


def speed(bench: Bench) -> None:
    """One thread, against the baseline and against only reading the file. Redraws docs/speed.svg."""
    bench.report.table("Workload", "Baseline", "`puzzle -j 1`", "Speed-up", "Time divided by `wc -l`")
    ratios = {}
    for name in WORKLOADS:
        workload = bench.workload(name)
        commands = [bench.solve(name, "-j", "1")] if name in BEYOND_BASELINE else bench.contenders(workload)[0]
        ours, *theirs, floor = bench.race(*commands, ["wc", "-l"], stdin=workload)
        cells = ["", figure(ours.wall, "ms"), "", figure(ours.wall / floor.wall)]
        if theirs:
            baseline = min(times.wall for times in theirs)
            ratios[name] = (baseline / ours.wall, baseline / floor.wall)
            cells[0], cells[2] = figure(baseline, "ms"), figure(baseline / ours.wall)
        bench.report.row(name, *cells, over_rival=ours.over_rival)
    if not bench.is_trial:
        CHART.write_text(draw_chart(ratios))


def ways(bench: Bench) -> None:
    """Routes, JSON, two threads and a daemon, each relative to the plain run."""
    bench.report.table("Workload", "`--moves`, time", "`--json`, time", "Two threads, speed-up", "`--server`, rate")
    with daemon(bench.binaries) as address:
        for name in WORKLOADS:
            workload = bench.workload(name)
            plain, *same = (bench.solve(name, *flags) for flags in (["-j1"], ["-j2"], ["--server", address]))
            require_same_output([plain, *same], workload)
            moves, json, one, two, remote = bench.race(
                [*plain, "--moves"], [*plain, "--json"], plain, *same, stdin=workload
            )
            ratios = (moves.cpu / one.cpu, json.cpu / one.cpu, one.wall / two.wall, two.wall / remote.wall)
            bench.report.row(name, *map(figure, ratios), over_rival=moves.over_rival)


def judges(bench: Bench) -> None:
    """Each judge on a workload and on one board, against the baseline on the same boards in the plain layout."""
    bench.report.table(
        "Judge", "Workload", "Time", "Speed-up", "Time divided by `wc -l`", "One board", "One board, speed-up"
    )
    for judge, (name, layout) in JUDGES.items():
        puzzle, plain = puzzle_of(name), bench.workload(name)
        file = bench.layout(name, layout) if layout else plain
        solve: Command = [bench.puzzle, "solve", judge, "-j", "1"]
        require_answers(bench, [*solve, file], name)
        ours, baseline, floor = bench.race([*solve, file], [bench.baseline, puzzle], ["wc", "-l", file], stdin=plain)

        first = first_board(bench, name, lambda boards: boards.text, "plain.txt")
        small = first_board(bench, name, LAYOUTS[layout], layout) if layout else first
        ours_small, baseline_small = bench.race([*solve, small], [bench.baseline, puzzle], stdin=first)
        bench.report.row(
            f"`{judge}`",
            name,
            figure(ours.wall, "ms"),
            figure(baseline.wall / ours.wall),
            figure(ours.wall / floor.wall),
            figure(ours_small.wall, "ms"),
            figure(baseline_small.wall / ours_small.wall),
            over_rival=ours.over_rival,
        )


def layouts(bench: Bench) -> None:
    """The CPU time for each layout, divided by that for the same boards in the plain one."""
    bench.report.table("Layout", "Workload", "Rate", "Relative time")
    for layout, (description, judge, names) in SPELLINGS.items():
        for name in names:
            file = bench.layout(name, layout)
            solve: Command = [bench.puzzle, "solve", judge or puzzle_of(name), "-j", "1", file]
            require_answers(bench, solve, name)
            ours, plain = bench.race(solve, bench.solve(name, "-j", "1", bench.workload(name)))
            rate = figure(megabytes_a_second(file, ours.cpu), "MB/s")
            bench.report.row(description, name, rate, figure(ours.cpu / plain.cpu), over_rival=ours.over_rival)


def first_board(bench: Bench, name: str, write: Callable[[Boards], bytes], layout: str) -> Path:
    with bench.workload(name).open("rb") as workload:
        head = Boards(puzzle_of(name), workload.read(1 << 20), b"")
    return bench.kept(f"one-{name}-{layout}", lambda: write(head._replace(text=head.each()[0])))


def require_answers(bench: Bench, solve: Command, name: str) -> None:
    """Holds the output of any judge to the baseline's, which is in the words of the default one."""
    output, expected = output_of(solve), bench.answers(name).read_bytes()
    match solve[2]:
        case "jumpgame":
            expected = expected.replace(b"HaruHaru", b"YES").replace(b"Hing", b"NO")
        case "13459":
            expected = b"".join(b"0\n" if line == b"-1" else b"1\n" for line in expected.split())
        case "15644":
            output = b"".join(line + b"\n" for line in output.split() if not line.isalpha())
        case "15653":
            output = b"".join(b"-1\n" if int(line) > 10 else line + b"\n" for line in output.split())
    if output != expected:
        raise BenchError(f"the answers for {solve[-1]} under {solve[2]} are not the baseline's")
