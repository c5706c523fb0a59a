"""Times whole processes."""

import hashlib
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

Command = Sequence[str | Path]

NO_INPUT = Path(os.devnull)

# A child's peak memory starts at its parent's, so a fresh, small parent measures it.
MEASURE_MEMORY = """
import os, resource, sys
quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
_, status = os.waitpid(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet), 0)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
sys.exit(status != 0)
"""


class BenchError(Exception):
    """A measurement that cannot be made, or cannot be trusted."""


@dataclass(frozen=True)
class Times:
    """In milliseconds. `cpu` is user and system time, over all threads."""

    wall: float
    cpu: float
    # The CPU time of the binary that `--against` names, divided by this one.
    over_rival: float | None = None


@contextmanager
def started(
    command: Command, stdin: IO[bytes] | int, stdout: IO[bytes] | int, stderr: IO[bytes] | None
) -> Iterator["subprocess.Popen[bytes]"]:
    """A process that is ended, with its children, if it outlives the block."""
    process = subprocess.Popen(command, stdin=stdin, stdout=stdout, stderr=stderr, process_group=0)
    try:
        yield process
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGINT)
            try:
                process.wait(timeout=3)
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                process.wait()


def timed(command: Command, stdin: Path = NO_INPUT, stdout: IO[bytes] | int = subprocess.DEVNULL) -> Times:
    with stdin.open("rb") as source, tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        with started(command, source, stdout, errors) as process:
            _, status, usage = os.wait4(process.pid, 0)
            wall = time.perf_counter() - start
            process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode != 0:
            errors.seek(0)
            message = errors.read(500).decode(errors="replace").strip()
            raise BenchError(f"{describe(command)} exited with {process.returncode}: {message}")
    return Times(1000 * wall, 1000 * (usage.ru_utime + usage.ru_stime))


def timed_with_output(command: Command, stdin: Path = NO_INPUT) -> tuple[Times, bytes]:
    with tempfile.TemporaryFile() as output:
        times = timed(command, stdin, output)
        output.seek(0)
        return times, output.read()


def output_of(command: Command, stdin: Path = NO_INPUT) -> bytes:
    return timed_with_output(command, stdin)[1]


def timed_with_memory(command: Command) -> tuple[Times, float]:
    """Also returns the peak resident memory in MiB. The times include about 10 ms for the parent."""
    times, peak = timed_with_output([sys.executable, "-S", "-c", MEASURE_MEMORY, *command])
    return times, int(peak) / (2**20 if sys.platform == "darwin" else 2**10)


def race(commands: Sequence[Command], seconds: float, stdin: Path = NO_INPUT) -> list[Times]:
    """Runs the commands in turn, and returns the best wall time and the best CPU time of each.

    Each runs until it has had `seconds`. A slow one gets up to four times that, to have three runs.
    """
    table: list[list[Times]] = [[] for _ in commands]

    def is_done(runs: list[Times]) -> bool:
        return sum(run.wall for run in runs) / 1000 > (seconds if len(runs) >= 3 else 4 * seconds)

    while not all(map(is_done, table)):
        for command, runs in zip(commands, table, strict=True):
            if not is_done(runs):
                runs.append(timed(command, stdin))
    return [Times(min(run.wall for run in runs), min(run.cpu for run in runs)) for runs in table]


def require_same_output(commands: Sequence[Command], stdin: Path = NO_INPUT) -> list[Times]:
    """Runs each command once, which also brings its input into the cache."""
    times = []
    digests = set()
    for command in commands:
        once, output = timed_with_output(command, stdin)
        times.append(once)
        digests.add(hashlib.sha256(output).digest())
    if len(digests) > 1:
        raise BenchError(f"on {stdin} the outputs differ between {' and '.join(map(describe, commands))}")
    return times


def describe(command: Command) -> str:
    return f"`{shlex.join(str(word) for word in command if word != MEASURE_MEMORY)}`"
