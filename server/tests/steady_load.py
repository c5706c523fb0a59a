"""Calls the daemon from several threads until standard input ends, and prints a line for each failure.

Usage: steady_load.py TARGET POLICY. The channel has grpcio's defaults, so nothing is retried.
"""

import sys
import threading

import grpc

# A request with one snakes board of 601 squares, and the field that answers "100".
REQUEST = b"\x0a\x05\x32\x03\x08\xd9\x04"
ANSWER = b"\x1a\x03100"


def same(message: bytes) -> bytes:
    return message


def call_until(stop: threading.Event, channel: grpc.Channel, is_batch: bool, failures: list[str]) -> None:
    solve = channel.unary_unary("/puzzle.v1.SolverService/Solve", same, same)
    solve_batch = channel.unary_stream("/puzzle.v1.SolverService/SolveBatch", same, same)
    while not stop.wait(0.002):
        try:
            response = b"".join(solve_batch(REQUEST * 50)) if is_batch else solve(REQUEST)
            if response.count(ANSWER) != (50 if is_batch else 1):
                failures.append(f"a wrong response: {response!r}")
        except grpc.RpcError as error:
            failures.append(f"{error.code().name}: {error.details()!r}")


def main() -> None:
    target, policy = sys.argv[1:]
    options = [("grpc.default_authority", "localhost"), ("grpc.lb_policy_name", policy)]
    channel = grpc.insecure_channel(target, options)
    stop = threading.Event()
    failures: list[str] = []
    threads = [threading.Thread(target=call_until, args=(stop, channel, n == 0, failures)) for n in range(4)]
    for thread in threads:
        thread.start()
    sys.stdin.read()
    stop.set()
    for thread in threads:
        thread.join()
    for failure in failures[:50]:
        print(failure[:500])


if __name__ == "__main__":
    main()
