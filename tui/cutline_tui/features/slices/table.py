"""The table of slices, and the selected one's intervals under it."""

from typing import NamedTuple

from textual.geometry import Offset

from cutline.base.text import fixed, percent, span
from cutline_tui.drawing.boxes import BORDERS, box
from cutline_tui.drawing.lines import Line, message, paragraph
from cutline_tui.drawing.tables import HIGHER, LOWER, table, window
from cutline_tui.drawing.text import clip
from cutline_tui.features.slices.groups import (
    COLUMNS,
    Group,
    doubt_about,
    groups_of,
    ordered_by,
    select,
    selected_index,
    slices_by,
)
from cutline_tui.state.view import View
from cutline_tui.widgets.panel import Space

_INVITATION = "See whom the mistakes fall on.\nPress f to choose a column, or start with --by COLUMN."
_RATES = {
    "precision": "precision",
    "recall": "recall",
    "fpr": "FPR",
    "roc_auc": "AUC",
}
_MARKS = {1: HIGHER, -1: LOWER}

_DETAIL_LINES = 2
_LINES_ABOVE_THE_SLICES = 3  # The border, the header and the line for all rows.
_FLAG_RATE_WIDTH = 7
_INTERVAL_WIDTH = 9
_SHORTEST_NAME = 8
_LONGEST_COLUMN_NAME = 24
_LONGEST_NAME_IN_DETAIL = 40


class _Form(NamedTuple):
    """How much the table says about each rate."""

    from_width: int
    interval_places: int | None
    figures_width: int
    """What everything takes but the name and the two sizes."""


_FORMS = (
    _Form(from_width=140, interval_places=3, figures_width=94),
    _Form(from_width=120, interval_places=2, figures_width=86),
    _Form(from_width=0, interval_places=None, figures_width=46),
)


def draw(view: View, space: Space) -> list[Line]:
    """All the rows, and then the slices around the selected one."""
    column = view.options.by
    if column is None:
        return message(_INVITATION, space.width, space.height)
    groups = groups_of(view)
    if not groups:
        return message(
            view.results.excuse(slices_by(view, column)),
            space.width,
            space.height,
        )

    selected = selected_index(view, groups)
    shown = _shown(selected, len(groups), space)
    everyone = Group("(all)", view.model, view.point)
    listed = [everyone, *groups[shown.start : shown.stop]]
    rows = [_row(view, group, space.width) for group in listed]
    body = table(_header(view), rows, 1 + selected - shown.start, space.width - BORDERS)

    title = f"By {clip(column, _LONGEST_COLUMN_NAME)}"
    position = f"{selected + 1} of {len(groups)}"
    framed = box(
        body,
        space.width,
        space.height - _DETAIL_LINES,
        title,
        _legend(view),
        position,
    )
    return framed + _detail(view, groups[selected], space.width)


def point_at(view: View, space: Space, cell: Offset) -> View:
    """Select the slice that was clicked."""
    groups = groups_of(view)
    shown = _shown(selected_index(view, groups), len(groups), space)
    line = cell.y - _LINES_ABOVE_THE_SLICES
    return select(view, groups[shown[line]]) if 0 <= line < len(shown) else view


def _shown(selected: int, count: int, space: Space) -> range:
    below = 1 + _DETAIL_LINES
    return window(selected, count, space.height - _LINES_ABOVE_THE_SLICES - below)


def _header(view: View) -> list[str]:
    figure = ordered_by(view).figure
    return [f"{column.title}↓" if figure and column.figure == figure else column.title for column in COLUMNS]


def _legend(view: View) -> str:
    if obstacle := view.model.uncertainty.obstacle:
        return f"no marks: {obstacle}"
    return f"{HIGHER}{LOWER} differs beyond noise · ? too few to judge"


def _row(view: View, group: Group, width: int) -> list[str]:
    form = next(form for form in _FORMS if width >= form.from_width)
    sizes_width = len(f"{view.model.rows:,}") + len(f"{view.model.positives:,}")
    name_width = max(width - form.figures_width - sizes_width, _SHORTEST_NAME)
    doubt = " ?" if group.part and group.part.small else ""
    row = [
        clip(group.name, name_width - len(doubt)) + doubt,
        f"{group.model.rows:,}",
        f"{group.model.positives:,}",
        percent(group.value("flag_rate")).rjust(_FLAG_RATE_WIDTH),
    ]

    intervals, differences = doubt_about(view, group)
    for rate in _RATES:
        text = _MARKS.get(differences.get(rate, 0), " ") + fixed(group.value(rate))
        if form.interval_places:
            text += " " + span(intervals.get(rate), form.interval_places).ljust(_INTERVAL_WIDTH)
        row.append(text)
    return row


def _detail(view: View, group: Group, width: int) -> list[Line]:
    found = doubt_about(view, group).intervals
    intervals = [f"{label} {span(ends)}" for rate, label in _RATES.items() if (ends := found.get(rate))]
    if not intervals:
        return []
    name = clip(group.name, _LONGEST_NAME_IN_DETAIL)
    return paragraph(
        f"{name}, 95% intervals: {', '.join(intervals)}.",
        width,
        "muted",
        most=_DETAIL_LINES,
    )
