"""Times the Python package and its rivals: python_calls.py BINARIES WORKLOAD COUNT SCRATCH.

Prints a JSON object of pairs, in microseconds of CPU time for each board. It needs `puzzled`, grpcio and grpcio-tools.
"""

import json
import re
import resource
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from typing import Any

import grpc

import puzzled
from layouts import Boards
from setting import ROOT, daemon, puzzle_of
from timing import output_of, race
from workloads import WORKLOADS

ROUNDS = 5
GRPC_BATCH = 4096
ANSWER = re.compile(r"<answer>(.*?)</answer>", re.S)
OFFSETS = {"U": (-1, 0), "D": (1, 0), "L": (0, -1), "R": (0, 1)}


def jelly_small(rng: Random, count: int) -> bytes:
    def board() -> str:
        cells = [*rng.choices("123", k=35), "-1"]
        return "6\n" + "".join(" ".join(cells[at : at + 6]) + "\n" for at in range(0, 36, 6))

    return "".join(board() for _ in range(count)).encode()


def wins_jelly(text: str, route: str) -> bool:
    side, *cells = map(int, text.split())
    row = column = 0
    for move in route:
        jump = cells[row * side + column]
        row, column = (row + jump, column) if move == "D" else (row, column + jump)
        if jump <= 0 or row >= side or column >= side:
            return False
    return row == column == side - 1


def wins_monkey(text: str, route: str) -> bool:
    jumps, width, height, *cells = map(int, text.split())
    row = column = 0
    for move in route.split():
        jumps -= len(move) == 3
        for letter in move:
            row, column = row + OFFSETS[letter][0], column + OFFSETS[letter][1]
        if jumps < 0 or not (0 <= row < height and 0 <= column < width) or cells[row * width + column]:
            return False
    return (row, column) == (height - 1, width - 1)


def wins_snakes(text: str, route: str) -> bool:
    ends = list(map(int, text.split()))
    jumps = dict(zip(ends[2::2], ends[3::2], strict=True))
    square = 1
    for roll in route.split():
        square += int(roll)
        square = jumps.get(square, square)
    return square == 100


def wins_marbles(text: str, route: str) -> bool:
    _, columns, *rows = text.split()
    cells = "".join(rows)
    red, blue, hole = map(cells.index, "RBO")

    def roll(at: int, step: int, other: int) -> int:
        while at != hole and cells[at + step] != "#" and (at + step != other or other == hole):
            at += step
        return at

    for move in route:
        step = OFFSETS[move][0] * int(columns) + OFFSETS[move][1]
        if (red - blue) * step > 0:
            red = roll(red, step, blue)
            blue = roll(blue, step, red)
        else:
            blue = roll(blue, step, red)
            red = roll(red, step, blue)
        if blue == hole:
            return False
    return red == hole


WINS = {"jelly": wins_jelly, "monkey": wins_monkey, "snakes": wins_snakes, "marbles": wins_marbles}


def plain_reward(puzzle: str, replies: list[str], texts: list[str], steps: list[int | None]) -> list[float]:
    """It trusts the rows' steps, where `puzzled.reward` solves each board."""
    rewards = []
    for reply, text, fewest in zip(replies, texts, steps, strict=True):
        route = ANSWER.findall(reply)[-1].strip()
        length = len(route if puzzle in ("jelly", "marbles") else route.split())
        rewards.append(float(WINS[puzzle](text, route) and length == fewest))
    return rewards


def best_time(call: Callable[[], object], boards: int, rounds: int = ROUNDS) -> float:
    def once() -> float:
        start = time.process_time()
        call()
        return time.process_time() - start

    return min(once() for _ in range(rounds)) * 1e6 / boards


def rewards(puzzle: str, texts: list[str]) -> tuple[float, float]:
    solved = zip(texts, puzzled.solve_all(puzzle, texts, moves=True), strict=True)
    rows = [(text, solution) for text, solution in solved if solution.moves][:64]
    texts, steps, judges = [text for text, _ in rows], [solution.steps for _, solution in rows], [puzzle] * len(rows)
    replies = ["Let me try a few moves. " * 20 + f"\n<answer>{solution.moves}</answer>" for _, solution in rows]
    calls: list[Callable[[], list[float]]] = [
        lambda: puzzled.reward(replies, judge=judges, input=texts, steps=steps),
        lambda: plain_reward(puzzle, replies, texts, steps),
    ]
    assert all(call() == [1.0] * len(rows) for call in calls)
    ours, theirs = (best_time(call, len(rows), 200) for call in calls)
    return ours, theirs


def by_client(address: str, puzzle: str, texts: list[str]) -> Callable[[], list[str | None]]:
    client = puzzled.Client(address)
    return lambda: [solution.answer for solution in client.solve_all(puzzle, texts)]


def by_grpcio(address: str, puzzle: str, texts: list[str]) -> Callable[[], list[str | None]]:
    sys.path.append(str(ROOT / "proto"))
    messages, services = grpc.protos_and_services("puzzle/v1/solver.proto")
    stub = services.SolverServiceStub(grpc.insecure_channel(address))

    def requests() -> Iterator[Any]:
        for start in range(0, len(texts), GRPC_BATCH):
            request = messages.SolveStreamRequest(options={"ordered": True})
            for text in texts[start : start + GRPC_BATCH]:
                request.instances.add(judge=puzzle, text=text)
            yield request

    return lambda: [result.answer for response in stub.SolveStream(requests()) for result in response.results]


def main() -> None:
    binaries, workload, count, scratch = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]), Path(sys.argv[4])
    puzzle, file = puzzle_of(workload), scratch / "boards.txt"
    make = jelly_small if workload == "jelly-small" else WORKLOADS[workload][0]
    # Making boards is slow, so a tenth as many are written ten times.
    file.write_bytes(make(Random(workload), count // 10) * 10)
    texts = [board.decode() for board in Boards(puzzle, file.read_bytes(), b"").each()]
    command: list[str | Path] = [binaries / "puzzle", "solve", puzzle, file]
    answers = output_of(command).decode().split()
    assert [solution.answer for solution in puzzled.solve_all(puzzle, texts)] == answers

    def on_daemon(connect: Callable[[str, str, list[str]], Callable[[], list[str | None]]]) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        with daemon(binaries) as address:
            call = connect(address, puzzle, texts)
            assert call() == answers
            own = best_time(call, len(texts))
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return own + seconds * 1e6 / len(texts) / (ROUNDS + 1)

    def one_by_one() -> None:
        for text in few:
            puzzled.solve(puzzle, text)

    few = texts[:20_000]
    in_batch = best_time(lambda: puzzled.solve_all(puzzle, texts), len(texts))
    times = {
        "solve_all": (in_batch, race([command], 0.3)[0].cpu * 1000 / len(texts)),
        "solve": (best_time(one_by_one, len(few)), 3 * in_batch + 2),
        "reward": rewards(puzzle, few),
        "client": (on_daemon(by_client), on_daemon(by_grpcio)),
    }
    print(json.dumps(times))


if __name__ == "__main__":
    main()
