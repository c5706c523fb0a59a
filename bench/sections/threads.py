"""One regular file on several cores."""

import json
import os
import subprocess
from pathlib import Path

from report import Figure, at_least, at_most
from setting import Bench, write_copies
from timing import race, require_same_output

# How many copies of each workload make the file.
COPIES = {"jelly-large": 1, "jelly-tiny": 1, "marbles-full": 1, "monkey-open": 10, "snakes-full": 1}


def threads(bench: Bench) -> None:
    """Two threads on a regular file, the serial share of the time, and what it predicts."""
    bench.report.table("File", "One thread", "Two threads, speed-up", "Serial share", "16 cores, predicted")
    for workload in bench.named(COPIES):
        copies = COPIES[workload.stem]
        file = workload if copies == 1 else write_copies(workload, copies, bench.scratch)
        commands = [bench.solve(workload, "-j", jobs, file) for jobs in "12"]
        require_same_output(commands)
        one, two = race(commands, 4 * bench.rounds)
        serial = serial_share(bench, workload, file)
        bench.report.row(
            file.stem,
            Figure(one.wall, "ms"),
            Figure(one.wall / two.wall, target=at_least(1.7)),
            Figure(100 * serial, "%", at_most(5)),
            Figure(1 / (serial + (1 - serial) / 16)),
        )
    bench.report.note(
        "The serial share is what `puzzle -j 1` spends on starting up, taking tasks and writing output, by its own"
        " timers. The prediction is Amdahl's law, and leaves out memory bandwidth and the start of the process."
    )


def serial_share(bench: Bench, workload: Path, file: Path) -> float:
    """The share in the fastest of several runs."""
    runs = []
    for _ in range(bench.rounds):
        process = subprocess.run(
            bench.solve(workload, "-j", "1", file),
            env={**os.environ, "PUZZLE_TIMINGS": "1"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            check=True,
        )
        timings = json.loads(process.stderr.splitlines()[-1])
        runs.append((float(timings["seconds"]), float(timings["serial_seconds"])))
    total, serial = min(runs)
    return serial / total
