"""Lines and bars along a time axis, as cells."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cutline.statistics.shares import Interval
from cutline_tui.drawing.grid import EMPTY, Grid
from cutline_tui.drawing.lines import Span
from cutline_tui.drawing.tables import MARKS
from cutline_tui.terminal.look import PlotStyle

UNLABELLED: Span = ("░", "review")

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_ROUND_TOPS = (1, 2, 3, 4, 5, 6, 8, 10)
_NEAR_A_ROW = 0.25
_VISIBLE_CAP = 0.25
"""The part of a cell from which unlabelled rows take the top one of a bar."""
_WIDEST_BAR = 7
_ROOMY = 3
"""The cells across for each point, and the rows, beyond which every point gets a dot."""


class Axis(NamedTuple):
    """Equal places across a width."""

    places: int
    width: int

    @property
    def cells_each(self) -> int:
        return self.width // self.places

    def column(self, place: int) -> int:
        return int((place + 0.5) * self.width / self.places)

    def bar(self, place: int) -> range:
        """Narrow bars touch, since a blank between them would read as an empty period."""
        if self.cells_each < _ROOMY:
            return range(place * self.width // self.places, (place + 1) * self.width // self.places)
        reach = min(self.cells_each - 2, _WIDEST_BAR) // 2
        return range(self.column(place) - reach, self.column(place) + reach + 1)


class Reading(NamedTuple):
    """One point of a lane."""

    place: int
    value: float | None
    interval: Interval | None
    difference: int = 0
    unlabelled: float = 0
    """How much of a bar is rows with no label."""


def round_top(readings: Sequence[Reading]) -> float:
    """A round end for the scale, so that it mostly holds still while the threshold moves."""
    values = [each.interval[1] if each.interval else each.value or 0 for each in readings]
    highest = max(values) or 1
    unit = 10.0 ** math.floor(math.log10(highest))
    return unit * next((digit for digit in _ROUND_TOPS if digit * unit >= highest), _ROUND_TOPS[-1])


def line(readings: Sequence[Reading], axis: Axis, top: float, height: int, style: PlotStyle) -> Grid:
    """A rate with its intervals. The line breaks wherever a place has no value."""
    grid = Grid(axis.width, height)
    known = [each for each in readings if each.value is not None]
    columns = [axis.column(each.place) for each in known]
    heights = [(each.value or 0) / top for each in known]
    # Drawing once and rubbing out the gaps costs the same however many there are.
    grid.draw_line(np.array(columns) / max(axis.width - 1, 1), np.array(heights, float), "positive", style)
    _rub_out_gaps(grid, axis, known)

    places = {each.place for each in known}
    is_roomy = axis.cells_each >= _ROOMY and height > _ROOMY
    for reading, column, up in zip(known, columns, heights, strict=True):
        if reading.interval:
            # Only through the rows whose middles it reaches, or a narrow one would look wide.
            low, high = ((1 - min(end / top, 1)) * (height - 1) for end in reading.interval)
            _whisker(grid, column, range(math.ceil(high - _NEAR_A_ROW), math.floor(low + _NEAR_A_ROW) + 1))
        row, _ = grid.cell_at(0, up)
        if reading.difference:
            grid.rows[row][column] = (MARKS[reading.difference], "warning" if reading.difference < 0 else "positive")
        elif is_roomy or not places & {reading.place - 1, reading.place + 1}:
            grid.rows[row][column] = ("●", "positive")
    return grid


def _rub_out_gaps(grid: Grid, axis: Axis, known: Sequence[Reading]) -> None:
    for before, after in pairwise(known):
        if after.place > before.place + 1:
            for column in range(axis.column(before.place) + 1, axis.column(after.place)):
                for cells in grid.rows:
                    cells[column] = (EMPTY, "text")


def bars(readings: Sequence[Reading], axis: Axis, top: float, height: int) -> Grid:
    """Amounts, with the unlabelled part on top, and a whisker up to the end of the interval."""
    grid = Grid(axis.width, height)
    for reading in readings:
        middle = axis.column(reading.place)
        total, unlabelled = (amount / top * height for amount in (reading.value or 0, reading.unlabelled))
        for level in range(min(math.ceil(total), height)):
            for column in axis.bar(reading.place):
                grid.rows[height - 1 - level][column] = _bar_cell(level, total, unlabelled)
        if reading.interval:
            _whisker(grid, middle, range(max(height - round(reading.interval[1] / top * height), 0), height))
    return grid


def _bar_cell(level: int, total: float, unlabelled: float) -> Span:
    filled = min(total - level, 1)
    steps = len(_EIGHTHS) - 1
    is_mostly_unlabelled = total - unlabelled - level < filled / 2
    block = _EIGHTHS[max(round(filled * steps), 1)]
    if is_mostly_unlabelled or (total - level <= 1 and unlabelled >= _VISIBLE_CAP):
        return UNLABELLED if filled >= _VISIBLE_CAP else (block, UNLABELLED[1])
    return block, "positive"


def _whisker(grid: Grid, column: int, rows: range) -> None:
    for row in rows:
        if grid.rows[row][column][0] == EMPTY:
            grid.rows[row][column] = ("│", "frame")


def highlight(grid: Grid, column: int) -> None:
    """Mark the selected place all the way down, by shape as well as by colour."""
    for cells in grid.rows:
        text, role = cells[column]
        cells[column] = ("┊" if text == EMPTY else text, role if role == "warning" else "accent")
