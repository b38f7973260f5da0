"""Each class's bars along the score. They do not move with the threshold, so they are drawn once."""

import math
from typing import NamedTuple

import numpy as np

from cutline.base.text import class_in_words
from cutline.evaluation import Evaluation
from cutline.ranking.ranking import ByClass
from cutline.ranking.sorting import Array
from cutline.report.figure import Axis
from cutline.report.figures.histogram import masses_between
from cutline.report.figures.score_axis import score_at, score_axis, spaced_by_rank
from cutline_tui.drawing.memo import remembered
from cutline_tui.drawing.rulers import Ruler, ruler_for, tick_row
from cutline_tui.drawing.text import cells, left

LINES_AROUND_BARS = 3
"""In the picture: the axis between the classes, and the names of the regions above and below."""
AXIS_LINE = "─"

# A character for each eighth of a row that is filled. Fonts have few blocks that hang from the top.
_RISING = " ▁▂▃▄▅▆▇█"
_HANGING = " ▔▔▀▀▀███"
_EIGHTHS = 8
_LONGEST_CLASS = 12
_BARS_FOR_EACH_ROOT_OF_ROWS = 3
_WIDEST_BAR = 4


class Histograms(NamedTuple):
    axis: Axis
    ruler: Ruler
    columns: int
    names: ByClass[str]
    """Padded to the width of the margin."""
    bars: ByClass[list[str]]
    """Lines, from the top down."""
    ticks: str
    is_picture: bool
    """The negatives hang below the axis, and the regions have names."""

    @property
    def margin(self) -> int:
        return cells(self.names.positive)

    def column_of(self, score: float) -> int:
        return round(float(self.ruler.position(score)) * (self.columns - 1))


@remembered
def histograms_of(model: Evaluation, width: int, height: int) -> Histograms:
    """One line for each class or, if `height` has room for more, the picture."""
    room = min(_LONGEST_CLASS, width // 4)
    names = [class_in_words(name, model.label, room) for name in (model.positive, model.negative)]
    name_width = min(max(map(cells, names)), room)
    columns = max(width - name_width - 3, 2)
    rows = (height - LINES_AROUND_BARS) // 2
    is_picture = rows > 1
    axis = score_axis(model)
    ruler = ruler_for(axis)

    positive, negative = _masses(model, axis, columns)
    if is_picture:
        above = _lines(_pooled(positive, model.positives), rows, _RISING)[::-1]
        below = _lines(_pooled(negative, model.rows - model.positives), rows, _HANGING)
    else:
        # The last eighth stays empty, which keeps the two lines apart.
        above, below = (_lines(masses, 1, _RISING[:-1]) for masses in (positive, negative))
    scale = "spaced by rank" if spaced_by_rank(axis) else ""
    return Histograms(
        axis=axis,
        ruler=ruler,
        columns=columns,
        names=ByClass(*(f" {left(name, name_width)} " for name in names)),
        bars=ByClass(above, below),
        ticks=tick_row(ruler.ticks, columns, AXIS_LINE if is_picture else " ", scale),
        is_picture=is_picture,
    )


def _masses(model: Evaluation, axis: Axis, columns: int) -> list[Array]:
    """For each class, how much of it falls in each column."""
    between_columns = (np.arange(1, columns) - 0.5) / (columns - 1)
    return list(masses_between(model, score_at(axis, between_columns)))


def _pooled(masses: Array, rows: int) -> Array:
    """With a bar in every column, a few hundred rows would show their noise and not their shape."""
    most_bars = _BARS_FOR_EACH_ROOT_OF_ROWS * math.sqrt(max(rows, 1))
    bar_width = min(math.ceil(len(masses) / most_bars), _WIDEST_BAR)
    # Any columns left over join the last bar.
    bars = np.minimum(np.arange(len(masses)) // bar_width, max(len(masses) // bar_width - 1, 0))
    pooled: Array = (np.bincount(bars, masses) / np.bincount(bars))[bars]
    return pooled


def _lines(masses: Array, rows: int, blocks: str) -> list[str]:
    """From the axis outwards. Each class is to its own scale, with square-root heights so that thin tails show."""
    heights = np.sqrt(masses / (masses.max() or 1))
    fullest = len(blocks) - 1
    eighths = np.ceil(heights * (_EIGHTHS * (rows - 1) + fullest)).astype(int)
    lines = []
    for row in range(rows):
        in_this_row = (eighths - _EIGHTHS * row).clip(0, fullest)
        lines.append("".join([blocks[level] for level in in_this_row]))
    return lines
