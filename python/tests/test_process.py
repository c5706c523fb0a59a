"""Signals, threads, forks and the commands."""

import gc
import multiprocessing
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest
from conftest import SCRIPTS

import puzzled

MARBLES = "4 5\n#####\n#R..#\n#B#O#\n#####\n"
OPEN_FIELD = "30\n200 200\n" + ("0 " * 199 + "0\n") * 200


@pytest.fixture(scope="module")
def slow_board():
    """Its search takes more than a minute."""
    sys.path.append(str(Path(__file__).parents[2] / "bench"))
    from worst_cases import monkey_text, shortcuts

    return monkey_text(680, shortcuts(4096, [341, 341]))


def assert_stops_at_ctrl_c(call):
    """The signal comes from another thread, which runs only if the call has released the GIL."""
    timer = threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT))
    start = time.monotonic()
    timer.start()
    try:
        with pytest.raises(KeyboardInterrupt):
            call()
    finally:
        timer.cancel()
    assert time.monotonic() - start < 10


def test_long_calls_release_the_gil_and_stop_at_ctrl_c(slow_board, start_daemon):
    many = [OPEN_FIELD] * 5_000_000
    client = puzzled.Client(start_daemon()[1])
    assert_stops_at_ctrl_c(lambda: puzzled.solve("monkey", slow_board))
    assert_stops_at_ctrl_c(lambda: puzzled.solve_all("monkey", [slow_board] * 2, threads=2))
    assert_stops_at_ctrl_c(lambda: puzzled.solve_all("monkey", many, threads=1))
    assert_stops_at_ctrl_c(lambda: puzzled.reward(["none"], judge=["monkey"], input=[slow_board]))
    assert_stops_at_ctrl_c(lambda: list(puzzled.generate("15653", 10**6, steps=(50, None))))
    assert_stops_at_ctrl_c(lambda: client.solve("monkey", slow_board))
    assert puzzled.solve("marbles", MARBLES).steps == client.solve("marbles", MARBLES).steps == 2


def test_the_module_and_a_client_work_on_both_sides_of_a_fork(start_daemon):
    client = puzzled.Client(start_daemon()[1])

    def use_everything():
        for calls in (puzzled, client):
            assert {solution.steps for solution in calls.solve_all("marbles", [MARBLES] * 100_000)} == {2}
        assert len(list(puzzled.generate("marbles", 50, threads=2))) == 50
        gc.collect()

    use_everything()
    child = multiprocessing.get_context("fork").Process(target=use_everything, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0
    use_everything()
    assert pickle.loads(pickle.dumps(client)).solve("marbles", MARBLES).steps == 2


def test_the_commands_work_together_and_end_as_they_should(puzzle, start_daemon):
    daemon, address = start_daemon()
    assert puzzle("solve", "marbles", "--server", address, input=MARBLES).stdout == "2\n"
    assert puzzle("solve", "marbles", input="4 5\n").returncode == 2
    assert "Usage: puzzle" in puzzle("--help").stdout
    daemon.send_signal(signal.SIGINT)
    assert daemon.wait(60) == 0

    endless = [SCRIPTS / "puzzle", "generate", "jelly", "-n", "1000000000", "--seed=1"]
    with subprocess.Popen(endless, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 130)


def test_the_command_runs_a_source(puzzle, tmp_path):
    (tmp_path / "main.py").write_text("print('Hing')\n")
    ran = puzzle("stress", "jelly", tmp_path / "main.py", "--seed=1", "--dir", tmp_path)
    assert (ran.returncode, ran.stdout[:2]) == (1, "WA"), ran.stderr
