"""Counts the slips whose line `puzzle stress` finds: measure.py PUZZLE_BINARY [STRESS_FLAG...]"""

import json
import os
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

HERE = Path(__file__).parent


def outcome(name: str, right: str, slip: str) -> str:
    source = (HERE / name).read_text(encoding="utf-8")
    line = source[: source.index(right)].count("\n") + 1
    judge = "leetcode-909" if name.startswith("leetcode") else name.split("-")[0]
    started = os.times()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_text(source.replace(right, slip), encoding="utf-8")
        command = [sys.argv[1], "stress", judge, str(path), "--seed", "1", "--json", "-d", folder, *sys.argv[2:]]
        report = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    lines = list(dict.fromkeys(suspect["line"] for suspect in report.get("suspects", [])))
    cpu = sum(os.times()[2:4]) - sum(started[2:4])
    print(f"{name}:{line} `{slip.strip()}`: {report['verdict']}, suspects {lines}, {cpu:.1f} s of CPU", flush=True)
    if report["verdict"] == "AC":
        return "not caught"
    if line in lines:
        return "first" if lines[0] == line else "second or third" if line in lines[:3] else "later"
    return "only wrong lines" if lines else "no suspect"


rows = (HERE / "slips.txt").read_text(encoding="utf-8").splitlines()
print(dict(Counter(outcome(*row.split(" | ")) for row in rows if not row.startswith("#"))))
