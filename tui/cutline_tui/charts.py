"""Charts as lines. Curves are drawn once, and markers are laid over them on each key."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np

from cutline.ranking.sorting import Array
from cutline_tui.lines import Line, Span, border, box, message
from cutline_tui.look import PlotStyle
from cutline_tui.plotting import rasterise


@dataclass(frozen=True)
class Axis:
    ticks: tuple[tuple[float, str], ...]
    """Positions from 0 to 1 with their labels, the most important first."""
    position: Callable[[Any], Any]
    title: str = ""

    @classmethod
    def unit(cls, title: str = "") -> "Axis":
        return cls(((0, "0"), (1, "1"), (0.5, ".5"), (0.25, ".25"), (0.75, ".75")), lambda values: values, title)

    @classmethod
    def linear(cls, low: float, high: float, title: str = "") -> "Axis":
        """Widened to round numbers."""
        size = (high - low) or 1
        step = next(s for k in (1, 2, 5, 10) if size / (s := k * 10.0 ** math.floor(math.log10(size / 4))) <= 5)
        first = math.floor(low / step)
        count = max(math.ceil(high / step - 1e-9) - first, 1)
        order = sorted(range(count + 1), key=lambda k: (k not in (0, count), (first + k) % 2))
        ticks = tuple((k / count, short_number((first + k) * step)) for k in order)
        return cls(ticks, lambda values: (values / step - first) / count, title)

    @classmethod
    def logarithmic(cls, decades: int, title: str) -> "Axis":
        """Shares up to 1. Zero sits at the low end."""
        order = sorted(range(decades + 1), key=lambda k: (k not in (0, decades), k % 2))
        ticks = tuple((1 - k / decades, f"{10.0 ** (2 - k):.{max(k - 2, 0)}f}%".removeprefix("0")) for k in order)
        return cls(ticks, lambda values: 1 + np.log10(np.maximum(values, 10.0**-decades)) / decades, title)


def short_number(value: float) -> str:
    size, suffix = next(
        ((size, s) for size, s in ((1e9, "G"), (1e6, "M"), (1e3, "k")) if size <= abs(value) < 1e12), (1, "")
    )
    return f"{value / size:z.3g}{suffix}".replace("0.", ".", abs(value) < 1 and "e" not in f"{value:.3g}")


@dataclass(frozen=True)
class Series:
    xs: Array
    ys: Array
    role: str
    letter: str = ""
    """Stamped along the line, so that it can be told from others without colour."""
    dotted: bool = False


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    series: tuple[Series, ...]
    empty: str = ""
    """Why there is nothing to draw."""


@dataclass(frozen=True)
class Marker:
    x: float | None
    y: float | None
    glyph: str = "●"
    role: str = "accent"


def tick_row(ticks: Sequence[tuple[float, str]], width: int, fill: str, title: str = "") -> str:
    """Labels at their positions, as many as fit, and the title in the last gap that holds it."""
    row = fill * width
    for index, (position, label) in enumerate(ticks):
        start = min(max(round(position * (width - 1)) - len(label) // 2, 0), width - len(label))
        margin = 1 if index < 2 else 3 if index < 3 else 7
        if start >= 0 and not row[max(start - margin, 0) : start + len(label) + margin].strip(fill):
            row = row[:start] + label + row[start + len(label) :]
        if title and index == min(len(ticks) - 1, 2 if width < 90 else 4):
            row = f"{fill} {title} {fill}".join(row.rsplit(fill * (len(title) + 4), 1))
    return row


class Canvas:
    """A chart at one size."""

    def __init__(self, chart: Chart, width: int, height: int, style: PlotStyle) -> None:
        self.chart, self._outer = chart, (width, height)
        self.rows = height - 2
        labels: dict[int, str] = {}
        for index, (position, label) in enumerate(chart.y.ticks):
            row = round((1 - position) * (self.rows - 1))
            if all(abs(row - taken) > (1 if index < 3 else 3) for taken in labels):
                labels[row] = label
        self.gutter = max(2, *map(len, labels.values())) + 1
        self.columns = width - self.gutter - 1
        self.drawable = self.columns > 3 and self.rows > 1 and not chart.empty
        if not self.drawable:
            return
        self._edges: list[Line] = [
            ((labels.get(row, "").rjust(self.gutter - 1), "muted"), ("┤" if row in labels else "│", "frame"))
            for row in range(self.rows)
        ]
        self._grid: list[list[Span]] = [[(" ", "text")] * self.columns for _ in range(self.rows)]
        placed = [(each, chart.x.position(each.xs), chart.y.position(each.ys)) for each in chart.series]
        for series, xs, ys in placed:
            self._trace(series, xs, ys, style)
        for index, (series, xs, ys) in enumerate(each for each in placed if each[0].letter):
            self._stamp(series, xs, ys, index)
        self._lines = [self._line(row, self._grid[row]) for row in range(self.rows)]
        ticks = tick_row(chart.x.ticks, self.columns, "─", chart.x.title)
        pieces = (("".join(run), "frame" if rule else "muted") for rule, run in groupby(ticks, "─".__eq__))
        self._foot: Line = (("╰".rjust(self.gutter), "frame"), *pieces, ("╯", "frame"))

    def _trace(self, series: Series, xs: Array, ys: Array, style: PlotStyle) -> None:
        if series.dotted:
            order, across = xs.argsort(), np.linspace(0, 1, self.columns)
            heights = np.interp(across, xs[order], ys[order], np.nan, np.nan)
            # On a slope, only dots that are near their cell's middle, or the line would look like stairs.
            rows = heights * (self.rows - 1)
            slope = np.nan_to_num(abs(np.gradient(rows)))
            kept = np.where(slope > 0.08, abs(rows - rows.round()) <= slope / 2, np.arange(self.columns) % 2 == 0)
            for x, y in zip(across[kept], heights[kept], strict=True):
                if 0 <= y <= 1:
                    self._put(x, y, ("·", series.role))
            return
        for row, text in zip(self._grid, rasterise(xs, ys, self.columns, self.rows, style), strict=False):
            for column, char in enumerate(text[: self.columns]):
                if char not in " \u2800":
                    row[column] = (char, series.role)

    def _stamp(self, series: Series, xs: Array, ys: Array, index: int) -> None:
        inside = (xs >= 0) & (xs <= 1) & (ys >= 0) & (ys <= 1)
        if inside.any():
            xs, ys = xs[inside], ys[inside]
            along = np.hypot(np.diff(xs, prepend=xs[0]), np.diff(ys, prepend=ys[0])).cumsum()
            for at in (np.arange(3) + 0.3 + 0.13 * index) / 3 * along[-1]:
                self._put(np.interp(at, along, xs), np.interp(at, along, ys), (series.letter, f"{series.role} strong"))

    def _cell(self, x: float, y: float) -> tuple[int, int]:
        column, up = (int(min(max(at, 0), 1) * (size - 1) + 0.5) for at, size in ((x, self.columns), (y, self.rows)))
        return self.rows - 1 - up, column

    def _put(self, x: Any, y: Any, span: Span) -> None:
        row, column = self._cell(x, y)
        self._grid[row][column] = span

    def _line(self, row: int, spans: list[Span]) -> Line:
        runs = (("".join(char for char, _ in run), role) for role, run in groupby(spans, lambda span: span[1]))
        return (*self._edges[row], *runs, ("│", "frame"))

    def lines(
        self, title: Line, markers: Sequence[Marker] = (), cursor: float | None = None, note: str = ""
    ) -> list[Line]:
        width, height = self._outer
        if not self.drawable:
            return box(message(self.chart.empty, width - 2, height - 2), width, height, "".join(t for t, _ in title))
        touched: dict[int, list[Span]] = {}
        if cursor is not None:
            column = self._cell(self.chart.x.position(cursor), 0)[1]
            for row in range(self.rows - 1, -1, -2):
                if self._grid[row][column][0] in " ·":
                    touched.setdefault(row, self._grid[row].copy())[column] = ("┊", "accent")
        for marker in markers:
            if marker.x is not None and marker.y is not None:
                row, column = self._cell(self.chart.x.position(marker.x), self.chart.y.position(marker.y))
                touched.setdefault(row, self._grid[row].copy())[column] = (marker.glyph, marker.role)
        body = [self._line(row, touched[row]) if row in touched else line for row, line in enumerate(self._lines)]
        head = border("╭╮", title, ((note, "muted"),) if note else (), self.columns + 2)
        return [((" " * (self.gutter - 1), "text"), *head), *body, self._foot]

    def nearest(self, xs: Array, ys: Array | None, column: int, row: int) -> int:
        """Which of these points is nearest to a cell of the widget."""
        distance = (self.chart.x.position(xs) * (self.columns - 1) + self.gutter - column) ** 2
        if ys is not None:
            distance = distance + (2 * ((1 - self.chart.y.position(ys)) * (self.rows - 1) + 1 - row)) ** 2
        return int(np.nan_to_num(distance, nan=np.inf).argmin())
