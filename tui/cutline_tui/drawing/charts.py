"""A `Figure` as lines. Its curves are drawn once, and markers are laid over them on each key."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from cutline.ranking.sorting import Array
from cutline.report.figure import Figure, Mark, Marker
from cutline_tui.drawing.boxes import BORDERS, ROOM_AROUND_LABELS, box, top_border
from cutline_tui.drawing.grid import EMPTY, Grid
from cutline_tui.drawing.lines import Line, Span, merged, message, plain, width_of
from cutline_tui.drawing.rulers import Tick, ruler_for, tick_row
from cutline_tui.drawing.text import cells, centre
from cutline_tui.terminal.look import PlotStyle

_NARROWEST_LABELS = 2
_NAME_WIDTH = 2  # A letter, and a gap before the ticks.
_INDENTED_FROM = 50  # So that the name stands clear of the chart on its left.
_FEWEST_COLUMNS = 4
_FEWEST_ROWS = 2
_MAJOR_TICKS = 3
_MAJOR_CLEARANCE = 1
_MINOR_CLEARANCE = 3
_CELL_ASPECT = 2  # A cell is about twice as tall as it is wide.
_REFERENCE = "muted"
_CURSOR: Span = ("┊", "accent")


def colour_role(colour: int) -> str:
    """The palette's role for one of a figure's numbered colours."""
    return f"model{colour}"


class Chart:
    """A figure at one size. Nothing in it changes once it is made."""

    def __init__(self, figure: Figure, width: int, height: int, style: PlotStyle) -> None:
        self._figure = figure
        self._width = width
        self._height = height
        self._across = ruler_for(figure.x)
        self._up = ruler_for(figure.y)

        rows = height - BORDERS
        self._labels = _row_labels(self._up.ticks, rows)
        tick_width = max(_NARROWEST_LABELS, *map(len, self._labels.values()))
        self._margin = _margin(figure.y.title, self._labels, tick_width, height)
        if width >= _INDENTED_FROM:
            self._margin = [f" {text}" for text in self._margin]
        self._label_width = cells(self._margin[0]) if self._margin else 0
        columns = width - self._label_width - BORDERS
        self._grid = Grid(columns, rows)
        self.drawable = columns >= _FEWEST_COLUMNS and rows >= _FEWEST_ROWS and not figure.why_empty
        if self.drawable:
            self._draw_series(style)
            self._body = [self._framed(row, spans) for row, spans in enumerate(self._grid.rows)]
            self._foot = self._x_axis()

    def lines(
        self,
        title: Line,
        markers: Sequence[Marker] = (),
        cursor: float | None = None,
        corner: str = "",
        band: Sequence[Marker] = (),
    ) -> list[Line]:
        """The chart in its frame. `cursor` is an x value to rule a line at, and later markers cover earlier ones.

        Between the two ends of `band`, a lone curve takes the colour of review.
        """
        if not self.drawable:
            why = message(
                self._figure.why_empty,
                self._width - BORDERS,
                self._height - BORDERS,
            )
            return box(why, self._width, self._height, plain(title))

        marked_rows: dict[int, list[Span]] = {}
        overlay = self._band_cells(band) | self._cursor_cells(cursor) | self._marker_cells(markers)
        for (row, column), span in overlay.items():
            if row not in marked_rows:
                marked_rows[row] = self._grid.rows[row].copy()
            marked_rows[row][column] = span
        body = self._body.copy()
        for row, spans in marked_rows.items():
            body[row] = self._framed(row, spans)

        head = top_border(title, corner, self._grid.width + BORDERS)
        return [((self._margin[0], "muted"), *head), *body, self._foot]

    def room_beside(self, title: Line) -> int:
        """The cells that are left for the corner's text."""
        return self._grid.width + BORDERS - ROOM_AROUND_LABELS - width_of(title)

    def nearest(self, xs: Array, ys: Array | None, column: int, row: int) -> int:
        """Which of these points is nearest to a cell, counted from the chart's corner. Without `ys`, only across."""
        first_column = self._label_width + 1
        columns = first_column + self._across.position(xs) * (self._grid.width - 1)
        distances = (columns - column) ** 2
        if ys is not None:
            rows = (1 - self._up.position(ys)) * (self._grid.height - 1) + 1
            distances = distances + (_CELL_ASPECT * (rows - row)) ** 2
        return int(np.argmin(np.nan_to_num(distances, nan=np.inf)))

    def _draw_series(self, style: PlotStyle) -> None:
        lettered = []
        for series in self._figure.series:
            xs = np.asarray(self._across.position(series.xs))
            ys = np.asarray(self._up.position(series.ys))
            if series.colour is None:
                self._grid.draw_dots(xs, ys, _REFERENCE, style)
                continue
            role = colour_role(series.colour)
            self._grid.draw_line(xs, ys, role, style)
            if series.letter:
                lettered.append((xs, ys, (series.letter, f"{role} strong")))
        # Letters go on last, so that no line hides them.
        for turn, (xs, ys, letter) in enumerate(lettered):
            self._grid.stamp(xs, ys, letter, turn)

    def _cursor_cells(self, cursor: float | None) -> dict[tuple[int, int], Span]:
        """Every other cell of a column, which halves what a key must send, and none that holds a curve."""
        if cursor is None:
            return {}
        bottom, column = self._grid.cell_at(float(self._across.position(cursor)), 0)
        found = {}
        for row in range(bottom, -1, -2):
            character, role = self._grid.rows[row][column]
            if character == EMPTY or role == _REFERENCE:
                found[row, column] = _CURSOR
        return found

    def _band_cells(self, ends: Sequence[Marker]) -> dict[tuple[int, int], Span]:
        """A curve never turns back along x, so only in the ends' own columns can it be outside the band."""
        places = list(self._marker_cells(ends))
        if len(places) < len(ends) or not places:
            return {}
        (top, bottom), (first, last) = map(sorted, zip(*places, strict=True))
        found = {}
        for row, spans in enumerate(self._grid.rows):
            inset = 0 if top <= row <= bottom else 1
            for column in range(first + inset, last + 1 - inset):
                character, role = spans[column]
                if character != EMPTY and role != _REFERENCE:
                    found[row, column] = (character, "review")
        return found

    def _marker_cells(self, markers: Sequence[Marker]) -> dict[tuple[int, int], Span]:
        found = {}
        for marker in markers:
            if marker.x is not None and marker.y is not None:
                across = float(self._across.position(marker.x))
                up = float(self._up.position(marker.y))
                found[self._grid.cell_at(across, up)] = _glyph(marker)
        return found

    def _framed(self, row: int, spans: list[Span]) -> Line:
        edge = "┤" if row in self._labels else "│"
        return ((self._margin[1 + row], "muted"), (edge, "frame"), *merged(spans), ("│", "frame"))

    def _x_axis(self) -> Line:
        row = tick_row(self._across.ticks, self._grid.width, "─", self._figure.x.title)
        spans = [(self._margin[-1], "muted"), ("╰", "frame")]
        for is_rule, run in groupby(row, lambda character: character == "─"):
            spans.append(("".join(run), "frame" if is_rule else "muted"))
        return (*spans, ("╯", "frame"))


