#!/usr/bin/env python3
"""Builds puzzle and times it against a baseline program, side by side.

The baseline is run as `BASELINE MODE < FILE`. The workloads are the files `PUZZLE-SHAPE.txt` in a
folder. Outputs are compared before anything is timed, and each time is the best of several
whole-process runs, taken in turn.
"""

import argparse
import hashlib
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from chart import draw_chart
from families import SIDES, write_families

ROOT = Path(__file__).resolve().parent.parent
SAMPLE = b"1\n4 4\n0 0 0 0\n0 1 1 0\n0 1 0 0\n0 0 1 0\n"
# The baseline's second monkey mode holds a board for each K, which only the judge's limits allow.
SECOND_MODE = {"monkey": "monkey3d"}
BEYOND_SECOND_MODE = ("-huge", "-k1000")
# Two runs tell a clear win. A family whose speed-up is below this is timed afresh, with more.
CLOSE_RACE = 1.25

Command = Sequence[str]


@dataclass(frozen=True)
class Bench:
    puzzle: str
    puzzled: str
    baseline: str
    runs: int

    def ours(self, workload: Path, *flags: str) -> Command:
        return [self.puzzle, "solve", puzzle_of(workload), *flags]

    def baselines(self, workload: Path) -> list[Command]:
        modes = [puzzle_of(workload)]
        if modes[0] in SECOND_MODE and not workload.stem.endswith(BEYOND_SECOND_MODE):
            modes.append(SECOND_MODE[modes[0]])
        return [[self.baseline, mode] for mode in modes]

    def race(self, workload: Path, commands: Sequence[Command], runs: int = 0) -> list[float]:
        """The best time of each command, in milliseconds."""
        rounds = [[timed(command, workload) for command in commands] for _ in range(runs or self.runs)]
        return [min(times) for times in zip(*rounds, strict=True)]


def puzzle_of(workload: Path) -> str:
    return workload.stem.split("-")[0]


def timed(command: Command, workload: Path) -> float:
    with workload.open("rb") as stdin:
        start = time.perf_counter()
        subprocess.run(command, stdin=stdin, stdout=subprocess.DEVNULL, check=True)
        return (time.perf_counter() - start) * 1000


def require_same_output(workload: Path, commands: Sequence[Command]) -> None:
    digests = set()
    for command in commands:
        with workload.open("rb") as stdin:
            output = subprocess.run(command, stdin=stdin, stdout=subprocess.PIPE, check=True).stdout
        digests.add(hashlib.sha256(output).digest())
    if len(digests) > 1:
        sys.exit(f"{workload}: the outputs differ between {[' '.join(command) for command in commands]}")


def build() -> dict[str, str]:
    """Builds the release binaries, and returns the path of each by its name."""
    command = ["cargo", "build", "--release", "--message-format=json-render-diagnostics"]
    output = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    messages = (json.loads(line) for line in output.splitlines())
    return {message["target"]["name"]: message["executable"] for message in messages if message.get("executable")}


@contextmanager
def daemon(puzzled: str) -> Iterator[str]:
    with (
        tempfile.NamedTemporaryFile() as log,
        subprocess.Popen([puzzled, "--listen=127.0.0.1:0"], stderr=log) as process,
    ):
        try:
            while not (found := re.search(r"listening on (\S+)\n", Path(log.name).read_text())):
                if process.poll() is not None:
                    sys.exit("puzzled did not start")
                time.sleep(0.01)
            yield found[1]
        finally:
            process.terminate()


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def header(*names: str) -> None:
    print()
    row(*names)
    row("---", *["---:"] * (len(names) - 1))


def one_thread(bench: Bench, workloads: Sequence[Path]) -> dict[str, tuple[float, float]]:
    """Returns each workload's speed-up over the baseline: ours, and that of `wc -l`."""
    header("Workload", "Baseline, ms", "`puzzle -j 1`, ms", "Speed-up", "Time over `wc -l`")
    ratios = {}
    for workload in workloads:
        commands = [bench.ours(workload, "-j", "1"), *bench.baselines(workload)]
        require_same_output(workload, commands)
        floor, ours, *theirs = bench.race(workload, [["wc", "-l"], *commands])
        baseline = min(theirs)
        ratios[workload.stem] = (baseline / ours, baseline / floor)
        row(workload.stem, f"{baseline:.0f}", f"{ours:.1f}", f"{baseline / ours:.1f}x", f"{ours / floor:.1f}x")
    return ratios


