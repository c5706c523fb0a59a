"""The daemon, as measured by `server/benches/service`, which prints one JSON line for each figure."""

import json
import subprocess

from report import Figure, at_least, at_most
from setting import Bench
from timing import BenchError, Command, describe, started


def streams(bench: Bench) -> None:
    """The daemon's CPU time through `SolveStream`, divided by that of `puzzle solve -j 1`."""
    run_part(bench, "streams")


def verify(bench: Bench) -> None:
    """The rate of `VerifyStream`, against that of `SolveStream`."""
    run_part(bench, "verify")


def latency(bench: Bench) -> None:
    """The daemon's latency, alone and beside long calls, and how soon it stops cancelled work."""
    run_part(bench, "latency")


def run_part(bench: Bench, part: str) -> None:
    assert bench.service_bench is not None
    command: Command = [
        *("env", f"PUZZLE={bench.puzzle}", f"PUZZLED={bench.binaries / 'puzzled'}", bench.service_bench),
        *("--workloads", bench.workloads[0].parent, "--rounds", str(min(bench.rounds, 3))),
        *(["--quick"] if bench.is_trial else []),
        part,
    ]
    bench.report.table("Measure", "Result")
    with started(command, subprocess.DEVNULL, subprocess.PIPE, None) as process:
        assert process.stdout is not None
        for line in process.stdout:
            figure = json.loads(line)
            target = at_most(figure.get("at_most")) or at_least(figure.get("at_least"))
            bench.report.row(figure["name"], Figure(figure["value"], figure["unit"], target))
        if process.wait() != 0:
            raise BenchError(f"{describe(command)} exited with {process.returncode}")
