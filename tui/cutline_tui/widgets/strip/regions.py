"""The cursor, and the four regions into which it cuts the histograms. They are the matrix's cells."""

from cutline.base.text import amount
from cutline.metrics.counts import MEANINGS
from cutline.ranking.ranking import ByClass
from cutline_tui.drawing.lines import Line, Span, styled, width_of
from cutline_tui.drawing.palette import cell_colour, cell_heat
from cutline_tui.drawing.text import cells
from cutline_tui.state.view import View
from cutline_tui.widgets.strip.histograms import AXIS_LINE, Histograms

_CURSOR: Span = ("┃", "accent")
_PIN: Span = ("◇", "strong")
_UNFLAGGED_THEN_FLAGGED = ByClass(positive=("fn", "tp"), negative=("tn", "fp"))

Sides = tuple[str, ...]
"""One class's cells, from left to right."""


def draw(view: View, histograms: Histograms) -> list[Line]:
    """Both classes' bars, with the axis."""
    cursor = histograms.column_of(view.threshold)
    positive, negative = (sides[:: view.model.ranking.sign] for sides in _UNFLAGGED_THEN_FLAGGED)
    above = _bars(view, histograms.bars.positive, positive, cursor)
    below = _bars(view, histograms.bars.negative, negative, cursor)
    blank = " " * histograms.margin
    names = histograms.names

    if not histograms.is_picture:
        return [
            ((names.positive, "text"), *above[0]),
            ((names.negative, "text"), *below[0]),
            styled(blank + histograms.ticks, "muted"),
        ]
    lines = [
        _captions(view, positive, cursor, histograms.columns),
        *above,
        _axis(view, histograms, cursor),
        *below,
        _captions(view, negative, cursor, histograms.columns),
    ]
    axis_row = 1 + len(above)
    margins = {axis_row - 1: names.positive, axis_row + 1: names.negative}
    return [((margins.get(row, blank), "strong"), *line) for row, line in enumerate(lines)]


def _bars(view: View, lines: list[str], sides: Sides, cursor: int) -> list[Line]:
    def region(cell: str, blocks: str) -> Span:
        # A bar that the cursor runs through is drawn on both sides, though its rows may all be on one.
        is_empty = not getattr(view.point.counts, cell)
        return " " * len(blocks) if is_empty else blocks, cell_colour(cell)

    left, right = sides
    return [(region(left, line[:cursor]), _CURSOR, region(right, line[cursor + 1 :])) for line in lines]


def _captions(view: View, sides: Sides, cursor: int, columns: int) -> Line:
    """One on each side of the cursor, which they follow as far as they fit."""
    left, right = (_caption(view, cell) for cell in sides)
    start = min(cursor - cells(left[0]), columns - width_of((left, _CURSOR, right)))
    is_at_the_cursor = start == cursor - cells(left[0]) and start >= 0
    return ((" " * max(start, 0), "text"), left, _CURSOR if is_at_the_cursor else (" ", "text"), right)


def _caption(view: View, cell: str) -> Span:
    counts = view.point.counts
    return f" {MEANINGS[cell]} {cell.upper()} {amount(getattr(counts, cell))} ", f"strong {cell_heat(counts, cell)}"


def _axis(view: View, histograms: Histograms, cursor: int) -> Line:
    """A mark gives way to a tick's label, which it would turn into another number."""
    pinned = view.pinned_on_this_score
    marks = {histograms.column_of(pinned.threshold): _PIN} if pinned else {}
    marks[cursor] = _CURSOR
    spans: list[Span] = []
    drawn = 0
    for column, mark in sorted(marks.items()):
        if histograms.ticks[column] == AXIS_LINE:
            spans += [(histograms.ticks[drawn:column], "muted"), mark]
            drawn = column + 1
    return (*spans, (histograms.ticks[drawn:], "muted"))
