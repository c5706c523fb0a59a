"""The chart of speed-ups, as SVG."""

import math
from collections.abc import Mapping
from html import escape

WIDTH, LEFT, RIGHT, TOP, ROW = 760, 130, 30, 64, 28
DECADES = 3


def x_of(ratio: float) -> float:
    return LEFT + (WIDTH - LEFT - RIGHT) * min(math.log10(max(ratio, 1)), DECADES) / DECADES


def draw_chart(ratios: Mapping[str, tuple[float, float]]) -> str:
    """A bar for our speed-up on each workload, inside a pale one for that of `wc -l`."""
    bottom = TOP + ROW * len(ratios)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{bottom + 36}"'
        ' font-family="system-ui,sans-serif" font-size="13" fill="#0f172a">',
        '<rect width="100%" height="100%" rx="12" fill="#fff"/>',
        '<text x="20" y="28" font-size="16" font-weight="600">Speed-up over tuned contest C++, on one thread</text>',
        '<text x="20" y="48" fill="#475569">The pale bar is wc -l: the cost of reading the file.</text>',
    ]
    for decade in range(DECADES + 1):
        x = x_of(10**decade)
        parts.append(f'<path d="M{x:.0f} {TOP}V{bottom}" stroke="#cbd5e1"/>')
        parts.append(f'<text x="{x:.0f}" y="{bottom + 18}" text-anchor="middle" fill="#475569">{10**decade}x</text>')
    for index, (name, (ours, floor)) in enumerate(sorted(ratios.items(), key=lambda item: -item[1][0])):
        y = TOP + ROW * index
        parts.append(f'<text x="{LEFT - 10}" y="{y + 18}" text-anchor="end">{escape(name)}</text>')
        for ratio, colour in ((floor, "#dbe7fd"), (ours, "#2563eb")):
            parts.append(f'<rect x="{LEFT}" y="{y + 4}" width="{x_of(ratio) - LEFT:.1f}" height="20" fill="{colour}"/>')
        parts.append(f'<text x="{x_of(ours) + 6:.0f}" y="{y + 18}" font-weight="600">{ours:.1f}x</text>')
    return "\n".join([*parts, "</svg>\n"])
