"""Test sets as people keep them: one large file or many small ones, loose or in an archive."""

import shutil
from pathlib import Path

from report import figure
from setting import Bench
from timing import BenchError, Command, output_of, timed

WORKLOAD = "marbles-full"
SMALL_FILES = 5000

# The ending of each archive's name, the tools that it needs, how it is made of a folder, and how it is read.
ARCHIVES: dict[str, tuple[list[str], list[str], list[str]]] = {
    "tar": (["tar"], ["tar", "-cf"], ["tar", "-xOf"]),
    "tar.gz": (["tar", "gzip"], ["tar", "-I", "gzip -1", "-cf"], ["tar", "-xzOf"]),
    "tar.zst": (["tar", "zstd"], ["tar", "-I", "zstd", "-cf"], ["tar", "-I", "zstd", "-xOf"]),
    "zip": (["unzip"], [], ["unzip", "-p"]),
}
COMPRESSORS = {"gz": "gzip", "zst": "zstd"}


def containers(bench: Bench) -> None:
    """The CPU time of `check auto` on a set, against only unpacking it with the usual tool."""
    boards = bench.boards(WORKLOAD)
    pairs = boards.answered()
    small = [(board, answer + b"\n") for board, answer in pairs[:SMALL_FILES]]
    sets = {"one large file": [(boards.text, boards.answers)], f"{len(small):,} small files": small}
    bench.report.table("Container", "Holds", "Time", "Only reading it", "Ratio")
    for index, (contents, cases) in enumerate(sets.items()):
        # No name in the path may give the puzzle away. No judge's problem number has six digits.
        folder = bench.scratch / f"set{index}"
        folder.mkdir()
        for number, (text, answers) in enumerate(cases):
            (folder / f"case9{number:05}.in").write_bytes(text)
            (folder / f"case9{number:05}.out").write_bytes(answers)
        ways: dict[str, tuple[Path, Command]] = {
            "folder": (folder, ["find", folder, "-type", "f", "-exec", "wc", "-l", "{}", "+"])
        }
        for ending, (tools, pack, unpack) in ARCHIVES.items():
            archive = folder.with_suffix(f".{ending}")
            if all(map(shutil.which, tools)):
                if pack:
                    timed([*pack, archive, "-C", folder, "."])
                else:
                    shutil.make_archive(str(folder), ending, folder)
                ways[f"`.{ending}`"] = (archive, [*unpack, archive])
        for ending, tool in COMPRESSORS.items():
            if len(cases) == 1 and shutil.which(tool):
                packed = bench.scratch / f"boards.in.{ending}"
                packed.write_bytes(output_of([tool, "-1"], bench.workload(WORKLOAD)))
                (bench.scratch / "boards.out").write_bytes(boards.answers)
                ways[f"`.{ending}`"] = (packed, [tool, "-dc", packed])
        expected = len(pairs) if len(cases) == 1 else len(cases)
        for container, (path, read) in ways.items():
            check: Command = [bench.puzzle, "check", "auto", "-j", "1", path]
            if output_of(check).count(b"optimal\n") != expected:
                raise BenchError(f"{path.name} did not give {expected} verdicts")
            ours, floor = bench.race(check, read)
            times = (figure(ours.cpu, "ms"), figure(floor.cpu, "ms"), figure(ours.cpu / floor.cpu))
            bench.report.row(container, contents, *times, over_rival=ours.over_rival)
