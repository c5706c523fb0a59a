"""Runs the Windows builds of puzzle and puzzled under Wine.

python3 check.py FOLDER_WITH_THE_BUILDS PROGRAM_EXE [TEST...]
"""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path
from typing import Any

WINE = str(Path(__file__).resolve().parent.parent / "wine")
BUILDS = Path(sys.argv[1]).resolve()
PROGRAM = Path(sys.argv[2]).resolve()
PUZZLE = str(BUILDS / "puzzle.exe")
PUZZLED = str(BUILDS / "puzzled.exe")
# A snakes board that takes 4 rolls.
BOARD = b"2 1\r\n2 60\r\n51 98\r\n61 50\r\n"
# Seconds to wait for anything. It is less than the life of the programs that hang.
TIMEOUT = 90


class Windows(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write("board.in", BOARD)
        shutil.copy(PROGRAM, self.folder / "program.exe")

    def write(self, name: str, data: bytes) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_bytes(data)

    def start(self, *command: str) -> subprocess.Popen[bytes]:
        """Starts a Windows program. Its output goes to files, since Wine's services would hold a pipe open."""
        with (self.folder / f"{Path(command[0]).stem}.log").open("wb") as log:
            process = subprocess.Popen(
                [WINE, *command],
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def execute(self, command: list[str], code: int = 0, stdin: bytes = b"") -> tuple[str, str]:
        """Runs a command, checks its exit code, and returns its standard output and standard error."""
        with tempfile.TemporaryFile() as out, tempfile.TemporaryFile() as err:
            ran = subprocess.run(command, cwd=self.folder, input=stdin, stdout=out, stderr=err, timeout=TIMEOUT)
            out.seek(0)
            err.seek(0)
            printed = out.read().decode(), err.read().decode()
        self.assertEqual(ran.returncode, code, printed)
        return printed

    def puzzle(self, *arguments: str, code: int = 0, stdin: bytes = b"") -> tuple[str, str]:
        return self.execute([WINE, PUZZLE, *arguments], code, stdin)

    def judge(self, verdict: str, *program: str, seconds: int = 60) -> Any:
        """Tests one of the programs of program.c, checks its verdict, and returns the JSON record."""
        options = ["--json", "-t", str(seconds), "--memory", "128"]
        code = int(verdict != "AC")
        out, _ = self.puzzle("test", "snakes", "board.in", *options, "--", r".\program.exe", *program, code=code)
        record = json.loads(out)
        self.assertEqual(record["verdict"], verdict, record)
        return record

    def wait_until(self, condition: Callable[[], object]) -> None:
        deadline = time.monotonic() + TIMEOUT
        while not condition():
            self.assertLess(time.monotonic(), deadline, "the wait did not end")
            time.sleep(0.05)

    def is_child_alive(self) -> bool:
        answer = self.execute([WINE, "program.exe", "is-held", "child.lock"])[0].strip()
        self.assertIn(answer, ("yes", "no"))
        return answer == "yes"

    def start_test_that_hangs(self) -> subprocess.Popen[bytes]:
        program = [r".\program.exe", "hang-with-child", "child.lock"]
        process = self.start(PUZZLE, "test", "snakes", "board.in", "-t", "200", "--", *program)
        self.wait_until((self.folder / "child.lock").exists)
        self.assertTrue(self.is_child_alive())
        return process

    def test_solve_reads_a_pipe(self) -> None:
        self.assertEqual(self.puzzle("solve", "snakes", stdin=BOARD * 3)[0], "4\n" * 3)

    def test_korean_paths_are_read_written_and_run(self) -> None:
        self.write("뱀과 사다리/예제 1.in", BOARD)
        shutil.copy(PROGRAM, self.folder / "내 풀이.exe")
        out, _ = self.puzzle("solve", "snakes", "뱀과 사다리", "--write", "--json")
        self.assertEqual(json.loads(out)["source"], r"뱀과 사다리\예제 1.in")
        self.assertEqual((self.folder / "뱀과 사다리/예제 1.out").read_bytes(), b"4\n")
        self.assertIn("예제 1.in:1: optimal", self.puzzle("check", "snakes", "뱀과 사다리")[0])
        out, _ = self.puzzle("test", "snakes", "뱀과 사다리", "-t", "60", "--", r".\내 풀이.exe", "print", "4")
        self.assertIn("예제 1.in:1: AC", out)

    def test_crlf_output_is_judged_by_its_answer(self) -> None:
        self.assertEqual(self.judge("AC", "print", "4")["stdout"], "4\r\n")
        self.judge("WA", "print", "5")

    def test_cp949_output_is_judged_and_shown_as_text(self) -> None:
        self.assertIn("정답: 4", self.judge("WA", "print-cp949")["stdout"])
        self.assertIn("정답", self.judge("AC", "log-cp949")["stderr"])

    def test_a_crash_is_a_runtime_error(self) -> None:
        self.judge("RE", "crash")

    def test_a_program_that_hangs_is_stopped(self) -> None:
        self.judge("TLE", "hold", "program.lock", seconds=1)

    def test_the_memory_limit_covers_a_program_and_its_children(self) -> None:
        self.assertGreaterEqual(self.judge("MLE", "allocate")["memory_mib"], 128)
        self.judge("MLE", "child-allocates")

    def test_children_end_with_their_program(self) -> None:
        self.judge("AC", "leave-child", "child.lock")
        self.wait_until(lambda: not self.is_child_alive())

    def test_ctrl_c_ends_the_program_and_its_children(self) -> None:
        process = self.start_test_that_hangs()
        # Wine turns this signal into the console's Ctrl-C event.
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(TIMEOUT), 130)
        self.wait_until(lambda: not self.is_child_alive())

    def test_children_end_even_when_puzzle_is_killed(self) -> None:
        self.start_test_that_hangs().kill()
        self.wait_until(lambda: not self.is_child_alive())

    def test_the_rerun_command_of_stress_works_in_powershell(self) -> None:
        shutil.copy(PROGRAM, self.folder / "it's $내 풀이.exe")
        options = ["--seed", "1", "-t", "60", "-d", "찾은 (반례)", "--json"]
        out, _ = self.puzzle("stress", "marbles", *options, "--", r".\it's $내 풀이.exe", "print", "-1", code=1)
        failure = json.loads(out)
        self.assertEqual(failure["verdict"], "WA")
        # This is PowerShell for Linux, so the command's first word is replaced to go through Wine.
        line, count = re.subn(r"^(& '[^']*'|\S+)", f"& '{WINE}' '{PUZZLE}'", failure["command"])
        self.assertEqual(count, 1)
        out, _ = self.execute(["pwsh", "-NoProfile", "-Command", f"{line}; exit $LASTEXITCODE"], code=1)
        self.assertRegex(out, r"찾은 \(반례\).*: WA")
        self.assertIn("printed: -1", out)

    def test_the_daemon_answers_and_ends_on_ctrl_c(self) -> None:
        daemon = self.start(PUZZLED, "--listen", "127.0.0.1:0")
        log = self.folder / "puzzled.log"
        listening = re.compile(r"listening on (127\.0\.0\.1:\d+)\s")
        self.wait_until(lambda: listening.search(log.read_text()))
        address = listening.findall(log.read_text())[0]
        self.assertEqual(self.puzzle("solve", "snakes", "board.in", "--server", address)[0], "4\n")
        daemon.send_signal(signal.SIGINT)
        self.assertEqual(daemon.wait(TIMEOUT), 0, log.read_text())

    def test_unix_sockets_are_refused(self) -> None:
        self.assertIn("Windows", self.puzzle("solve", "snakes", "board.in", "--server", "unix:socket", code=2)[1])
        daemon = self.start(PUZZLED, "--listen", "unix:socket")
        self.assertNotEqual(daemon.wait(TIMEOUT), 0)
        self.assertIn("Windows", (self.folder / "puzzled.log").read_text())


if __name__ == "__main__":
    # A shell starts a background job with SIGINT ignored, and the programs would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    os.environ |= {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}
    unittest.main(argv=[sys.argv[0], *sys.argv[3:]], verbosity=2)
