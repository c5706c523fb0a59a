#!/usr/bin/env python3
"""Measures every path of the product, and prints each figure beside its target.

The baseline is run as `BASELINE MODE < FILE`. The workloads are the files `PUZZLE-SHAPE.txt` in a
folder. Outputs are compared before anything is timed, and each time is the best of several
whole-process runs, taken in turn. A section that fails does not stop the others; the exit code is
then 1. A missed target is only reported.
"""

import argparse
import os
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from pathlib import Path

from report import Report
from sections import commands, monkey, programs, service, solving, test_sets, threads
from setting import Bench, Skipped, build
from timing import BenchError

SECTIONS: dict[str, Callable[[Bench], None]] = {
    "speed": solving.speed,
    "ways": solving.ways,
    "scaling": solving.scaling,
    "released": solving.against_released,
    "threads": threads.threads,
    "json": commands.json_output,
    "check": commands.check,
    "generate": commands.generate,
    "streams": service.streams,
    "verify": service.verify,
    "latency": service.latency,
    "detect": test_sets.detect,
    "gzip": test_sets.gzip,
    "races": monkey.races,
    "families": monkey.families,
    "worst": monkey.worst_cases,
    "python": programs.python,
    "java": programs.java,
}
SERVICE_SECTIONS = {"streams", "verify", "latency"}


def summary_of(name: str) -> str:
    return (SECTIONS[name].__doc__ or "").splitlines()[0]


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).absolute()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="sections:\n" + "\n".join(f"  {name:10}{summary_of(name)}" for name in SECTIONS),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("baseline", type=existing, help="the baseline program")
    add("workloads", type=existing, help="the folder of workloads")
    add("--only", nargs="+", metavar="SECTION,...", help="the sections to run, in this order (default: all)")
    add("--rounds", "--runs", type=int, default=5, help="runs of each command; quick ones get more (default: 5)")
    add("--binaries", type=existing, metavar="DIR", help="where puzzle and puzzled are (default: build them)")
    add("--released", type=existing, metavar="DIR", help="where an earlier release's binaries are, to compare with")
    add("--service-bench", type=existing, metavar="FILE", help="the built `service` bench (default: build it)")
    add("--build-only", action="store_true", help="build what the sections need, and measure nothing")
    add("--chart", type=Path, metavar="FILE", help="draw the speed-ups into this SVG file")
    add("--no-targets", action="store_true", help="print the tables without targets, as the manual has them")
    add("--section-time", type=int, default=300, metavar="SECONDS", help="when to give a section up (default: 300)")
    add("--trial", action="store_true", help="make tiny inputs, only to see that the sections run")
    args = parser.parse_args()
    args.only = ",".join(args.only or SECTIONS).split(",")
    if unknown := [name for name in args.only if name not in SECTIONS]:
        parser.error(f"no section {unknown[0]}; use {', '.join(SECTIONS)}")
    if args.rounds < 1:
        parser.error("--rounds must be 1 or more")
    if not any(args.workloads.glob("*-*.txt")):
        parser.error(f"{args.workloads} holds no PUZZLE-SHAPE.txt")
    return args


def give_up(_signal: int, _frame: object) -> None:
    raise BenchError("it ran past --section-time")


def run_section(name: str, args: argparse.Namespace, report: Report) -> bool:
    """Returns whether the section ran, or was skipped, without a fault."""
    report.note(f"### {name}\n\n{summary_of(name)}")
    start = time.monotonic()
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(
            binaries=args.binaries,
            released=args.released,
            service_bench=args.service_bench,
            baseline=args.baseline,
            workloads=sorted(args.workloads.glob("*-*.txt")),
            chart=args.chart,
            rounds=args.rounds,
            is_trial=args.trial,
            report=report,
            scratch=Path(scratch),
        )
        signal.alarm(args.section_time)
        try:
            SECTIONS[name](bench)
        except Skipped as reason:
            report.note(f"Skipped: {reason}.")
        except Exception as error:
            report.note(f"FAILED: {error if isinstance(error, BenchError) else traceback.format_exc()}")
            return False
        finally:
            signal.alarm(0)
    print(f"[{name}: {time.monotonic() - start:.0f} s]", file=sys.stderr)
    return True


def main() -> None:
    args = parse_arguments()
    args.binaries = args.binaries or build("puzzle", "build", "--release").parent
    if SERVICE_SECTIONS.intersection(args.only):
        args.service_bench = args.service_bench or build("service", "bench", "--no-run", "--bench", "service")
    if args.build_only:
        return
    for name in ("PUZZLE_SERVER", "PUZZLE_TOKEN"):
        os.environ.pop(name, None)
    signal.signal(signal.SIGALRM, give_up)
    # As an exception, so that the processes of the running section are ended too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    report = Report(shows_targets=not args.no_targets)
    failed = [name for name in args.only if not run_section(name, args, report)]
    report.note(f"### Summary\n\n{report.targets - len(report.misses)} of {report.targets} targets met.")
    if report.misses:
        report.note("\n".join(f"- {miss}" for miss in report.misses))
    if failed:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
