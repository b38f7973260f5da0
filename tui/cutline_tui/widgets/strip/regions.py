"""The cursor, and the four regions into which it cuts the histograms. They are the matrix's cells."""

from cutline.base.text import amount
from cutline.metrics.counts import MEANINGS
from cutline.ranking.ranking import ByClass
from cutline_tui.drawing.lines import Line, Span, styled, width_of
from cutline_tui.drawing.palette import cell_colour, cell_heat
from cutline_tui.drawing.text import cells
from cutline_tui.state.view import View
from cutline_tui.widgets.strip.histograms import AXIS_LINE, Histograms

CURSOR: Span = ("┃", "accent")
_PIN: Span = ("◇", "strong")
UNFLAGGED_THEN_FLAGGED = ByClass(positive=("fn", "tp"), negative=("tn", "fp"))

Sides = tuple[str, ...]
"""One class's cells, from left to right."""


def draw(view: View, histograms: Histograms) -> list[Line]:
    """Both classes' bars, with the axis."""
    cursor = histograms.column_of(view.threshold)
    positive, negative = (sides[:: view.model.ranking.sign] for sides in UNFLAGGED_THEN_FLAGGED)
    above = _bars(view, histograms.bars.positive, positive, cursor)
    below = _bars(view, histograms.bars.negative, negative, cursor)
    if not histograms.is_picture:
        return assembled(histograms, above, styled(histograms.ticks, "muted"), below)
    blank: Span = (" " * histograms.margin, "strong")
    return [
        (blank, *_captions(view, positive, cursor, histograms.columns)),
        *assembled(histograms, above, axis(view, histograms, {cursor: CURSOR}, {}), below),
        (blank, *_captions(view, negative, cursor, histograms.columns)),
    ]


def assembled(histograms: Histograms, above: list[Line], ticks: Line, below: list[Line]) -> list[Line]:
    """The bars and the axis in their order, with the classes' names in the margin."""
    blank = " " * histograms.margin
    names = histograms.names
    if not histograms.is_picture:
        return [
            ((names.positive, "text"), *above[0]),
            ((names.negative, "text"), *below[0]),
            ((blank, "muted"), *ticks),
        ]
    margins = {len(above) - 1: names.positive, len(above) + 1: names.negative}
    return [((margins.get(row, blank), "strong"), *line) for row, line in enumerate([*above, ticks, *below])]


def _bars(view: View, lines: list[str], sides: Sides, cursor: int) -> list[Line]:
    def region(cell: str, blocks: str) -> Span:
        # A bar that the cursor runs through is drawn on both sides, though its rows may all be on one.
        is_empty = not getattr(view.point.counts, cell)
        return " " * len(blocks) if is_empty else blocks, cell_colour(cell)

    left, right = sides
    return [(region(left, line[:cursor]), CURSOR, region(right, line[cursor + 1 :])) for line in lines]


def _captions(view: View, sides: Sides, cursor: int, columns: int) -> Line:
    """One on each side of the cursor, which they follow as far as they fit."""
    left, right = (caption(view, cell) for cell in sides)
    start = min(cursor - cells(left[0]), columns - width_of((left, CURSOR, right)))
    is_at_the_cursor = start == cursor - cells(left[0]) and start >= 0
    return ((" " * max(start, 0), "text"), left, CURSOR if is_at_the_cursor else (" ", "text"), right)


def caption(view: View, cell: str) -> Span:
    counts = view.point.counts
    return f" {MEANINGS[cell]} {cell.upper()} {amount(getattr(counts, cell))} ", f"strong {cell_heat(counts, cell)}"


def axis(view: View, histograms: Histograms, cursors: dict[int, Span], under: dict[int, Span]) -> Line:
    """A mark gives way to a tick's label, which it would turn into another number."""
    pinned = view.pinned_on_this_score
    pin = {histograms.column_of(pinned.threshold): _PIN} if pinned else {}
    marks = under | pin | cursors
    spans: list[Span] = []
    drawn = 0
    for column, mark in sorted(marks.items()):
        if histograms.ticks[column] == AXIS_LINE:
            spans += [(histograms.ticks[drawn:column], "muted"), mark]
            drawn = column + 1
    return (*spans, (histograms.ticks[drawn:], "muted"))
