"""A right answer to judge 16928, as a learner might write it."""

from collections import deque

ladders, snakes = map(int, input().split())
leads_to = list(range(101))
for _ in range(ladders + snakes):
    start, end = map(int, input().split())
    leads_to[start] = end

rolls = [-1] * 101
rolls[1] = 0
queue = deque([1])
while queue:
    square = queue.popleft()
    for landing in leads_to[square + 1 : square + 7]:
        if rolls[landing] < 0:
            rolls[landing] = rolls[square] + 1
            queue.append(landing)
print(rolls[100])
