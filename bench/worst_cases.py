"""The costliest boards that we know, at the judges' size limits and at our own."""

import random
from collections.abc import Callable, Sequence

# A monkey board is its rows, of the characters 0 for free and 1 for blocked.
Rows = list[bytearray]
FREE = ord("0")


def monkey_text(jumps: int, rows: Rows) -> str:
    line = bytearray(b" " * (2 * len(rows[0]) - 1) + b"\n")
    text = bytearray()
    for row in rows:
        line[::2] = row
        text += line
    return f"{jumps}\n{len(rows[0])} {len(rows)}\n{text.decode()}"


def shortcuts(side: int, jumps_needed: Sequence[int]) -> Rows:
    """An open field, and below it sections that can be crossed by a long corridor or by stepping stones.

    The stones of each section take the given number of jumps. If K is too small for all of them, a
    lower bound that may use part of a shortcut is far below the answer.
    """
    rows = [bytearray(b"0" * side) for _ in range(side - 2 * sum(jumps_needed))]
    last_column = side - 6
    for jumps in jumps_needed:
        section = [bytearray(b"1" * side) for _ in range(2 * jumps - 1)]
        door = 0
        for index, row in enumerate(section):
            if index % 3 == 2 and index + 2 < len(section):
                row[: last_column + 1] = b"0" * (last_column + 1)
                door = last_column - door
            row[door] = FREE
            if index % 2 == 1:
                row[side - 1 - index // 2 % 2] = FREE
        rows += [*section, bytearray(b"0" * side)]
    return rows


def maze(width: int, height: int, corridor: int, wall: int) -> Rows:
    """A random depth-first maze, with corridors and walls of the given widths."""
    rng = random.Random(f"maze {width} {height}")
    pitch = corridor + wall
    rooms_down, rooms_across = (height + wall) // pitch, (width + wall) // pitch
    rows = [bytearray(b"1" * width) for _ in range(height)]
    seen = {(0, 0)}
    path = [(0, 0)]
    while path:
        y, x = path[-1]
        around = [(y + 1, x), (y - 1, x), (y, x + 1), (y, x - 1)]
        choices = [(v, u) for v, u in around if 0 <= v < rooms_down and 0 <= u < rooms_across and (v, u) not in seen]
        if not choices:
            path.pop()
            continue
        v, u = rng.choice(choices)
        seen.add((v, u))
        path.append((v, u))
        # The last rooms reach the edge of the board.
        bottom = height if max(y, v) == rooms_down - 1 else max(y, v) * pitch + corridor
        right = width if max(x, u) == rooms_across - 1 else max(x, u) * pitch + corridor
        left = min(x, u) * pitch
        for row in rows[min(y, v) * pitch : bottom]:
            row[left:right] = b"0" * (right - left)
    return rows


def jelly_ones(side: int) -> str:
    """Every cell is reached before the goal."""
    row = "1 " * (side - 1)
    return f"{side}\n" + f"{row}1\n" * (side - 1) + f"{row}-1\n"


def snakes_matrix(side: int) -> str:
    """No ladders or snakes, so every square is reached before the goal."""
    row = "[" + ",".join(["-1"] * side) + "]"
    return "[" + ",".join([row] * side) + "]\n"


def marbles_scattered(side: int) -> str:
    """Scattered walls, where the marbles reach many pairs of cells, and a hole that is walled in."""
    rng = random.Random(f"marbles {side}")
    inside = [["#" if rng.random() < 0.2 else "." for _ in range(side - 2)] for _ in range(side - 2)]
    inside[0][:2] = "O#"
    inside[1][0] = "#"
    middle = side // 2
    inside[middle][middle - 1 : middle + 1] = "RB"
    lines = ["#" * side, *(f"#{''.join(row)}#" for row in inside), "#" * side]
    return f"{side} {side}\n" + "\n".join(lines) + "\n"


# Each name starts with what `puzzle solve` takes as the puzzle, with _ for -.
WORST_CASES: dict[str, Callable[[], str]] = {
    "monkey-two-shortcuts-200-k30": lambda: monkey_text(30, shortcuts(200, [16, 16])),
    "monkey-stones-1024-k200": lambda: monkey_text(200, shortcuts(1024, [202])),
    "monkey-two-shortcuts-1024-k200": lambda: monkey_text(200, shortcuts(1024, [101, 101])),
    "monkey-stones-2048-k30": lambda: monkey_text(30, shortcuts(2048, [32])),
    "monkey-maze-4095x798-k277": lambda: monkey_text(277, maze(4095, 798, corridor=3, wall=1)),
    "monkey-stones-4096-k200": lambda: monkey_text(200, shortcuts(4096, [202])),
    "monkey-two-shortcuts-4096-k30": lambda: monkey_text(30, shortcuts(4096, [16, 16])),
    "monkey-two-shortcuts-4096-k680": lambda: monkey_text(680, shortcuts(4096, [341, 341])),
    "jelly-ones-4096": lambda: jelly_ones(4096),
    "leetcode_909-empty-1000": lambda: snakes_matrix(1000),
    "15653-scattered-128": lambda: marbles_scattered(128),
}
