"""Monkey, as a student would write it."""

import sys
from collections import deque

STEPS = [(0, 1), (1, 0), (0, -1), (-1, 0)]
JUMPS = [(1, 2), (2, 1), (-1, 2), (-2, 1), (1, -2), (2, -1), (-1, -2), (-2, -1)]


def solve() -> int:
    k = int(sys.stdin.readline())
    w, h = map(int, sys.stdin.readline().split())
    board = [list(map(int, sys.stdin.readline().split())) for _ in range(h)]
    seen = [[[False] * (k + 1) for _ in range(w)] for _ in range(h)]
    seen[0][0][0] = True
    queue = deque([(0, 0, 0, 0)])
    while queue:
        y, x, used, moves = queue.popleft()
        if y == h - 1 and x == w - 1:
            return moves
        for dy, dx in STEPS:
            ny, nx = y + dy, x + dx
            if 0 <= ny < h and 0 <= nx < w and not board[ny][nx] and not seen[ny][nx][used]:
                seen[ny][nx][used] = True
                queue.append((ny, nx, used, moves + 1))
        if used < k:
            for dy, dx in JUMPS:
                ny, nx = y + dy, x + dx
                if 0 <= ny < h and 0 <= nx < w and not board[ny][nx] and not seen[ny][nx][used + 1]:
                    seen[ny][nx][used + 1] = True
                    queue.append((ny, nx, used + 1, moves + 1))
    return -1


print(solve())
