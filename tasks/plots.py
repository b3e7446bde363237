"""Line plots for artifacts: SVG inside the markdown, so that showing one fetches nothing."""

import base64
import itertools
import math
from collections.abc import Mapping
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

import polars as pl

from seedbed.tasks.markdown import Markdown, text

_WIDTH, _HEIGHT = 720, 320
_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 560, 20, 275
_LEGEND_LINE = 17
# Okabe and Ito's palette, which colour-blind readers can tell apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000")
_DASHES = ("none", "6 3", "2 2")


@dataclass(frozen=True)
class _Axis:
    ticks: list[float]
    start: int
    end: int

    def place(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)


def line_plot(
    rows: pl.DataFrame,
    x: str,
    y: str,
    *,
    by: str | None = None,
    marks: Mapping[str, float] | None = None,
) -> Markdown:
    """Column `y` against column `x`, with a line for each value of `by`.

    `marks` are labelled upright lines, as in {"cut-off": 48}. Rows without a finite x and y are
    left out, and with no rows left there is no image.
    """
    rows = rows.filter(pl.col(x).is_finite(), pl.col(y).is_finite())
    if rows.is_empty():
        return Markdown()
    marks = marks or {}
    lines = rows.partition_by(by, maintain_order=True) if by else [rows]
    across = _Axis(_ticks([*rows[x], *marks.values()]), _LEFT, _RIGHT)
    up = _Axis(_ticks([0, *rows[y]]), _BOTTOM, _TOP)

    height = max(_HEIGHT, _TOP + _LEGEND_LINE * (len(lines) + 1))
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", width=str(_WIDTH), height=str(height))
    svg.set("viewBox", f"0 0 {_WIDTH} {height}")
    svg.set("style", "background: white; font: 12px sans-serif")
    _draw_axes(svg, across, up, x, y)
    styles = itertools.cycle(itertools.product(_DASHES, _COLOURS))
    for number, (line, (dashes, colour)) in enumerate(zip(lines, styles, strict=False)):
        points = [(across.place(a), up.place(b)) for a, b in line.sort(x).select(x, y).iter_rows()]
        _line(svg, points, colour, dashes, width=2 if len(points) > 1 else 6)
        if by:
            level = _TOP + _LEGEND_LINE * number
            _line(svg, [(_RIGHT + 14, level), (_RIGHT + 34, level)], colour, dashes, width=2)
            _label(svg, str(line[by][0]), _RIGHT + 40, level + 4, "start")
    for label, value in marks.items():
        _line(svg, [(across.place(value), _TOP), (across.place(value), _BOTTOM)], "#444", "4 4")
        _label(svg, label, across.place(value), _TOP - 6)

    data = base64.b64encode(tostring(svg)).decode()
    return Markdown(f"![{text(f'{y} by {x}')}](data:image/svg+xml;base64,{data})")


def _ticks(values: list[float]) -> list[float]:
    """About five round numbers that span the values."""
    low, high = min(values), max(values)
    rough = (high - low or 1) / 5
    power = 10 ** math.floor(math.log10(rough))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
    first = math.floor(low / step)
    return [n * step for n in range(first, max(math.ceil(high / step), first + 1) + 1)]


def _draw_axes(svg: Element, across: _Axis, up: _Axis, x: str, y: str) -> None:
    for tick in up.ticks:
        _line(svg, [(_LEFT, up.place(tick)), (_RIGHT, up.place(tick))], "#ddd")
        _label(svg, f"{tick:g}", _LEFT - 6, up.place(tick) + 4, "end")
    for tick in across.ticks:
        _label(svg, f"{tick:g}", across.place(tick), _BOTTOM + 16)
    _label(svg, x, (_LEFT + _RIGHT) / 2, _BOTTOM + 36)
    _label(svg, y, -(_TOP + _BOTTOM) / 2, 16).set("transform", "rotate(-90)")


def _line(
    svg: Element,
    points: list[tuple[float, float]],
    colour: str,
    dashes: str = "none",
    width: int = 1,
) -> None:
    # The first point is given twice, so that a line of one point shows as a dot.
    path = " ".join(f"{a},{b}" for a, b in (points[0], *points))
    style = f"stroke-width: {width}; stroke-dasharray: {dashes}; stroke-linecap: round"
    SubElement(svg, "polyline", points=path, fill="none", stroke=colour, style=style)


def _label(svg: Element, words: str, x: float, y: float, anchor: str = "middle") -> Element:
    label = SubElement(svg, "text", {"x": str(x), "y": str(y), "text-anchor": anchor})
    label.text = "".join(c if c.isprintable() else " " for c in words)  # XML bars the others.
    return label
