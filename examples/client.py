"""Streams boards to a daemon, one a message, and counts the answers.

pip install grpcio grpcio-tools
python examples/client.py 127.0.0.1:50051 1000
"""

import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import grpc

# grpcio-tools compiles the schema on import, and looks for it on the module path.
sys.path.append(str(Path(__file__).resolve().parent.parent / "proto"))
messages: Any = grpc.protos("puzzle/v1/solver.proto")
services: Any = grpc.services("puzzle/v1/solver.proto")


def requests(count: int) -> Iterator[object]:
    for index in range(count):
        jelly = {"side": 2, "cells": [index % 2, 1, 1, -1]}
        yield messages.SolveStreamRequest(instances=[{"id": f"board-{index}", "jelly": jelly}])


def main() -> None:
    address, count = sys.argv[1], int(sys.argv[2])
    answers: Counter[str] = Counter()
    answered: set[int] = set()
    # For a Unix socket grpcio would send the escaped path as the host name, which HTTP refuses.
    options = [("grpc.default_authority", "localhost")] if address.startswith("unix:") else []
    with grpc.insecure_channel(address, options) as channel:
        # grpcio sends from a thread of its own, so this loop receives while it sends.
        for response in services.SolverServiceStub(channel).SolveStream(requests(count)):
            for result in response.results:
                answers[result.answer or result.failure.message] += 1
                answered.add(result.index)
    print(f"{len(answered)} instances:", ", ".join(f"{total} {answer}" for answer, total in sorted(answers.items())))


if __name__ == "__main__":
    main()
