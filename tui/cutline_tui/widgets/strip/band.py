"""Two cursors, and the three regions into which they cut each class: allow, review and block."""

from collections.abc import Sequence
from typing import NamedTuple

from cutline.base.text import amount
from cutline.decision.band import ReviewBand
from cutline_tui.drawing.lines import Line, Span, styled
from cutline_tui.drawing.palette import cell_colour, cell_heat
from cutline_tui.drawing.text import cells
from cutline_tui.state.view import View
from cutline_tui.widgets.strip import regions
from cutline_tui.widgets.strip.histograms import Histograms

_MOVING, _RESTING = "┃", "╎"
_BAND_ON_THE_AXIS: Span = ("━", "review")


class _Region(NamedTuple):
    """One class's part of it."""

    size: float
    role: str
    caption: Span


class _Cursors(NamedTuple):
    left: int
    right: int
    marks: dict[int, Span]
    """By column. If they share one, it shows the cut that moves."""


def draw(view: View, band: ReviewBand, histograms: Histograms) -> list[Line]:
    """Both classes' bars, with the axis."""
    cursors = _cursors(view, band, histograms)
    positive, negative = (
        _regions(view, band, reviewed, *sides)[:: view.model.ranking.sign]
        for reviewed, sides in zip((band.positives, band.negatives), regions.UNFLAGGED_THEN_FLAGGED, strict=True)
    )
    above = [_bars(line, positive, cursors) for line in histograms.bars.positive]
    below = [_bars(line, negative, cursors) for line in histograms.bars.negative]
    if not histograms.is_picture:
        return regions.assembled(histograms, above, styled(histograms.ticks, "muted"), below)
    between = dict.fromkeys(range(cursors.left, cursors.right), _BAND_ON_THE_AXIS)
    axis = regions.axis(view, histograms, cursors.marks, between)
    return [
        _captions(positive, cursors, histograms),
        *regions.assembled(histograms, above, axis, below),
        _captions(negative, cursors, histograms),
    ]


def _cursors(view: View, band: ReviewBand, histograms: Histograms) -> _Cursors:
    cuts = [(histograms.column_of(band.loose.threshold), "review"), (histograms.column_of(view.threshold), "accent")]
    (moving, moving_role), (resting, resting_role) = cuts if view.moves_review else cuts[::-1]
    marks = {resting: (_RESTING, resting_role), moving: (_MOVING, moving_role)}
    return _Cursors(min(marks), max(marks), marks)


def _regions(view: View, band: ReviewBand, reviewed: float, unflagged: str, flagged: str) -> list[_Region]:
    """Only the blocked rows are a whole cell of the matrix, so only they carry a cell's name."""
    allowed = getattr(band.loose.counts, unflagged)
    allow = (f" allow {amount(allowed)} ", f"strong {cell_heat(band.loose.counts, unflagged)}")
    cell, heat = regions.caption(view, flagged)
    return [
        _Region(allowed, cell_colour(unflagged), allow),
        _Region(reviewed, "review band", (f" review {amount(reviewed)} ", "review band strong")),
        _Region(getattr(view.point.counts, flagged), cell_colour(flagged), (f" block ·{cell}", heat)),
    ]


def _bars(line: str, parts: Sequence[_Region], cursors: _Cursors) -> Line:
    left, right, marks = cursors
    pieces = (line[:left], line[left + 1 : right], line[right + 1 :])
    first, middle, last = (
        (blocks if part.size else " " * len(blocks), part.role) for blocks, part in zip(pieces, parts, strict=True)
    )
    if left == right:
        return first, marks[left], last
    return first, marks[left], middle, marks[right], last


def _captions(parts: Sequence[_Region], cursors: _Cursors, histograms: Histograms) -> Line:
    """The band's caption spans it, and the others stand beside that. They move aside only to stay on the screen."""
    first, (text, role), last = (part.caption for part in parts)
    margin, width = histograms.margin, histograms.margin + histograms.columns
    left, right = margin + cursors.left, margin + cursors.right
    overhang = max(cells(text) - (right - left - 1), 0)
    start = max(left - overhang // 2, cells(first[0]))
    stop = min(max(right, start + cells(text) + 1), width - cells(last[0]) - 1)
    start = max(min(start, stop - cells(text) - 1), cells(first[0]))

    def edge(column: int) -> Span:
        return cursors.marks.get(column - margin, (" ", "text"))

    indent = (" " * (start - cells(first[0])), "text")
    return indent, first, edge(start), (text.center(stop - start - 1), role), edge(stop), last