def other_ways(bench: Bench, workloads: Sequence[Path], scratch: Path) -> None:
    header("Workload", "Two threads, speed-up", "`--moves`, time", "CRLF, time", "Daemon, ms", "Daemon, rate")
    crlf = scratch / "crlf.txt"
    with daemon(bench.puzzled) as address:
        for workload in workloads:
            crlf.write_bytes(workload.read_bytes().replace(b"\n", b"\r\n"))
            ways = [["-j", "1"], ["-j", "2"], [], ["--server", address], ["-j", "1", str(crlf)]]
            commands = [bench.ours(workload, *flags) for flags in ways]
            require_same_output(workload, commands)
            one, two, every, remote, windows, moves = bench.race(
                workload, [*commands, [*commands[0], "--moves"]], 2 * bench.runs
            )
            ratios = [f"{ratio:.2f}x" for ratio in (one / two, moves / one, windows / one)]
            row(workload.stem, *ratios, f"{remote:.0f}", f"{every / remote:.2f}x")


def scaling(bench: Bench, workload: Path, scratch: Path) -> None:
    sample = scratch / "monkey-sample.txt"
    sample.write_bytes(SAMPLE)
    commands = [bench.ours(sample), bench.baselines(sample)[0]]
    require_same_output(sample, commands)
    ours, baseline = bench.race(sample, commands, 100 * bench.runs)
    print(f"\nOne sample board, start to exit: {ours:.2f} ms, {ours / baseline:.2f}x the baseline's time.")
    tenfold = scratch / "tenfold.txt"
    tenfold.write_bytes(workload.read_bytes() * 10)
    once, ten_times = bench.race(
        workload, [bench.ours(workload, "-j", "1"), bench.ours(workload, "-j", "1", str(tenfold))]
    )
    print(f"Ten times {workload.stem}: {ten_times / once:.1f}x the time.")


def families(bench: Bench, scratch: Path) -> None:
    results = []
    for workload in write_families(scratch):
        commands = [bench.ours(workload, "-j", "1"), *bench.baselines(workload)]
        require_same_output(workload, commands)
        ours, *theirs = bench.race(workload, commands, runs=2)
        if min(theirs) < CLOSE_RACE * ours:
            ours, *theirs = bench.race(workload, commands, 2 * bench.runs)
        results.append((min(theirs) / ours, workload.stem))
    header("Monkey families, by side", "Families", "Slower than the baseline", "Median speed-up", "Worst")
    for side in SIDES:
        ranked = sorted((ratio, name) for ratio, name in results if name.split("-")[-2] == str(side))
        slower, median = sum(ratio < 1 for ratio, _ in ranked), ranked[len(ranked) // 2][0]
        worst = f"{ranked[0][0]:.2f}x ({ranked[0][1].removeprefix('monkey-')})"
        row(str(side), str(len(ranked)), str(slower), f"{median:.1f}x", worst)


def main() -> None:
    parts = ["speed", "ways", "scaling", "families"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", type=Path, help="the baseline program")
    parser.add_argument("workloads", type=Path, help="the folder of workloads")
    parser.add_argument("--runs", type=int, default=7, help="runs of each command (default: 7)")
    parser.add_argument("--chart", type=Path, help="draw the speed-ups into this SVG file")
    parser.add_argument("--only", choices=parts, nargs="+", default=parts, help="the parts to run")
    args = parser.parse_args()
    workloads = sorted(args.workloads.glob("*-*.txt"))
    if not workloads:
        parser.error(f"{args.workloads} holds no PUZZLE-SHAPE.txt")
    binaries = build()
    bench = Bench(binaries["puzzle"], binaries["puzzled"], str(args.baseline.resolve()), args.runs)
    with tempfile.TemporaryDirectory() as folder:
        if "speed" in args.only:
            ratios = one_thread(bench, workloads)
            if args.chart:
                args.chart.write_text(draw_chart(ratios))
        if "ways" in args.only:
            other_ways(bench, workloads, Path(folder))
        if "scaling" in args.only:
            scaling(bench, max(workloads, key=lambda path: path.stem == "marbles-full"), Path(folder))
        if "families" in args.only:
            families(bench, Path(folder))


if __name__ == "__main__":
    main()
