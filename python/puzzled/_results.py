"""What the calls return. A board that has no result has the status `invalid` or `stopped`, and an `error`."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, TypedDict

Status = Literal["solved", "unsolvable", "invalid", "stopped"]


class Error(TypedDict):
    code: str
    message: str
    line: int


class Solution(NamedTuple):
    """As in the records of `puzzle solve --json`."""

    status: Status
    answer: str | None = None
    steps: int | None = None
    moves: str | None = None
    error: Error | None = None


class Grade(NamedTuple):
    """The right `answer` and `steps`, and the verdict on a claim, as in `puzzle check --json`."""

    status: Status
    answer: str | None = None
    steps: int | None = None
    verdict: Literal["optimal", "longer", "illegal", "stops_short", "wrong", "unreadable"] | None = None
    reason: str = ""
    illegal_move: int | None = None
    error: Error | None = None


class Choice(NamedTuple):
    """A legal move, and the fewest moves after it, or None if it puts the goal out of reach."""

    move: str
    steps_left: int | None


class Play(NamedTuple):
    """A position. After an illegal move, it is the one before that move."""

    status: Literal["playing", "won", "lost", "illegal", "invalid", "stopped"]
    steps_left: int | None = None
    choices: Sequence[Choice] = ()
    illegal_move: int | None = None
    reason: str = ""
    text: str = ""
    error: Error | None = None


class Picture(NamedTuple):
    status: Literal["drawn", "invalid", "stopped"]
    text: str = ""
    svg: str = ""
    error: Error | None = None
