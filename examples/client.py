"""Streams boards to a daemon in batches, and counts the answers.

pip install grpcio grpcio-tools
python examples/client.py 127.0.0.1:50051 100000

The address may also be unix:PATH or ipv4:A,B. A token is taken from PUZZLE_TOKEN.
"""

import os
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

# A message costs far more than a small board, so each carries many. Keep one to about 400 KB.
BATCH = 4096


def requests(count: int) -> Iterator[object]:
    for start in range(0, count, BATCH):
        request = messages.SolveStreamRequest()
        for index in range(start, min(start + BATCH, count)):
            request.instances.add(id=f"board-{index}", jelly={"side": 2, "cells": [index % 2, 1, 1, -1]})
        yield request


def main() -> None:
    address, count = sys.argv[1], int(sys.argv[2])
    token = os.environ.get("PUZZLE_TOKEN")
    metadata = [("authorization", f"Bearer {token}")] if token else []
    # For these addresses grpcio would send a host name that HTTP/2 refuses.
    options = [("grpc.default_authority", "localhost")] if address.startswith(("unix:", "ipv4:")) else []

    answers: Counter[str] = Counter()
    answered: set[int] = set()
    with grpc.insecure_channel(address, options) as channel:
        # grpcio sends from a thread of its own, so this loop receives while it sends.
        for response in services.SolverServiceStub(channel).SolveStream(requests(count), metadata=metadata):
            for result in response.results:
                answers[result.answer or result.failure.message] += 1
                answered.add(result.index)
    print(f"{len(answered)} instances:", ", ".join(f"{total} {answer}" for answer, total in sorted(answers.items())))


if __name__ == "__main__":
    main()
