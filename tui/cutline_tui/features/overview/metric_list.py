"""The metrics at the threshold, with whatever there is room to say beside them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from textual.geometry import Offset

from cutline.base.text import change, span
from cutline.metrics.metric import Metric
from cutline_tui.drawing.boxes import BORDERS, box
from cutline_tui.drawing.lines import Line, fit
from cutline_tui.drawing.tables import window
from cutline_tui.drawing.text import bar, left
from cutline_tui.features.overview import intervals
from cutline_tui.features.overview.selection import (
    listed_metrics,
    select,
    selected_index,
)
from cutline_tui.state.results import Need
from cutline_tui.state.view import View
from cutline_tui.widgets.panel import Space

_TWO_LISTS_FROM = 120
_WIDE_GAPS_FROM = 49
_THREE_PLACES_FROM = 57
_NARROWEST_VALUE = 6
_NARROWEST_GAUGE = 5
_POINTER_AND_MARGIN = 3
_CHANGE, _INTERVAL = "vs pin", "95% CI"
_KINDS_UP_TO_ONE = ("share", "index")


class _Layout(NamedTuple):
    """Which metrics are in view, and in how many lists side by side."""

    shown: range
    lists: int

    @property
    def depth(self) -> int:
        return math.ceil(len(self.shown) / self.lists)


class _Extra(NamedTuple):
    """A column that is left out if there is no room for it."""

    title: str
    texts: list[str]
    role: str = "text"


def draw(view: View, space: Space) -> list[Line]:
    """The metrics around the selected one."""
    layout = _layout(view, space)
    listed = listed_metrics(view)
    metrics = _in_view(view, layout)
    width = (space.width - BORDERS) // layout.lists
    rows, titles = _rows(view, metrics, listed[selected_index(view)], width)

    body = []
    for line in range(layout.depth):
        side_by_side = rows[line :: layout.depth]
        body.append(tuple(piece for row in side_by_side for piece in fit(row, width)))

    hidden = {"↑": layout.shown.start, "↓": len(listed) - layout.shown.stop}
    more = "  ".join(f"{arrow} {count} more" for arrow, count in hidden.items() if count)
    return box(body, space.width, space.height, "Metrics", " · ".join(titles), more)


def needs(view: View, space: Space) -> Iterator[Need[object]]:
    """The intervals of the metrics that are in view."""
    if wanted := intervals.need(view, _in_view(view, _layout(view, space))):
        yield wanted


def _in_view(view: View, layout: _Layout) -> list[Metric]:
    return listed_metrics(view)[layout.shown.start : layout.shown.stop]


def point_at(view: View, space: Space, cell: Offset) -> View:
    """Select the metric that was clicked."""
    layout = _layout(view, space)
    line = cell.y - 1
    which_list = cell.x * layout.lists // space.width
    index = which_list * layout.depth + line
    if 0 <= line < layout.depth and 0 <= index < len(layout.shown):
        return select(view, layout.shown[index])
    return view


def _layout(view: View, space: Space) -> _Layout:
    lines = max(space.height - BORDERS, 1)
    count = len(listed_metrics(view))
    lists = 2 if space.width >= _TWO_LISTS_FROM and count > lines else 1
    return _Layout(window(selected_index(view), count, lines * lists), lists)


def _rows(view: View, metrics: list[Metric], selected: Metric, width: int) -> tuple[list[Line], list[str]]:
    """A line for each metric, and the titles of the extra columns that fit."""
    values = [view.point.value(metric) for metric in metrics]
    texts = [metric.show(value) for metric, value in zip(metrics, values, strict=True)]
    label_width = max(len(metric.label) for metric in metrics)
    value_width = _value_width(view, metrics, texts)
    spare = width - _POINTER_AND_MARGIN - label_width - value_width

    extras = []
    gap = 2 if width >= _WIDE_GAPS_FROM else 1
    for extra in _extras(view, metrics, width):
        needed = max(len(extra.title), *map(len, extra.texts)) + gap
        if needed > spare:
            break  # An interval without its figure would seem to belong to another.
        padded = [text.rjust(needed) for text in extra.texts]
        extras.append(_Extra(extra.title, padded, extra.role))
        spare -= needed
    if len(extras) > 1 and extras[0].title == _CHANGE and extras[1].title == _INTERVAL:
        extras.reverse()  # The interval is that of the value, so it stands beside it.

    rows: list[Line] = []
    for index, metric in enumerate(metrics):
        label = left(metric.label, label_width)
        name = (f"▸ {label}", "accent") if metric is selected else (f"  {label}", "text")
        value = (texts[index].rjust(value_width), "strong")
        gauge = (_gauge(metric, values[index], spare), "positive")
        beside = [(extra.texts[index], extra.role) for extra in extras]
        rows.append((name, value, gauge, *beside))
    return rows, [extra.title for extra in extras]


def _value_width(view: View, metrics: list[Metric], texts: list[str]) -> int:
    # An amount gains and loses digits as the threshold moves, and must not make the columns jump on each key.
    largest = [metric.show(view.model.ranking.mass) for metric in metrics if metric.kind == "amount"]
    return max(_NARROWEST_VALUE, *map(len, texts + largest))


def _extras(view: View, metrics: list[Metric], width: int) -> Iterator[_Extra]:
    """The most wanted first."""
    point = view.point
    if pinned := view.pinned:
        changes = []
        for metric in metrics:
            now, before = point.value(metric), pinned.value(metric)
            changes.append(change(now, before, metric.show))
        yield _Extra(_CHANGE, changes)
    estimates = intervals.estimates(view, metrics)
    if estimates is None:
        return
    if estimates.title:
        values = estimates.values
        yield _Extra(estimates.title, [metric.show(values[metric.name]) if values else "…" for metric in metrics])
    if not (view.holdout or view.model).uncertainty.obstacle:
        places = 3 if width >= _THREE_PLACES_FROM else 2
        yield _Extra(_INTERVAL, [_span(metric, estimates.intervals, places) for metric in metrics], "muted")


def _span(metric: Metric, found: intervals.Intervals | None, places: int) -> str:
    """As wide as a rate's, even while it has not arrived, so that the columns hold still."""
    width = len(span((0, 1), places))
    if found is None:
        return "…".rjust(width)
    text = metric.show_span(found[metric.name], places)
    if len(text) > width:
        text = metric.show_span(found[metric.name], places - 1)
    return text.rjust(width)


def _gauge(metric: Metric, value: float | None, width: int) -> str:
    if width < _NARROWEST_GAUGE or metric.kind not in _KINDS_UP_TO_ONE:
        return " " * width
    return " " + bar(value, width - 1)