def _row_labels(ticks: Sequence[Tick], rows: int) -> dict[int, str]:
    """The labels of the y axis by row: as many as fit without crowding."""
    labels: dict[int, str] = {}
    for rank, tick in enumerate(ticks):
        row = round((1 - tick.position) * (rows - 1))
        clearance = _MAJOR_CLEARANCE if rank < _MAJOR_TICKS else _MINOR_CLEARANCE
        if all(abs(row - taken) > clearance for taken in labels):
            labels[row] = tick.label
    return labels


def _margin(name: str, labels: dict[int, str], width: int, height: int) -> list[str]:
    """For every line, borders included: the y axis's name, running downwards so that it takes no row, and its ticks."""
    letters = centre(name, height)
    return [letter.ljust(_NAME_WIDTH) + labels.get(line - 1, "").rjust(width) for line, letter in enumerate(letters)]


def _glyph(marker: Marker) -> Span:
    match marker.mark:
        case Mark.CURRENT:
            return "●", "accent"
        case Mark.REVIEW:
            return "◆", "review strong"
        case Mark.PINNED:
            return "◇", "strong"
        case Mark.OTHER_MODEL:
            return "○", f"{colour_role(marker.colour)} strong"
        case Mark.OBSERVED:
            return "○", colour_role(marker.colour)
