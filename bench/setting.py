"""What every section works with: the programs, the workloads and the report."""

import json
import re
import subprocess
import tempfile
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from report import Report
from timing import BenchError, Command, require_same_output, started

ROOT = Path(__file__).resolve().parent.parent
# The baseline's second monkey mode holds a board for each K, which only the judge's limits allow.
SECOND_MODE = {"monkey": "monkey3d"}
BEYOND_SECOND_MODE = ("-huge", "-k1000")


class Skipped(Exception):
    """A section that lacks something optional."""


@dataclass(frozen=True)
class Bench:
    binaries: Path
    released: Path | None
    service_bench: Path | None
    baseline: Path
    workloads: list[Path]
    chart: Path | None
    rounds: int
    # Whether to make small inputs, which prove that a section runs and measure nothing.
    is_trial: bool
    report: Report
    # An empty folder, which is removed after the section.
    scratch: Path

    @property
    def puzzle(self) -> Path:
        return self.binaries / "puzzle"

    def size(self, full: int, trial: int) -> int:
        return trial if self.is_trial else full

    def named(self, names: Collection[str]) -> list[Path]:
        found = [workload for workload in self.workloads if workload.stem in names]
        if not found:
            raise Skipped(f"it needs one of the workloads {', '.join(names)}")
        return found

    def solve(self, workload: Path, *arguments: str | Path) -> Command:
        return [self.puzzle, "solve", puzzle_of(workload), *arguments]

    def baselines(self, workload: Path) -> list[Command]:
        modes = [puzzle_of(workload)]
        if modes[0] in SECOND_MODE and not workload.stem.endswith(BEYOND_SECOND_MODE):
            modes.append(SECOND_MODE[modes[0]])
        return [[self.baseline, mode] for mode in modes]

    def contenders(self, workload: Path) -> tuple[list[Command], float]:
        """Checks our output on one thread against the baseline's.

        Returns our command, then the baseline's modes that might be its fastest, and a first speed-up.
        """
        ours = self.solve(workload, "-j", "1")
        baselines = self.baselines(workload)
        our_times, *their_times = require_same_output([ours, *baselines], workload)
        best = min(times.wall for times in their_times)
        close = [mode for mode, times in zip(baselines, their_times, strict=True) if times.wall <= 1.5 * best]
        return [ours, *close], best / our_times.wall


def puzzle_of(workload: Path) -> str:
    """The name up to its first hyphen. A judge's own hyphen is written as an underscore."""
    return workload.stem.split("-")[0].replace("_", "-")


def write_copies(workload: Path, copies: int, folder: Path) -> Path:
    path = folder / f"{workload.stem} x{copies}.txt"
    path.write_bytes(workload.read_bytes() * copies)
    return path


def write_crlf(workload: Path, folder: Path) -> Path:
    path = folder / "crlf.txt"
    path.write_bytes(workload.read_bytes().replace(b"\n", b"\r\n"))
    return path


def build(target: str, *arguments: str) -> Path:
    """Runs a cargo command, and returns the executable that it made for `target`."""
    command = ["cargo", *arguments, "--workspace", "--message-format=json-render-diagnostics"]
    output = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout
    messages = [json.loads(line) for line in output.splitlines()]
    built = {message["target"]["name"]: message["executable"] for message in messages if message.get("executable")}
    return Path(built[target])


@contextmanager
def daemon(binaries: Path) -> Iterator[str]:
    """Starts a daemon on loopback, and yields its address."""
    command: Command = [binaries / "puzzled", "--listen=127.0.0.1:0"]
    with (
        tempfile.NamedTemporaryFile() as log,
        started(command, subprocess.DEVNULL, subprocess.DEVNULL, log) as process,
    ):
        while not (found := re.search(r"listening on (\S+)\n", Path(log.name).read_text())):
            if process.poll() is not None:
                raise BenchError(f"puzzled did not start: {Path(log.name).read_text()}")
            time.sleep(0.01)
        yield found[1]
