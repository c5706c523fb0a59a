import sys
from collections import deque

numbers = [int(word) for word in sys.stdin.read().split()]
jump = {numbers[at]: numbers[at + 1] for at in range(2, len(numbers), 2)}
rolls = {1: 0}
queue = deque([1])
while queue:
    start = queue.popleft()
    for square in range(start + 1, min(start + 6, 100) + 1):
        end = jump.get(square, square)
        if end not in rolls:
            rolls[end] = rolls[start] + 1
            queue.append(end)
print(rolls.get(100, -1))
