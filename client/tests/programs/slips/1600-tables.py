import sys
from collections import deque
input = sys.stdin.readline

# 원숭이: 상하좌우, 말: 나이트의 이동
dx = [1, -1, 0, 0]
dy = [0, 0, 1, -1]
hx = [-2, -1, 1, 2, 2, 1, -1, -2]
hy = [1, 2, 2, 1, -1, -2, -2, -1]

def bfs():
    q = deque()
    q.append((0, 0, 0))
    dist[0][0][0] = 1
    while q:
        x, y, z = q.popleft()
        if x == h - 1 and y == w - 1:
            return dist[x][y][z] - 1
        for i in range(4):
            nx = x + dx[i]
            ny = y + dy[i]
            if 0 <= nx < h and 0 <= ny < w and grid[nx][ny] == 0 and not dist[nx][ny][z]:
                dist[nx][ny][z] = dist[x][y][z] + 1
                q.append((nx, ny, z))
        if z < k:
            for i in range(8):
                nx = x + hx[i]
                ny = y + hy[i]
                if nx < 0 or ny < 0 or nx >= h or ny >= w:
                    continue
                if grid[nx][ny] == 1 or dist[nx][ny][z + 1]:
                    continue
                dist[nx][ny][z + 1] = dist[x][y][z] + 1
                q.append((nx, ny, z + 1))
    return -1

k = int(input())
w, h = map(int, input().split())
grid = [list(map(int, input().split())) for _ in range(h)]
dist = [[[0] * (k + 1) for _ in range(w)] for _ in range(h)]
print(f"{bfs()}")
