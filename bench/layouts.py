"""The workloads as other judges and other people would write them. The answers stay the same."""

import json
import re
from collections.abc import Callable
from typing import NamedTuple

# Where one board of a workload ends and the next starts.
BOUNDARIES = {
    "jelly": rb"(?<=-1\n)",
    "monkey": rb"(?<=\n)(?=\d+\n)",
    "snakes": rb"(?<=\n)(?=15 15\n)",
    "marbles": rb"(?<=#\n)(?=\d)",
}


class Boards(NamedTuple):
    puzzle: str
    text: bytes
    # The default judge's output, a line for each board.
    answers: bytes

    def each(self) -> list[bytes]:
        return [board for board in re.split(BOUNDARIES[self.puzzle], self.text) if board]

    def answered(self) -> list[tuple[bytes, bytes]]:
        return list(zip(self.each(), self.answers.splitlines(), strict=True))


def crlf(boards: Boards) -> bytes:
    return boards.text.replace(b"\n", b"\r\n")


def utf16(boards: Boards) -> bytes:
    return boards.text.decode().encode("utf-16")


def spaced(boards: Boards) -> bytes:
    return b"\n".join(boards.each())


def indented(boards: Boards) -> bytes:
    return b"    " + boards.text.replace(b"\n", b"\n    ").rstrip(b" ")


def tabs(boards: Boards) -> bytes:
    text = boards.text.replace(b" ", b"\t")
    if boards.puzzle == "marbles":
        for cell in (b"#", b".", b"O", b"R", b"B"):
            text = text.replace(cell, cell + b"\t")
    return text.replace(b"\t\n", b"\n")


def large_cells(boards: Boards) -> bytes:
    """Jelly. A cell beside the goal is a dead end unless it holds 1, so it may as well hold a large number."""

    def enlarge(board: bytes) -> bytes:
        top, above, last, _ = board.rsplit(b"\n", 3)
        rows = [above.split(), last.split()]
        for row, column, number in ((0, -2, b"250"), (0, -1, b"1000"), (1, -2, b"70000")):
            if rows[row][column] != b"1":
                rows[row][column] = number
        return b"\n".join([top, *map(b" ".join, rows), b""])

    return b"".join(map(enlarge, boards.each()))


def jumpgame(boards: Boards) -> bytes:
    """Files of one case each, joined end to end."""
    return b"1\n" + boards.text.replace(b"-1\n", b"0\n1\n")[:-2]


def hackerrank(boards: Boards) -> bytes:
    cases = [board.splitlines()[1:] for board in boards.each()]
    lines = (b"\n".join([b"15", *jumps[:15], b"15", *jumps[15:], b""]) for jumps in cases)
    return b"%d\n%b" % (len(cases), b"".join(lines))


def hackerrank_older(boards: Boards) -> bytes:
    cases = [board.replace(b" ", b",").splitlines()[1:] for board in boards.each()]
    lines = (b"15,15\n%b\n%b\n" % (b" ".join(jumps[:15]), b" ".join(jumps[15:])) for jumps in cases)
    return b"%d\n%b" % (len(cases), b"".join(lines))


def leetcode(boards: Boards) -> bytes:
    squares = [10 * row + (10 - column if row % 2 else column + 1) for row in range(9, -1, -1) for column in range(10)]
    cells = [b"%d" % square for square in squares]
    template = b"[%b]\n" % b",".join([b"[%b]" % b",".join([b"%b"] * 10)] * 10)

    def matrix(board: bytes) -> bytes:
        ends = board.split()[2:]
        jumps = dict(zip(ends[::2], ends[1::2], strict=True))
        return template % tuple([jumps.get(cell, b"-1") for cell in cells])

    return b"".join(map(matrix, boards.each()))


def notes(boards: Boards) -> bytes:
    return b"".join(b"%bans: %b\n\n" % pair for pair in boards.answered())


def records(boards: Boards) -> bytes:
    lines = (json.dumps({"input": board.decode(), "answer": answer.decode()}) for board, answer in boards.answered())
    return "\n".join([*lines, ""]).encode()


# By the end of the file's name, which follows the workload's.
LAYOUTS: dict[str, Callable[[Boards], bytes]] = {
    "crlf.txt": crlf,
    "utf16.txt": utf16,
    "spaced.txt": spaced,
    "indented.txt": indented,
    "tabs.txt": tabs,
    "large-cells.txt": large_cells,
    "jumpgame.txt": jumpgame,
    "hackerrank.txt": hackerrank,
    "hackerrank-older.txt": hackerrank_older,
    "leetcode.txt": leetcode,
    "notes.txt": notes,
    "records.jsonl": records,
}
