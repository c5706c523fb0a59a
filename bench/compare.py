#!/usr/bin/env python3
"""Builds the product, the baseline and the inputs, and prints every figure of docs/performance.md.

It needs Rust and a C++ compiler, and keeps about 3 GB of inputs in target/bench. Outputs are checked
before anything is timed. A section that fails does not stop the others; the exit code is then 1.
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
from sections import commands, containers, monkey, programs, python, service, solving
from setting import ROOT, Bench, Skipped, build, build_baseline
from timing import BenchError

SECTIONS: dict[str, Callable[[Bench], None]] = {
    "speed": solving.speed,
    "ways": solving.ways,
    "judges": solving.judges,
    "layouts": solving.layouts,
    "check": commands.check,
    "commands": commands.others,
    "containers": containers.containers,
    "stress": programs.stress,
    "confinement": programs.confinement,
    "grade": programs.grade,
    "streams": service.streams,
    "calls": service.calls,
    "python": python.calls,
    "families": monkey.families,
    "worst": monkey.worst_cases,
}
SERVICE_SECTIONS = {"streams", "calls"}
PAGE = ROOT / "docs" / "performance.md"


def summary_of(name: str) -> str:
    return (SECTIONS[name].__doc__ or "").splitlines()[0]


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).absolute()


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__,
        epilog="sections:\n" + "\n".join(f"  {name:12}{summary_of(name)}" for name in SECTIONS),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help="the sections to run, in this order (default: all)")
    add("--write", action="store_true", help="also put the tables into docs/performance.md")
    add("--against", type=existing, metavar="PATH", help="another `puzzle`, to compare CPU times with")
    add("--binaries", type=existing, metavar="DIR", help="where puzzle and puzzled are (default: build them)")
    add("--service-bench", type=existing, metavar="FILE", help="the built `service` bench (default: build it)")
    add("--inputs", type=Path, metavar="DIR", default=ROOT / "target" / "bench", help="where to keep the inputs")
    add("--seconds", type=float, default=0.3, help="how long to repeat each command (default: 0.3)")
    add("--trial", action="store_true", help="use tiny inputs, only to see that the sections run")
    args = parser.parse_args()
    args.sections = args.sections or list(SECTIONS)
    if unknown := [name for name in args.sections if name not in SECTIONS]:
        parser.error(f"no section {unknown[0]}; use {', '.join(SECTIONS)}")
    if args.trial and args.write:
        parser.error("a trial measures nothing, so it cannot be written")
    return args


def run_section(name: str, args: argparse.Namespace) -> bool:
    """Returns whether the section ran, or was skipped, without a fault."""
    print(f"\n### {name}\n\n{summary_of(name)}", flush=True)
    start = time.monotonic()
    report = Report(has_rival=args.against is not None)
    inputs = args.inputs.absolute() / "trial" if args.trial else args.inputs.absolute()
    inputs.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        try:
            bench = Bench(
                binaries=args.binaries,
                against=args.against,
                service_bench=args.service_bench,
                baseline=build_baseline(args.inputs.absolute()),
                inputs=inputs,
                seconds=0 if args.trial else args.seconds,
                is_trial=args.trial,
                report=report,
                scratch=Path(scratch),
            )
            SECTIONS[name](bench)
            if args.write:
                report.write_into(PAGE, name)
        except Skipped as reason:
            print(f"\nSkipped: {reason}.")
        except Exception as error:
            print(f"\nFAILED: {error if isinstance(error, BenchError) else traceback.format_exc()}")
            return False
    print(f"[{name}: {time.monotonic() - start:.0f} s]", file=sys.stderr)
    return True


def main() -> None:
    args = parse_arguments()
    args.binaries = args.binaries or build("puzzle", "build", "--release").parent
    if SERVICE_SECTIONS.intersection(args.sections):
        args.service_bench = args.service_bench or build("service", "bench", "--no-run", "--bench", "service")
    for name in ("PUZZLE_SERVER", "PUZZLE_TOKEN"):
        os.environ.pop(name, None)
    # As an exception, so that the processes of the running section are ended too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if failed := [name for name in args.sections if not run_section(name, args)]:
        sys.exit(f"failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
