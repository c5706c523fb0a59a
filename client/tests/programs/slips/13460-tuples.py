from collections import deque

N, M = map(int, input().split())
board = [list(input().strip()) for _ in range(N)]
for i in range(N):
    for j in range(M):
        if board[i][j] == 'R':
            red = (i, j)
        elif board[i][j] == 'B':
            blue = (i, j)


def roll(r, c, dr, dc):
    """벽이나 구멍을 만날 때까지 굴린다."""
    count = 0
    while board[r + dr][c + dc] != '#' and board[r][c] != 'O':
        r += dr
        c += dc
        count += 1
    return r, c, count


def solve():
    queue = deque([(*red, *blue, 1)])
    visited = {(*red, *blue)}
    while queue:
        rr, rc, br, bc, depth = queue.popleft()
        if depth > 10:
            break
        for dr, dc in ((-1, 0), (1, 0), (0, -1), (0, 1)):
            nrr, nrc, r_count = roll(rr, rc, dr, dc)
            nbr, nbc, b_count = roll(br, bc, dr, dc)
            if board[nbr][nbc] == 'O':
                continue
            if board[nrr][nrc] == 'O':
                return depth
            if nrr == nbr and nrc == nbc:
                if r_count > b_count:
                    nrr -= dr
                    nrc -= dc
                else:
                    nbr -= dr
                    nbc -= dc
            if (nrr, nrc, nbr, nbc) not in visited:
                visited.add((nrr, nrc, nbr, nbc))
                queue.append((nrr, nrc, nbr, nbc, depth + 1))
    return -1


print(solve())
