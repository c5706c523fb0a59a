"""A monkey solution that passes the samples and fails the judge.

It marks a cell as visited without regard to the jumps that are left.
"""

import sys
from collections import deque

STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]
JUMPS = [(1, 2), (2, 1), (-1, 2), (2, -1), (1, -2), (-2, 1), (-1, -2), (-2, -1)]


def solve(jumps: int, width: int, height: int, cells: list[int]) -> int:
    queue, seen = deque([(0, 0, jumps, 0)]), {(0, 0)}
    while queue:
        row, column, left, moves = queue.popleft()
        if (row, column) == (height - 1, width - 1):
            return moves
        for down, right in STEPS + (JUMPS if left else []):
            y, x = row + down, column + right
            if 0 <= y < height and 0 <= x < width and not cells[y * width + x] and (y, x) not in seen:
                seen.add((y, x))
                queue.append((y, x, left - ((down, right) in JUMPS), moves + 1))
    return -1


if __name__ == "__main__":
    k, w, h, *grid = map(int, sys.stdin.read().split())
    print(solve(k, w, h, grid))
