"""Markdown tables, printed as they are measured, and their places in the manual."""

import re
from dataclasses import dataclass, field
from pathlib import Path


def figure(value: float, unit: str = "x") -> str:
    """About three digits, and the unit."""
    decimals = 0 if isinstance(value, int) or value >= 100 else 1 if value >= 10 else 2
    return f"{value:,.{decimals}f}{unit if unit in ('', 'x', '%') else f' {unit}'}"


@dataclass
class Report:
    """The output of one section."""

    # Whether rows may end with the speed-up over another binary. The manual never has that column.
    has_rival: bool
    lines: list[str] = field(default_factory=list)

    def table(self, *columns: str) -> None:
        self.note("")
        self.add(columns, "Speed-up over `--against`")
        self.add(("---", *["---:"] * (len(columns) - 1)), "---:")

    def row(self, *cells: str, over_rival: float | None = None) -> None:
        self.add(cells, "" if over_rival is None else figure(over_rival))

    def add(self, cells: tuple[str, ...], last: str) -> None:
        self.lines.append(f"| {' | '.join(cells)} |")
        print(self.lines[-1] + (f" {last} |" if self.has_rival else ""), flush=True)

    def note(self, text: str) -> None:
        self.lines.append(text)
        print(text, flush=True)

    def write_into(self, page: Path, section: str) -> None:
        """Replaces what stands between `<!-- bench: SECTION -->` and `<!-- end -->`."""
        start, end = f"<!-- bench: {section} -->\n", "<!-- end -->"
        body = "\n".join(self.lines).strip()
        text, count = re.subn(f"{start}.*?{end}", lambda _: f"{start}\n{body}\n\n{end}", page.read_text(), flags=re.S)
        if count != 1:
            raise ValueError(f"{page} needs one `{start.strip()}`, and `{end}` after it")
        page.write_text(text)
