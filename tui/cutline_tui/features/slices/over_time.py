"""Recall, precision and the number flagged, one above another on a shared time axis."""

from collections.abc import Iterator, Sequence

from cutline.base.text import class_in_words, percent, plural, rate, rate_span
from cutline.metrics.table import METRICS
from cutline_tui.drawing.boxes import BORDERS, ROOM_AROUND_LABELS, top_border
from cutline_tui.drawing.grid import Grid
from cutline_tui.drawing.lines import Line, fit, merged, message, spread, styled, width_of
from cutline_tui.drawing.tables import HIGHER, LOWER
from cutline_tui.drawing.text import clip, first_that_fits
from cutline_tui.features.slices import finding, groups, lanes, summary
from cutline_tui.features.slices.groups import Group
from cutline_tui.features.slices.lanes import Axis, Reading
from cutline_tui.features.slices.timeline import Timeline
from cutline_tui.state.view import View
from cutline_tui.widgets.panel import Space

_RATES = {"recall": "Recall", "precision": "Precision"}
_LANES = len(_RATES) + 1
_LINES_AROUND = _LANES + 2  # The selected period, each lane's title, and the dates.
_MARGIN = 5
_NARROWEST = 20
_BETWEEN_DATES = 3
_LONGEST_NAME = 16
_MARKS = {1: f" {HIGHER}", -1: f" {LOWER}"}
_LEGENDS = (f" · │ 95% interval · {HIGHER}{LOWER} beyond noise", f" · │ 95% · {HIGHER}{LOWER} beyond noise", "")
_UNITS = ((1e9, "G"), (1e6, "M"), (1e3, "k"))


def draw(view: View, timeline: Timeline, space: Space, height: int) -> list[Line]:
    listed = groups.groups_of(view)
    index = groups.selected_index(view, listed)
    selected = listed[index]
    lines = [_selection(view, timeline, selected, _positions(view, index, listed), space.width)]
    rows, spare = divmod(height - _LINES_AROUND, _LANES)
    if rows < 1 or space.width < _NARROWEST:
        return lines + message("Too small for the chart. Press s for a table.", space.width, height - 1)

    axis = _axis(timeline, space.width)
    stretch = timeline.stretch_of(selected.part)
    cursor = axis.column(stretch.place) if stretch else None
    for lane, name in enumerate(_RATES):
        readings = list(_rates(view, timeline, name))
        top = min(lanes.round_top(readings), 1)
        grid = lanes.line(readings, axis, top, rows + (lane < spare), space.look.plot)
        title = _rate_title(view, selected, name)
        asides = _pooling_asides(timeline) if lane else _LEGENDS
        lines += _lane(grid, top, cursor, title, [f"all {rate(view.point[name])}{each}" for each in asides], not lane)

    readings = list(_flagged(view, timeline))
    top = lanes.round_top(readings)
    legend = f" · {lanes.UNLABELLED[0]} no label" if view.model.ranking.unlabelled else ""
    asides = (f"per {timeline.period}{legend}", legend.removeprefix(" · "))
    lines += _lane(lanes.bars(readings, axis, top, rows), top, cursor, _flagged_title(view, selected), asides, False)
    return [*lines, _dates(timeline, axis, cursor)]


def point_at(view: View, timeline: Timeline, space: Space, column: int) -> View:
    """Select the period nearest to a click."""
    axis = _axis(timeline, space.width)
    nearest = min(timeline.stretches, key=lambda each: abs(_MARGIN + 1 + axis.column(each.place) - column))
    return groups.select(view, Group.of(view, nearest.periods[0]))


def _axis(timeline: Timeline, width: int) -> Axis:
    return Axis(timeline.places, width - _MARGIN - BORDERS)


def _rates(view: View, timeline: Timeline, name: str) -> Iterator[Reading]:
    for place, _, part in timeline.stretches:
        group = Group.of(view, part)
        intervals, differences = groups.doubt_about(view, group)
        yield Reading(place, group.value(name), intervals.get(name), differences.get(name, 0))


def _flagged(view: View, timeline: Timeline) -> Iterator[Reading]:
    """For one period, so that a stretch with fewer of them is not a dip."""
    for place, periods, part in timeline.stretches:
        group = Group.of(view, part)
        waiting = group.unlabelled.flagged / len(periods)
        interval = groups.doubt_about(view, group).intervals.get("flag_rate")
        if interval:
            counts = group.point.counts
            size = float(counts.tp + counts.fp + counts.fn + counts.tn) / len(periods)
            interval = (interval[0] * size + waiting, interval[1] * size + waiting)
        yield Reading(place, (group.value("flagged") or 0) / len(periods) + waiting, interval, unlabelled=waiting)


