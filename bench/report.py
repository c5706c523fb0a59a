"""Markdown tables in which each figure stands beside its target."""

import math
from dataclasses import dataclass, field

# A figure may be this much worse than the published one, which came from another run.
NOISE = 1.05


@dataclass(frozen=True)
class Target:
    wording: str
    value: float
    least: float = -math.inf
    most: float = math.inf


def at_least(value: float | None) -> Target | None:
    return None if value is None else Target("at least", value, least=value)


def at_most(value: float | None) -> Target | None:
    return None if value is None else Target("at most", value, most=value)


def no_lower_than_published(value: float | None) -> Target | None:
    return None if value is None else Target("released", value, least=value / NOISE)


def no_higher_than_published(value: float | None) -> Target | None:
    return None if value is None else Target("released", value, most=value * NOISE)


@dataclass(frozen=True)
class Figure:
    value: float
    unit: str = "x"
    target: Target | None = None

    def is_missed(self) -> bool:
        return self.target is not None and not self.target.least <= self.value <= self.target.most

    def text(self, shows_target: bool) -> str:
        unit = self.unit if self.unit in ("", "x", "%") else f" {self.unit}"
        decimals = 0 if isinstance(self.value, int) or self.value >= 100 else 1 if self.value >= 10 else 2
        text = f"{self.value:,.{decimals}f}{unit}"
        if self.target is None or not shows_target:
            return text
        return f"{text} ({self.target.wording} {self.target.value:g}{unit}{', MISSED' if self.is_missed() else ''})"


@dataclass
class Report:
    """Prints each row as it is measured, and keeps the targets that were missed."""

    shows_targets: bool = True
    targets: int = 0
    misses: list[str] = field(default_factory=list)
    columns: tuple[str, ...] = ()

    def table(self, *columns: str) -> None:
        self.columns = columns
        print()
        print_row(*columns)
        print_row("---", *["---:"] * (len(columns) - 1))

    def row(self, name: str, *cells: Figure | str) -> None:
        print_row(name, *(cell if isinstance(cell, str) else cell.text(self.shows_targets) for cell in cells))
        for column, cell in zip(self.columns[1:], cells, strict=True):
            if isinstance(cell, Figure) and cell.target is not None:
                self.targets += 1
                if cell.is_missed():
                    self.misses.append(f"{name}, {column}: {cell.text(shows_target=True)}")

    def note(self, text: str) -> None:
        print(f"\n{text}", flush=True)


def print_row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)
