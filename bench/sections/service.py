"""The daemon, as measured by `server/benches/service`, which prints one JSON line for each figure."""

import json
import subprocess

from report import figure
from setting import Bench
from timing import BenchError, Command, describe, started

STREAMED = ("marbles-full", "monkey-small", "monkey-open", "snakes-full", "jelly-large", "jelly-tiny")


def streams(bench: Bench) -> None:
    """The daemon's CPU time through `SolveStream` against `puzzle solve -j 1`, and the rate of `VerifyStream`."""
    for name in STREAMED:
        bench.workload(name)
    run_parts(bench, "streams", "verify")


def calls(bench: Bench) -> None:
    """The latency of each call, alone and beside long ones, and how soon cancelled work stops."""
    bench.workload("monkey-maze")
    run_parts(bench, "calls", "latency", "sharing")


def run_parts(bench: Bench, *parts: str) -> None:
    assert bench.service_bench is not None
    command: Command = [
        *("env", f"PUZZLE={bench.puzzle}", f"PUZZLED={bench.binaries / 'puzzled'}", bench.service_bench),
        *("--workloads", bench.inputs, "--rounds", str(bench.size(2, 1))),
        *(["--quick"] if bench.is_trial else []),
        *parts,
    ]
    bench.report.table("Measure", "Result")
    with started(command, subprocess.DEVNULL, subprocess.PIPE, None) as process:
        assert process.stdout is not None
        for line in process.stdout:
            measured = json.loads(line)
            bench.report.row(measured["name"], figure(measured["value"], measured["unit"]))
        if process.wait() != 0:
            raise BenchError(f"{describe(command)} exited with {process.returncode}")
