import sys
sys.setrecursionlimit(10 ** 6)


def dfs(y: int, x: int) -> bool:
    if y >= n or x >= n or seen[y][x]:
        return False
    if area[y][x] == -1:
        return True
    seen[y][x] = True
    step = area[y][x]
    return dfs(y + step, x) or dfs(y, x + step)


if __name__ == '__main__':
    n = int(sys.stdin.readline())
    area = [[int(word) for word in sys.stdin.readline().split()] for _ in range(n)]
    seen = [[False] * n for _ in range(n)]
    print('HaruHaru' if dfs(0, 0) else 'Hing')
