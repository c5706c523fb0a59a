"""Boards for the benchmark that might not suit our searches, or might suit the baseline's."""

import random
from collections.abc import Callable, Iterator
from pathlib import Path

from worst_cases import WORST_CASES, monkey_text, shortcuts

Grid = list[list[int]]
Shape = Callable[[int, random.Random], Grid]

SIDES = (8, 20, 45, 200)
JUMPS = (0, 1, 3, 12, 30, 1000)
FILE_BYTES = 2_000_000


def by_rule(side: int, is_wall: Callable[[int, int], bool]) -> Grid:
    return [[int(is_wall(row, column)) for column in range(side)] for row in range(side)]


def noise(percent: int) -> Shape:
    return lambda side, rng: by_rule(side, lambda _row, _column: rng.random() * 100 < percent)


def serpentine(gap: int, thickness: int) -> Shape:
    period = gap + thickness

    def make(side: int, _rng: random.Random) -> Grid:
        def is_wall(row: int, column: int) -> bool:
            opening = 0 if row // period % 2 else side - 1
            return row % period >= gap and row < side - 1 and column != opening

        return by_rule(side, is_wall)

    return make


def spiral(thickness: int) -> Shape:
    """A corridor that winds inwards from the start, with the goal at its first far corner or cut off."""

    def make(side: int, _rng: random.Random) -> Grid:
        grid = by_rule(side, lambda _row, _column: True)
        row, column, down, right, length, turns = 0, 0, 0, 1, side - 1 - (thickness + 1), 0
        while length > 0:
            for _ in range(length):
                row, column = row + down, column + right
                grid[row][column] = 0
            down, right, turns = right, -down, turns + 1
            length -= (thickness + 1) * (turns >= 3 and turns % 2 == 1)
        return grid

    return make


def transposed(shape: Shape) -> Shape:
    return lambda side, rng: [list(column) for column in zip(*shape(side, rng), strict=True)]


def ruled(is_wall: Callable[[int, int, int], bool]) -> Shape:
    return lambda side, _rng: by_rule(side, lambda row, column: is_wall(side, row, column))


SHAPES: dict[str, Shape] = {
    **{f"noise{percent}": noise(percent) for percent in (0, 30, 38, 45, 70)},
    "serpentine": serpentine(1, 1),
    "serpentine-thick": serpentine(1, 2),
    "serpentine-wide": serpentine(3, 2),
    "serpentine-upright": transposed(serpentine(1, 1)),
    "serpentine-upright-thick": transposed(serpentine(1, 2)),
    "serpentine-upright-wide": transposed(serpentine(3, 2)),
    "spiral": spiral(1),
    "spiral-thick": spiral(2),
    "comb": ruled(lambda _side, row, column: row > 0 and column % 2 == 0),
    "comb-thick": ruled(lambda side, row, column: row > 0 and (side - 1 - column) % 3 > 0),
    "checkerboard": ruled(lambda _side, row, column: (row + column) % 2 == 1),
    "pillars": ruled(lambda _side, row, column: row % 2 == 1 and column % 2 == 1),
    "jumps-only": ruled(lambda _side, row, column: (row - column) % 3 > 0),
    "corridor": ruled(lambda side, row, column: row > 0 and column < side - 1),
    "staircase": ruled(lambda _side, row, column: column - row not in (0, 1)),
    "maze-hurdles": ruled(
        lambda side, row, column: row % 2 == 1 and (row > side - 64 or (column * 7 + row * row) % 11 > 0)
    ),
    "hurdles": ruled(lambda _side, row, _column: row % 6 == 3 and row < 6 * 13),
    "one-row": lambda side, _rng: [[0] * side],
    "one-column": lambda side, _rng: [[0] for _ in range(side)],
    "two-columns": lambda side, _rng: [[0, 0] for _ in range(side)],
}


def board_text(jumps: int, grid: Grid) -> str:
    grid[0][0] = grid[-1][-1] = 0
    rows = "".join(" ".join(map(str, row)) + "\n" for row in grid)
    return f"{jumps}\n{len(grid[0])} {len(grid)}\n{rows}"


def write_temporary(path: Path, text: str, least_bytes: int = 0) -> Iterator[Path]:
    """Yields a file that holds `text` often enough to fill `least_bytes`, and removes it after use."""
    path.write_text(text * (least_bytes // len(text) + 1))
    yield path
    path.unlink()


def write_families(folder: Path, file_bytes: int) -> Iterator[Path]:
    """Writes one file at a time, for each shape, side and K."""
    for name, shape in SHAPES.items():
        for side in SIDES:
            rng = random.Random(f"{name}{side}")
            grids = [shape(side, rng) for _ in range(2000 // side if name.startswith("noise") else 1)]
            # The text of a board after its first line, which is K.
            bodies = [board_text(0, grid)[1:] for grid in grids]
            for jumps in JUMPS:
                text = "".join(f"{jumps}{body}" for body in bodies)
                yield from write_temporary(folder / f"monkey-{name}-{side}-k{jumps}.txt", text, file_bytes)


def write_races(folder: Path) -> Iterator[Path]:
    """Writes boards of the judge's size that are built to defeat our methods."""
    rng = random.Random("races")
    races = {
        "stones": "".join(monkey_text(jumps, shortcuts(200, [jumps + 2])) for jumps in range(10, 31)),
        "walls36-k0": "".join(board_text(0, noise(36)(200, rng)) for _ in range(100)),
    }
    for name, text in races.items():
        yield from write_temporary(folder / f"monkey-{name}.txt", text, FILE_BYTES)


def write_worst_cases(folder: Path) -> Iterator[Path]:
    """Writes the costliest boards that we know, one to a file. Each must get its route in the default memory."""
    for name, make in WORST_CASES.items():
        yield from write_temporary(folder / f"{name}.txt", make())
