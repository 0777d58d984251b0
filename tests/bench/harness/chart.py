"""The ratios against the peers, as a bar chart in SVG."""

from html import escape
from math import ceil, log10

from .reading import QUERIES
from .report import Report, show

LEFT, WIDTH, BAR, GAP, TOP = 150, 480, 11, 9, 64
COLOURS = "#1c71d8", "#e66100", "#26a269"


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def bar(x: float, y: float, width: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{BAR - 1}" fill="{colour}"/>'


def draw(report: Report, events: int) -> str:
    """A bar for each query shape and each pair of an interface and a peer, on a log scale."""
    figures = [figure for figure in report.figures
               if (figure.events, figure.table) == (events, f"{QUERIES}: times faster")]
    shapes = list(dict.fromkeys(figure.row for figure in figures))
    pairs = dict(zip(dict.fromkeys(figure.column for figure in figures), COLOURS))
    decades = ceil(log10(max([10, *(figure.value for figure in figures)])))
    step = len(pairs) * BAR + GAP
    bottom = TOP + len(shapes) * step

    def place(ratio: float) -> float:
        return LEFT + WIDTH * log10(ratio) / decades

    parts = [text(LEFT, 20, f"Times faster than the peer, on {events:,} events")]
    for number, (pair, colour) in enumerate(pairs.items()):
        parts += [bar(LEFT + 160 * number, 33, BAR, colour),
                  text(LEFT + 160 * number + 16, 42, pair)]
    for ratio in [2, *(10**decade for decade in range(decades + 1))]:
        parts += [f'<path d="M{place(ratio):.0f} {TOP - 6}V{bottom}" stroke="#ccc"/>',
                  text(place(ratio), bottom + 14, f"{ratio:,}x", "middle")]
    parts += [text(LEFT - 8, TOP + step * (number + 0.5), shape, "end")
              for number, shape in enumerate(shapes)]
    for figure in figures:
        y = TOP + shapes.index(figure.row) * step + list(pairs).index(figure.column) * BAR
        left, right = sorted([LEFT, place(figure.value)])
        parts += [bar(left, y, right - left, pairs[figure.column]),
                  text(right + 4, y + BAR - 2, show(figure.value, "x"))]

    size = f'width="{LEFT + WIDTH + 60}" height="{bottom + 26}"'
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="11">',
        f'<rect {size} fill="white"/>', *parts, "</svg>\n"])
