"""Boards as the rows of a dataset, with prompts and rewards."""

import json
import secrets
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal

from . import _native

Bounds = int | tuple[int | None, int | None]
Completion = str | Sequence[Mapping[str, Any]] | None


def generate(
    puzzle: str,
    count: int | None = None,
    *,
    seed: int | None = None,
    size: int | tuple[int, int] | Literal["max"] | None = None,
    steps: Bounds | None = None,
    jumps: Bounds | None = None,
    unsolvable: float | None = None,
    split: Literal["train", "test"] | None = None,
    even: bool = False,
    suite: bool = False,
    threads: int | None = None,
) -> Iterator[dict[str, Any]]:
    """Yields the rows of `puzzle generate --json`. Bounds include both ends.

    A request that no board can meet raises ValueError at once, and one that falls short RuntimeError, after its rows.
    """
    exact_size = None if size in (None, "max") else _pair(size)
    filters = dict(size=exact_size, largest_size=size == "max", steps=_both_ends(steps), jumps=_both_ends(jumps))
    filters.update(unsolvable=unsolvable, split=split, even=even, suite=suite, threads=threads)
    return _rows(_native.Rows(puzzle, count, secrets.randbits(32) if seed is None else seed, filters))


def _pair(value: object) -> tuple[Any, ...]:
    return tuple(value) if isinstance(value, Iterable) else (value, value)


def _both_ends(bounds: Bounds | None) -> Any:
    if bounds is None:
        return None
    least, most = _pair(bounds)
    return least or 0, 2**32 - 1 if most is None else most


def _rows(rows: _native.Rows) -> Iterator[dict[str, Any]]:
    yield from map(json.loads, iter(rows.next_line, None))
    if note := rows.left_out():
        warnings.warn(note, stacklevel=2)


def prompt(row: Mapping[str, Any]) -> str:
    """The rules, the row's board and the form of a reply."""
    return _native.prompt(row.get("judge") or row["puzzle"], row["input"])


def reward(completions: Sequence[Completion], **columns: Any) -> list[float]:
    """Scores each reply from 0 to 1, by the columns `input` and `judge` (or `puzzle`). Others are ignored.

    A completion is a string, or a list of chat messages of which the last counts.
    """
    puzzles, texts = columns.get("judge", columns.get("puzzle")), columns.get("input")
    if any(column is None or isinstance(column, str) for column in (completions, puzzles, texts)):
        raise TypeError("reward needs a list of completions, and the lists `input` and `judge` of their rows")
    replies = [reply if isinstance(reply, str) else _last_message(reply) for reply in completions]
    return _native.reward(replies, puzzles, tuple(columns["input"]))


def _last_message(messages: Sequence[Mapping[str, Any]] | None) -> str:
    match messages:
        case None | []:
            return ""
        case [*_, {"content": str(content)}]:
            return content
        case [*_, Mapping() as message]:
            return "".join(part.get("text", "") for part in message.get("content") or ())
    raise TypeError("a completion is a string, or a list of chat messages")
