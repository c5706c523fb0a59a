#!/usr/bin/env python3
"""Counts the instructions that an Arm build of puzzle executes, with NEON and with the portable kernels.

Times under an emulator mean nothing, but QEMU's log of executed blocks gives exact counts. Each
workload is solved twice, as a sample and as one twice as long. The difference leaves out the start
of the process. The exit code is 1 if NEON needs more than half of the portable count.
"""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

QEMU = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", "-d", "in_asm,exec,nochain"]


@dataclass(frozen=True)
class Workload:
    name: str
    lines_per_board: int
    sample_boards: int


WORKLOADS = [Workload("monkey-open", 202, 4), Workload("jelly-large", 65, 20), Workload("snakes-full", 31, 500)]


def count_instructions(command: list[str], kernels: str) -> tuple[Counter[str], bytes]:
    """The instructions that the command executes in each function, and what it prints."""
    sizes: dict[int, int] = {}
    runs: Counter[bytes] = Counter()
    start = None
    with tempfile.TemporaryFile() as output:
        environment = os.environ | {"PUZZLE_KERNELS": kernels}
        with subprocess.Popen([*QEMU, *command], env=environment, stdout=output, stderr=subprocess.PIPE) as qemu:
            assert qemu.stderr
            for line in qemu.stderr:
                if line.startswith(b"Trace"):
                    runs[line] += 1
                elif line.startswith(b"IN:"):
                    start = None
                elif line.startswith(b"0x"):
                    # One instruction of a block that is being translated.
                    address = int(line.split(b":")[0], 16)
                    start = start or address
                    sizes[start] = (address - start) // 4 + 1
        if qemu.returncode != 0 or not runs:
            sys.exit(f"{' '.join(command)} failed under QEMU")
        output.seek(0)
        printed = output.read()
    counts: Counter[str] = Counter()
    for line, count in runs.items():
        # Trace 0: HOST_ADDRESS [BASE/ADDRESS/FLAGS/FLAGS] FUNCTION
        counts[line.split(b"]")[1].strip().decode() or "(C library)"] += count * sizes[int(line.split(b"/")[1], 16)]
    return counts, printed


def count_sample(puzzle: str, folder: Path, workload: Workload, kernels: str) -> tuple[Counter[str], bytes]:
    """The instructions for the second of two samples, and the answers to both."""
    results = []
    for boards in (workload.sample_boards, 2 * workload.sample_boards):
        with (folder / f"{workload.name}.txt").open("rb") as whole, tempfile.NamedTemporaryFile() as sample:
            sample.writelines(itertools.islice(whole, boards * workload.lines_per_board))
            sample.flush()
            command = [puzzle, "solve", workload.name.split("-")[0], "-j", "1", sample.name]
            results.append(count_instructions(command, kernels))
    (shorter, _), (longer, answers) = results
    longer.subtract(shorter)
    return longer, answers


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("puzzle", help="an optimised build for aarch64-unknown-linux-gnu")
    parser.add_argument("workloads", type=Path, help="the folder of the benchmark's workloads")
    parser.add_argument("--only", choices=[workload.name for workload in WORKLOADS], help="count just this workload")
    parser.add_argument("--functions", action="store_true", help="also list the functions that execute the most")
    arguments = parser.parse_args()

    print("| Workload | Portable, instructions a board | NEON | NEON / portable |\n|---|---:|---:|---:|")
    ratios = []
    for workload in WORKLOADS:
        if arguments.only not in (None, workload.name):
            continue
        portable, expected = count_sample(arguments.puzzle, arguments.workloads, workload, "portable")
        neon, answers = count_sample(arguments.puzzle, arguments.workloads, workload, "neon")
        if answers != expected:
            sys.exit(f"{workload.name}: the kernels give different answers")
        ratios.append(neon.total() / portable.total())
        cells = " | ".join(f"{counts.total() // workload.sample_boards:,}" for counts in (portable, neon))
        print(f"| {workload.name} | {cells} | {ratios[-1]:.2f} |", flush=True)
        if arguments.functions:
            for kernels, counts in (("portable", portable), ("neon", neon)):
                for function, count in counts.most_common(8):
                    print(f"{kernels:>8} {count // workload.sample_boards:>9,} {function}", file=sys.stderr)
    return int(max(ratios) > 0.5)


if __name__ == "__main__":
    sys.exit(main())
