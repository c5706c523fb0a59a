"""The calls on boards, in this process and on daemons."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeVar

from . import _dataset, _native
from ._results import Choice, Grade, Picture, Play, Solution

Text = str | bytes
Item = TypeVar("Item")


def _each(items: Iterable[Item]) -> tuple[Item, ...]:
    if isinstance(items, str | bytes):
        raise TypeError("expected a list of strings, one for each board, but got one string")
    return tuple(items)


class Calls:
    """`puzzle` is a puzzle's name or a judge's, and a text holds one board in that judge's layout."""

    def _daemon(self) -> _native.Daemon | None:
        return None

    def solve(self, puzzle: str, text: Text, *, moves: bool = False) -> Solution:
        """The judge's answer, the fewest steps and, if asked for, a shortest route."""
        return _native.solve(Solution, (puzzle, (text,), None, self._daemon()), moves)[0]

    def solve_all(
        self, puzzle: str, texts: Iterable[Text], *, moves: bool = False, threads: int | None = None
    ) -> list[Solution]:
        """Solves each text, on all cores unless `threads` says otherwise."""
        return _native.solve(Solution, (puzzle, _each(texts), threads, self._daemon()), moves)

    def verify(
        self, puzzle: str, text: Text, answer: str | None = None, moves: str | None = None, *, as_judge: bool = False
    ) -> Grade:
        """Grades an answer, a route or both. With `as_judge`, the answer is a program's whole output."""
        return _native.verify(Grade, (puzzle, (text,), None, self._daemon()), [(answer, moves)], as_judge)[0]

    def verify_all(
        self,
        puzzle: str,
        texts: Iterable[Text],
        answers: Iterable[str | None] | None = None,
        moves: Iterable[str | None] | None = None,
        *,
        as_judge: bool = False,
        threads: int | None = None,
    ) -> list[Grade]:
        """Grades one claim for each text."""
        boards = _each(texts)
        answers, moves = ([None] * len(boards) if column is None else _each(column) for column in (answers, moves))
        claims = [(answer, route) for _, answer, route in zip(boards, answers, moves, strict=True)]
        return _native.verify(Grade, (puzzle, boards, threads, self._daemon()), claims, as_judge)

    def play(self, puzzle: str, text: Text, moves: str = "") -> Play:
        """Makes the moves, and rates each move that could come next."""
        play = _native.play(Play, (puzzle, (text,), None, self._daemon()), moves)
        return play._replace(choices=[Choice(*choice) for choice in play.choices])

    def draw(self, puzzle: str, text: Text, moves: str = "") -> Picture:
        """Draws the board with these moves, as text and as SVG."""
        return _native.draw(Picture, (puzzle, (text,), None, None), moves)


class Client(Calls):
    """The same calls, with their searches on a daemon, or on several whose addresses are a list or have commas.

    `token` defaults to PUZZLE_TOKEN, and `ca` is a PEM file. A call that finds no daemon for `retry_time` seconds
    raises ConnectionError. A client that has been forked or pickled makes a connection of its own.
    """

    generate = staticmethod(_dataset.generate)
    prompt = staticmethod(_dataset.prompt)
    reward = staticmethod(_dataset.reward)

    def __init__(
        self,
        address: str | Iterable[str],
        *,
        token: str | None = None,
        ca: str | os.PathLike[str] | None = None,
        retry_time: float = 10,
    ) -> None:
        address = address if isinstance(address, str) else ",".join(address)
        token = os.environ.get("PUZZLE_TOKEN", "") if token is None else token
        self._settings = (address, token, None if ca is None else Path(ca).read_bytes(), retry_time)
        self._connection: _native.Daemon | None = _native.Daemon(*self._settings)

    def _daemon(self) -> _native.Daemon:
        if self._connection is None or self._connection.process != os.getpid():
            self._connection = _native.Daemon(*self._settings)
        return self._connection

    def __getstate__(self) -> dict[str, Any]:
        return {**self.__dict__, "_connection": None}
