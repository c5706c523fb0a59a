"""What every section works with: the programs, the workloads and the report."""

import json
import re
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from layouts import LAYOUTS, Boards
from report import Report
from timing import NO_INPUT, BenchError, Command, Times, output_of, race, require_same_output, started, timed
from workloads import make_workload

ROOT = Path(__file__).resolve().parent.parent
# The baseline's second monkey mode holds a board for each K, which only the judge's limits allow.
SECOND_MODE = {"monkey": "monkey3d"}
BEYOND_SECOND_MODE = ("-huge", "-k1000")
# The baseline's marbles are at most 10x10.
BEYOND_BASELINE = ("marbles-large",)


class Skipped(Exception):
    """A section that lacks something optional."""


@dataclass(frozen=True)
class Bench:
    binaries: Path
    against: Path | None
    service_bench: Path | None
    baseline: Path
    # The folder that keeps the inputs from run to run.
    inputs: Path
    # How long each command is run again and again.
    seconds: float
    # Whether the inputs are tiny, which proves that a section runs and measures nothing.
    is_trial: bool
    report: Report
    # An empty folder, which is removed after the section.
    scratch: Path

    @property
    def puzzle(self) -> Path:
        return self.binaries / "puzzle"

    def size(self, full: int, trial: int) -> int:
        return trial if self.is_trial else full

    def kept(self, name: str, make: Callable[[], bytes]) -> Path:
        """An input, made if no earlier run has left it."""
        path = self.inputs / name
        if not path.exists():
            partial = path.with_name(f".{name}")
            partial.write_bytes(make())
            partial.rename(path)
        return path

    def workload(self, name: str) -> Path:
        """One of `WORKLOADS`, in its plain layout."""
        return self.kept(f"{name}.txt", lambda: make_workload(name, self.is_trial))

    def answers(self, name: str) -> Path:
        """The baseline's output for a workload. It is the answer file of the plain layout alone."""
        return self.kept(f"{name}.out", lambda: output_of([self.baseline, puzzle_of(name)], self.workload(name)))

    def boards(self, name: str) -> Boards:
        return Boards(puzzle_of(name), self.workload(name).read_bytes(), self.answers(name).read_bytes())

    def layout(self, name: str, layout: str) -> Path:
        """A workload in one of `LAYOUTS`."""
        return self.kept(f"{name}-{layout}", lambda: LAYOUTS[layout](self.boards(name)))

    def solve(self, name: str, *arguments: str | Path) -> Command:
        return [self.puzzle, "solve", puzzle_of(name), *arguments]

    def race(self, ours: Command, *others: Command, stdin: Path = NO_INPUT) -> list[Times]:
        """Times the commands in turn. The first, which runs `puzzle`, is also run with `--against`."""
        rival = [self.against if word == self.puzzle and self.against else word for word in ours]
        if rival == ours or not succeeds(rival, stdin):
            return race([ours, *others], self.seconds, stdin)
        theirs, first, *rest = race([rival, ours, *others], self.seconds, stdin)
        return [replace(first, over_rival=theirs.cpu / first.cpu), *rest]

    def contenders(self, workload: Path) -> tuple[list[Command], float]:
        """Checks our output on one thread against the baseline's.

        Returns our command, then the baseline's modes that might be its fastest, and a first speed-up.
        """
        modes = [puzzle_of(workload.stem)]
        if modes[0] in SECOND_MODE and not workload.stem.endswith(BEYOND_SECOND_MODE):
            modes.append(SECOND_MODE[modes[0]])
        ours = self.solve(workload.stem, "-j", "1")
        baselines: list[Command] = [[self.baseline, mode] for mode in modes]
        our_times, *their_times = require_same_output([ours, *baselines], workload)
        best = min(times.wall for times in their_times)
        close = [mode for mode, times in zip(baselines, their_times, strict=True) if times.wall <= 1.5 * best]
        return [ours, *close], best / our_times.wall


def succeeds(command: Command, stdin: Path) -> bool:
    """Another binary may lack a flag or a format."""
    try:
        timed(command, stdin)
    except BenchError:
        return False
    return True


def puzzle_of(name: str) -> str:
    """A workload's name up to its first hyphen. A judge's own hyphen is written as an underscore."""
    return name.split("-")[0].replace("_", "-")


def megabytes_a_second(file: Path, milliseconds: float) -> float:
    return file.stat().st_size / 1000 / milliseconds


def build_baseline(folder: Path) -> Path:
    source, program = ROOT / "bench" / "baseline.cpp", folder / "baseline"
    if not program.exists() or program.stat().st_mtime < source.stat().st_mtime:
        timed(["c++", "-std=c++17", "-O3", "-march=native", "-o", program, source])
    return program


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