def _positions(view: View, index: int, listed: list[Group]) -> list[str]:
    """From the fullest wording to none. Rows with no time are off the axis, so it says where they are."""
    place = f"{index + 1:,} of {len(listed):,}"
    last = listed[-1]
    timeless = f"{last.name} is last" if last.part and not last.part.in_time and last is not listed[index] else ""
    column = f"by {clip(finding.column_of(view) or '', _LONGEST_NAME)}"
    wordings = (
        (column, summary.provenance(view), timeless, place),
        (column, timeless, place),
        (timeless or column, place),
        (place,),
        (),
    )
    return [" · ".join(filter(None, each)) + " " for each in wordings]


def _selection(view: View, timeline: Timeline, group: Group, positions: list[str], width: int) -> Line:
    model = group.model
    name = group.name
    if group.part and group.part.in_time:
        name = timeline.in_words(name).removeprefix("the ") + (" UTC" if group.part.in_time.is_in_utc else "")
    facts = []
    if model.rows:
        positive = clip(class_in_words(model.positive, model.label), _LONGEST_NAME)
        facts.append(f"{plural(model.rows, 'row')}, {model.positives:,} {positive}")
    if group.unlabelled.rows:
        facts.append(f"{'+' if facts else ''}{group.unlabelled.rows:,} with no label")
    start = ((" ", "text"), (f"▸ {name} ", "selected"), (f" {' · '.join(facts)}", "text"))
    return spread(start, styled(first_that_fits(positions, width - width_of(start) - 1), "muted"), width)


def _rate_title(view: View, group: Group, name: str) -> Line:
    intervals, differences = groups.doubt_about(view, group)
    value, difference = group.value(name), differences.get(name, 0)
    title = [
        (f"{_RATES[name]} ", "strong"),
        (rate(value) + _MARKS.get(difference, ""), "warning" if difference < 0 else "accent"),
    ]
    if value is not None and intervals.get(name):
        title.append((f" {rate_span(intervals[name], value)}", "muted"))
    return tuple(title)


def _flagged_title(view: View, group: Group) -> Line:
    flagged, waiting = group.value("flagged") or 0, group.unlabelled.flagged
    show = METRICS["flagged"].show
    if view.model.whole:
        amount, detail = f"{int(flagged) + waiting:,}", f" = {int(flagged):,} labelled + {waiting:,} with no label"
    else:
        amount, detail = f"{show(flagged)} {view.model.unit_of(flagged)}", f" and {waiting:,} with no label"
    if not group.unlabelled.rows:
        detail = f" · {percent(group.value('flag_rate'))} of rows"
    return (("Flagged ", "strong"), (amount, "accent"), (detail, "muted"))


def _pooling_asides(timeline: Timeline) -> tuple[str, ...]:
    pooling = f" · {timeline.periods_each} {timeline.period}s a point" if timeline.periods_each > 1 else ""
    return (pooling + (" · gaps shortened" if timeline.has_short_gaps else ""), pooling, "")


def _lane(grid: Grid, top: float, cursor: int | None, title: Line, asides: Sequence[str], is_first: bool) -> list[Line]:
    if cursor is not None:
        lanes.highlight(grid, cursor)
    width = grid.width + BORDERS
    head = top_border(title, first_that_fits(asides, width - ROOM_AROUND_LABELS - width_of(title)), width)
    if not is_first:
        head = (("├─", "frame"), *head[1:-1], ("─┤", "frame"))
    lines = [((" " * _MARGIN, "text"), *head)]
    labels = {grid.height - 1: "0", 0: _short(top)}
    for row, cells in enumerate(grid.rows):
        edge = "┤" if row in labels else "│"
        lines.append(((labels.get(row, "").rjust(_MARGIN), "muted"), (edge, "frame"), *merged(cells), ("│", "frame")))
    return lines


def _short(amount: float) -> str:
    size, unit = next(((size, unit) for size, unit in _UNITS if amount >= size), (1, ""))
    return clip(f"{amount / size:g}{unit}", _MARGIN)


def _dates(timeline: Timeline, axis: Axis, cursor: int | None) -> Line:
    """Each date starts at its tick."""
    spans = [(" " * _MARGIN, "text"), ("╰", "frame")]
    end = 0
    for stretch in timeline.stretches:
        column, name = axis.column(stretch.place), stretch.periods[0].name
        if (column >= end + _BETWEEN_DATES or not end) and column + len(name) < axis.width:
            spans += [("─" * (column - end) + "┴", "frame"), (name, "accent" if column == cursor else "muted")]
            end = column + 1 + len(name)
    return (*fit(tuple(spans), _MARGIN + 1 + axis.width, ("─", "frame")), ("╯", "frame"))
