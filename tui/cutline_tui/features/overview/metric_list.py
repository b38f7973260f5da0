"""The metrics at the threshold, with whatever there is room to say beside them."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from textual.geometry import Offset

from cutline.base.text import amount, change, rate, rate_places, without_leading_zeros
from cutline.evaluation import Evaluation
from cutline.metrics.metric import Metric
from cutline.ranking.sorting import Array
from cutline.statistics.shares import Interval
from cutline_tui.drawing.boxes import BORDERS, box, top_border
from cutline_tui.drawing.lines import Line, fit
from cutline_tui.drawing.memo import remembered
from cutline_tui.drawing.tables import window
from cutline_tui.drawing.text import bar, first_that_fits, left
from cutline_tui.features.overview import intervals
from cutline_tui.features.overview.selection import (
    listed_metrics,
    select,
    selected_index,
)
from cutline_tui.state import against_pin
from cutline_tui.state.results import Need
from cutline_tui.state.view import View
from cutline_tui.widgets.panel import Space

_TWO_LISTS_FROM = 120
_WIDE_GAPS_FROM = 49
_LEADING_ZEROS_FROM = 57
_NARROWEST_INTERVAL = len(".753–.863")
_FEWEST_PLACES = 2
_TINY = 0.001
_NARROWEST_GAUGE = 5
_POINTER_AND_MARGINS = 4
_TITLE = "Metrics"
_BEFORE_THE_TITLE = 2  # Of the cells inside the frame.
_NARROWEST_CHANGE_INTERVAL = len("−.12…+.12")
_CHANGE, _INTERVAL = "vs pin", "95% CI"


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

    @property
    def width(self) -> int:
        return max(map(len, self.texts))


class _Heading(NamedTuple):
    start: int
    text: str


def draw(view: View, space: Space) -> list[Line]:
    """The metrics around the selected one."""
    layout = _layout(view, space)
    listed = listed_metrics(view)
    metrics = _in_view(view, layout)
    width = (space.width - BORDERS) // layout.lists
    rows, headings = _rows(view, metrics, listed[selected_index(view)], width)

    body = []
    for line in range(layout.depth):
        side_by_side = rows[line :: layout.depth]
        body.append(tuple(piece for row in side_by_side for piece in fit(row, width)))

    hidden = {"↑": layout.shown.start, "↓": len(listed) - layout.shown.stop}
    more = "  ".join(f"{arrow} {count} more" for arrow, count in hidden.items() if count)
    _, *framed = box(body, space.width, space.height, _TITLE, foot=more)
    over_each = [_Heading(which * width + start, text) for which in range(layout.lists) for start, text in headings]
    return [_top(over_each, space.width), *framed]


def _top(headings: list[_Heading], width: int) -> Line:
    """The top border, with each heading over its column."""
    spans = [(_TITLE, "strong")]
    end = _BEFORE_THE_TITLE + len(_TITLE)
    for start, text in headings:
        gap = max(start - end, 1)
        spans += [(("─" * (gap - 2)).center(gap), "frame"), (text, "muted")]
        end += gap + len(text)
    return top_border(tuple(spans), "", width)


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


def _rows(view: View, metrics: list[Metric], selected: Metric, width: int) -> tuple[list[Line], list[_Heading]]:
    """A line for each metric, and the headings of the extra columns that fit."""
    values = [view.point.value(metric) for metric in metrics]
    reserved = _widest_value(view.model, tuple(metrics))
    texts = [_squeezed(metric.show(value), value, reserved) for metric, value in zip(metrics, values, strict=True)]
    label_width = max(len(metric.label) for metric in metrics)
    value_width = max(map(len, texts))
    spare = width - _POINTER_AND_MARGINS - label_width - value_width

    gap = 2 if width >= _WIDE_GAPS_FROM else 1
    extras = _extras(view, metrics, reserved, spare, gap, roomy=width >= _LEADING_ZEROS_FROM)
    spare -= sum(gap + extra.width for extra in extras)

    rows: list[Line] = []
    for index, metric in enumerate(metrics):
        label = left(metric.label, label_width)
        name = (f"▸ {label}", "accent") if metric is selected else (f"  {label}", "text")
        value = (" " + texts[index].ljust(value_width), "strong")
        gauge = (_gauge(metric, values[index], spare), "positive")
        beside = [(" " * gap + extra.texts[index].ljust(extra.width), extra.role) for extra in extras]
        rows.append((name, value, gauge, *beside))

    headings = []
    end = width - 1
    for extra in reversed(extras):
        # One that is wider than its column juts out to the left. The frame's corner takes the last cell.
        headings.append(_Heading(min(end - extra.width, min(end, width - 2) - len(extra.title)), extra.title))
        end -= extra.width + gap
    return rows, headings[::-1]


def _extras(view: View, metrics: list[Metric], value_width: int, room: int, gap: int, roomy: bool) -> list[_Extra]:
    """The columns that fit. The change and its interval get their room first, and each interval follows its figure."""
    if not roomy and not any(metric.kind == "amount" for metric in metrics):
        value_width -= len("0")

    of_pin = _against_the_pin(view, metrics, value_width, room, gap, roomy)
    room -= sum(gap + extra.width for extra in of_pin)
    estimates = intervals.estimates(view, metrics)
    if estimates is None:
        return of_pin
    others = []
    if estimates.title:
        others.append(_estimated(view, metrics, estimates, value_width, roomy))
        room -= gap + others[0].width
    if room < 0:
        return of_pin
    if not (view.holdout or view.model).uncertainty.obstacle and gap + _NARROWEST_INTERVAL <= room:
        others.append(_intervals(view, metrics, estimates, room - gap, roomy))
    return of_pin + others if estimates.title else others + of_pin


def _against_the_pin(
    view: View, metrics: list[Metric], value_width: int, room: int, gap: int, roomy: bool
) -> list[_Extra]:
    if view.pinned is None:
        return []
    changes = _changes(view, metrics, value_width, roomy)
    room -= gap + changes.width
    if view.model.uncertainty.obstacle or room < gap + _NARROWEST_CHANGE_INTERVAL:
        return [changes] if room >= 0 else []
    return [changes, _change_intervals(view, metrics, room - gap)]


@remembered
def _widest_value(model: Evaluation, metrics: tuple[Metric, ...]) -> int:
    """Over all thresholds. Values gain and lose digits, and must not make the columns jump on each key."""
    widest = len(rate(_finest_rate(model)))
    for metric in metrics:
        if metric.kind == "amount":
            values = _traced(model, metric)
            with_fractions = values[values % 1 != 0]
            widest = max(widest, len(amount(values.max())), len(amount(with_fractions.max(initial=0))))
    return widest


@remembered
def _traced(model: Evaluation, metric: Metric) -> Array:
    _, counts = model.trace
    return np.asarray(np.nan_to_num(metric.values(counts)))


def _finest_rate(model: Evaluation) -> float:
    """The share of all that one row is. A positive one counts for less where they are rescaled to be rare."""
    one_row = 1 / max(model.rows, 1)
    if model.deployment.prevalence is None:
        return one_row
    return min(one_row, model.deployment.prevalence / max(model.positives, 1))


def _squeezed(text: str, value: float | None, width: int) -> str:
    """An index or a change can be far nearer to 0 than one row in all, and then gives up digits to keep its column."""
    wordings = [text, without_leading_zeros(text)]
    if value and abs(value) < _TINY:
        sign = text[0] if text[0] in "+−-" else ""
        wordings.append(f"{sign}{abs(value):.0e}".replace("e-0", "e-"))
    return first_that_fits(wordings, width).ljust(width)


def _changes(view: View, metrics: list[Metric], width: int, roomy: bool) -> _Extra:
    assert view.pinned is not None
    written = str if roomy else without_leading_zeros
    texts = []
    for metric in metrics:
        now, before = view.point.value(metric), view.pinned.value(metric)
        difference = None if now is None or before is None else now - before
        texts.append(_squeezed(written(change(now, before, metric.show)), difference, len("+") + width))
    return _Extra(_CHANGE, texts)


def _change_intervals(view: View, metrics: list[Metric], room: int) -> _Extra:
    """Of one width at every threshold, so that the columns hold still."""
    has_amounts = any(metric.kind == "amount" for metric in metrics)
    width = min(len("−10,000 to +10,000" if has_amounts else "−.0012 to +.0012"), room)
    found = against_pin.result(view)
    texts = [_change_span(metric, found.intervals.get(metric.name), width) if found else "…" for metric in metrics]
    return _Extra(_INTERVAL, [text.ljust(width) for text in texts], "muted")


def _change_span(metric: Metric, interval: Interval | None, width: int) -> str:
    """With fewer digits it is rounded outwards, so that it never seems to leave out 0 when it does not."""
    if interval is None:
        return ""
    wordings = [metric.show_change_span(interval)]
    if metric.is_rate:
        low, high = interval
        for places in range(rate_places(max(-low, high)), _FEWEST_PLACES - 1, -1):
            scale = 10**places
            ends = (math.floor(low * scale) / scale, math.ceil(high * scale) / scale)
            wordings.append(" to ".join(f"{end:+.{places}f}".replace("-", "−") for end in ends))
    short = [without_leading_zeros(text) for text in wordings]
    return first_that_fits([*(each for text in short for each in (text, text.replace(" to ", "…"))), ""], width)


def _estimated(view: View, metrics: list[Metric], estimates: intervals.Estimates, width: int, roomy: bool) -> _Extra:
    written = str if roomy else without_leading_zeros
    texts = []
    for metric in metrics:
        show = metric.show if view.holdout else metric.show_estimate
        value = _estimate(view, metric, estimates)
        texts.append(_squeezed(written(show(value)) if estimates.values else "…", value, width))
    return _Extra(estimates.title or "", texts)


def _estimate(view: View, metric: Metric, estimates: intervals.Estimates) -> float | None:
    if estimates.title is None:
        return view.point.value(metric)
    return estimates.values[metric.name] if estimates.values else None


def _intervals(view: View, metrics: list[Metric], estimates: intervals.Estimates, room: int, roomy: bool) -> _Extra:
    """As wide as the finest rate's, even while they have not arrived, so that the columns hold still."""
    finest = rate(_finest_rate(view.holdout or view.model))
    widest = f"{finest}–{finest}"
    wanted = len(widest if roomy else without_leading_zeros(widest))
    for metric in metrics:
        if metric.kind == "amount":
            largest = f"{_traced(view.holdout or view.model, metric).max():,.0f}"
            wanted = max(wanted, len(f"{largest}–{largest}"))
    width = min(wanted, room)
    texts = []
    for metric in metrics:
        text = "…"
        if estimates.intervals is not None:
            text = _span(metric, estimates.intervals[metric.name], _estimate(view, metric, estimates), width, roomy)
        texts.append(text.ljust(width))
    return _Extra(_INTERVAL, texts, "muted")


def _span(metric: Metric, interval: Interval | None, value: float | None, width: int, roomy: bool) -> str:
    """With as many decimals as fit. It is left out rather than have an end pass for 0 or 1."""
    if interval is None:
        return ""
    most = max(map(rate_places, (*interval, value or 0)))
    for places in range(most, _FEWEST_PLACES - 1, -1):
        text = metric.show_span(interval, value, places)
        if not roomy or len(text) > width:
            text = without_leading_zeros(text)
        if len(text) <= width:
            return text
    return ""


def _gauge(metric: Metric, value: float | None, width: int) -> str:
    if width < _NARROWEST_GAUGE or not metric.is_rate:
        return " " * width
    return " " + bar(value, width - 1)
