"""One rate of each slice, with its interval, on a shared axis."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from cutline.base.text import rate, rate_span
from cutline.statistics.shares import Interval
from cutline_tui.drawing.boxes import BORDERS, ROOM_AROUND_LABELS, box
from cutline_tui.drawing.lines import Line, Span, merged, styled
from cutline_tui.drawing.tables import MARKS, pointer_and_role
from cutline_tui.drawing.text import cells, first_that_fits, left

LINES_AROUND = BORDERS + 1  # With the axis.

_POINTS = {0: "●", **MARKS}
_REFERENCE = "┊"
_LEGENDS = (f"├─┤ 95% interval · {_REFERENCE} all rows", f"─ 95% · {_REFERENCE} all rows")
_USUAL_ROLE = "positive"
"""Blanks and the reference have it too, since each change of style along a line costs bytes."""
_LONGEST_NAME = 20
_FIGURES_WIDTH = 24
_MARGIN = 2
_CELLS_A_TICK = 9
_STEPS_TO = {1: (10, 5, 2, 1), 2: (10, 4, 2, 1), 5: (10, 5, 1), 10: (10, 5, 2, 1)}
"""For each leading digit with which an axis may end, the numbers of steps that give round ticks."""


class Estimate(NamedTuple):
    """One line of the plot."""

    name: str
    value: float | None
    interval: Interval | None
    difference: int
    """1 if it is higher than in the other rows beyond noise, and -1 if lower."""
    small: bool
    selected: bool
    is_worse: bool = False
    """Whether that difference means more mistakes."""


class _Axis(NamedTuple):
    """From 0 to `top`."""

    top: float
    steps: int
    width: int

    def cell(self, value: float) -> int:
        return round(min(value / self.top, 1) * (self.width - 1))


def draw(titles: Sequence[str], estimates: Sequence[Estimate], width: int, height: int, labelled: bool) -> list[Line]:
    """The first estimate is that of all rows. Without labels, the lines are level with those of a table beside it."""
    name_width = min(max(cells(each.name) for each in estimates), _LONGEST_NAME)
    labels = [_label(each, name_width) if labelled else styled(" ") for each in estimates]
    indent = cells(labels[0][0][0])
    axis = _axis(estimates, max(width - BORDERS - indent - _MARGIN, 1))
    reference = estimates[0].value
    gap = styled(" " * indent) + merged(_track(axis, reference))

    room = height - LINES_AROUND
    lines_each = max(room // len(estimates), 1) if labelled else 1
    body = [styled(" " * indent + _ticks(axis), "muted")]
    if labelled:
        body += [gap] * ((room - lines_each * len(estimates)) // 2)
    for label, estimate in zip(labels, estimates, strict=True):
        body += [gap] * (lines_each // 2)
        body.append(label + _marks(estimate, axis, reference))
        body += [gap] * ((lines_each - 1) // 2)
    title, legend = (first_that_fits(each, width - ROOM_AROUND_LABELS) for each in (titles, _LEGENDS))
    return box(body + [gap] * room, width, height, title, foot=legend)


def _label(estimate: Estimate, name_width: int) -> Line:
    pointer, role = pointer_and_role(estimate.selected)
    figures = f"{rate(estimate.value)} {rate_span(estimate.interval, estimate.value)}"
    return styled(f"{pointer}{left(estimate.name, name_width)}  {left(figures, _FIGURES_WIDTH)}", role)


def _axis(estimates: Sequence[Estimate], width: int) -> _Axis:
    """It ends at a round number, so that it holds still while the marks move. A small slice's interval may run off."""
    values = [each.value or 0 for each in estimates]
    ends = [each.interval[1] for each in estimates if each.interval and (each.difference or not each.small)]
    highest = min(max(values + ends), 1) or 1
    unit = 10.0 ** math.floor(math.log10(highest))
    digit = next((digit for digit in _STEPS_TO if digit * unit >= highest), max(_STEPS_TO))
    steps = next((steps for steps in _STEPS_TO[digit] if steps * _CELLS_A_TICK <= width), 1)
    return _Axis(digit * unit, steps, width)


def _ticks(axis: _Axis) -> str:
    line = ""
    for step in range(axis.steps + 1):
        value = axis.top * step / axis.steps
        text = f"{value:g}"
        start = min(axis.cell(value) - len(text) // 2, axis.width - len(text))
        line = line.ljust(start) + text
    return line


def _track(axis: _Axis, reference: float | None) -> list[Span]:
    """A line's cells, before its marks."""
    track = [(" ", _USUAL_ROLE)] * axis.width
    if reference is not None:
        track[axis.cell(reference)] = (_REFERENCE, _USUAL_ROLE)
    return track


def _marks(estimate: Estimate, axis: _Axis, reference: float | None) -> Line:
    track = _track(axis, reference)
    role = "muted" if estimate.small else _USUAL_ROLE
    if estimate.difference:
        role = "warning" if estimate.is_worse else _USUAL_ROLE
    if estimate.interval:
        low, high = estimate.interval
        first, last = axis.cell(low), axis.cell(high)
        track[first:last] = [(text if text == _REFERENCE else "─", role) for text, _ in track[first:last]]
        track[first] = ("├", role)
        track[last] = ("→" if high > axis.top else "┤", role)
    if estimate.value is not None:
        track[axis.cell(estimate.value)] = (_POINTS[estimate.difference], role)
    return merged(track)
