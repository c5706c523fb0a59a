"""The Python package. `bench/python_calls.py` measures it, in an interpreter that has it installed."""

import json
import os
import sys
from pathlib import Path

from report import figure
from setting import ROOT, Bench, Skipped
from timing import BenchError, output_of, timed

WORKLOADS = ("marbles-full", "snakes-full", "monkey-small", "jelly-small")
# What each pair of times compares.
COMPARISONS = {
    "solve_all": ("`solve_all`", "`puzzle solve`"),
    "solve": ("one `solve`", "3 boards in `solve_all`, plus 2 µs"),
    "reward": ("`reward` on 64 replies", "plain Python"),
    "client": ("`Client.solve_all`", "grpcio streaming text"),
}


def calls(bench: Bench) -> None:
    """CPU time for each board from Python, the daemon's included. PUZZLE_BENCH_PYTHON names a ready interpreter."""
    script = ROOT / "bench" / "python_calls.py"
    python = Path(os.environ.get("PUZZLE_BENCH_PYTHON") or install(bench))
    bench.report.table("Call", "Boards", "Ours", "Against", "Theirs", "Ratio")
    count = str(bench.size(400_000, 200))
    for workload in WORKLOADS:
        times = json.loads(output_of([python, script, bench.binaries, workload, count, bench.scratch]))
        for name, (ours, theirs) in COMPARISONS.items():
            our_time, their_time = times[name]
            ratio = figure(our_time / their_time)
            bench.report.row(ours, workload, figure(our_time, "µs"), theirs, figure(their_time, "µs"), ratio)


def install(bench: Bench) -> Path:
    if bench.is_trial:
        raise Skipped("a trial builds no wheel, and PUZZLE_BENCH_PYTHON is not set")
    python = bench.scratch / "venv" / "bin" / "python"
    try:
        timed([sys.executable, "-m", "venv", bench.scratch / "venv"])
    except BenchError as error:
        raise Skipped("this Python cannot make a virtual environment") from error
    timed([python, "-m", "pip", "install", "--quiet", ROOT / "python", "grpcio", "grpcio-tools"])
    return python
