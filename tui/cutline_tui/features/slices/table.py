"""The table of slices."""

from typing import NamedTuple

from cutline.base.text import UNDEFINED, exact, percent, rate, rate_span
from cutline.decision.goals import parse_goal
from cutline_tui.drawing.boxes import BORDERS, box
from cutline_tui.drawing.lines import Line
from cutline_tui.drawing.tables import HIGHER, LOWER, MARKS, table
from cutline_tui.drawing.text import cells, clip, first_that_fits
from cutline_tui.features.slices import summary
from cutline_tui.features.slices.groups import (
    COLUMNS,
    SIZES,
    Column,
    Group,
    doubt_about,
    ordered_by,
    own_cuts_of,
    rate_of,
    worse_way,
)
from cutline_tui.state.view import View

_LEGENDS = (
    f"{HIGHER}{LOWER} differs beyond noise · ? few rows of a class",
    f"{HIGHER}{LOWER} beyond noise · ? few rows",
)
_FIRST_TO_GO = ("flag_rate", "roc_auc", "positives", "precision", "fpr", "recall", "rows")

_NO_LABEL = "No label"
_NO_LABEL_LEGEND = "no label: flagged/all"
_OWN_CUT = "Own cut"
_AT_OWN_CUT = {"recall": "→Recall", "fpr": "→FPR"}

_INTERVALS_FROM = 120
_FULL_INTERVALS_FROM = 140
_SHORT_PLACES = 2
_RATE_WIDTH = 7  # With its mark. Fixed widths keep the columns still as the threshold moves.
_INTERVAL_WIDTH = len("0.0035–0.0076")
_SHORT_INTERVAL_WIDTH = len("0.004–0.008")
_MARGINS = 2
_AROUND_THE_FOOT = 18
_SHORTEST_NAME = 8
_NAME_BEFORE_FIGURES = 18
_LONGEST_COLUMN_NAME = 24


class Listing(NamedTuple):
    """What is in view."""

    column: str
    groups: list[Group]
    """All the rows, and then the slices around the selected one."""
    selected: Group
    position: str


def draw(view: View, listing: Listing, width: int, height: int) -> list[Line]:
    texts = {column.figure: _texts(view, column, listing.groups, width) for column in COLUMNS if column.figure}
    wanted = min(max(cells(group.name) for group in listing.groups) + len(" ?"), _NAME_BEFORE_FIGURES)
    has_unlabelled = view.model.ranking.unlabelled is not None
    if has_unlabelled:
        waiting = (group.unlabelled for group in listing.groups)
        texts[_NO_LABEL] = [_NO_LABEL, *(f"{each.flagged:,}/{each.rows:,}" if each.rows else "" for each in waiting)]
    texts |= _own_columns(view, listing.groups)
    needed = (rate_of(view), ordered_by(view).figure)
    for figure in _first_to_go(view):
        if _room_for_names(texts, width) < wanted and figure not in needed:
            del texts[figure]

    name_width = max(_room_for_names(texts, width), _SHORTEST_NAME)
    names = [COLUMNS[0].title, *(_name(group, name_width) for group in listing.groups)]
    header, *rows = zip(names, *texts.values(), strict=True)
    bad_marks = {column: MARKS[worse_way(figure)] for column, figure in enumerate(texts, 1)}
    body = table(header, rows, listing.groups.index(listing.selected), width - BORDERS, bad_marks)
    title = f"By {clip(listing.column, _LONGEST_COLUMN_NAME)}"
    legends = ["no marks"] if view.model.uncertainty.obstacle else list(_LEGENDS)
    if has_unlabelled:
        legends = [*(f"{each} · {_NO_LABEL_LEGEND}" for each in legends), _NO_LABEL_LEGEND]
    legend = first_that_fits(legends, width - _AROUND_THE_FOOT)
    return box(body, width, height, title, summary.provenance(view), f"{legend} · {listing.position}")


def _own_columns(view: View, groups: list[Group]) -> dict[str, list[str]]:
    """Once a goal has chosen: where it would cut each slice alone, and the slice's rates there."""
    if view.goal is None:
        return {}
    found = own_cuts_of(view)
    columns = {title: [title] for title in (_OWN_CUT, *_AT_OWN_CUT.values())}
    for group in groups:
        own = found.get(group.model) if found else None
        if own is None or own.reached.unmet:
            texts = ["…" if found is None else "unmet" if own else UNDEFINED, *[""] * len(_AT_OWN_CUT)]
        else:
            texts = [exact(own.point.threshold), *(rate(own.point[name]) for name in _AT_OWN_CUT)]
        for column, text in zip(columns.values(), texts, strict=True):
            column.append(text)
    return columns


def _first_to_go(view: View) -> tuple[str, ...]:
    """Beside own cuts, the rate that the goal is after stays longest, at both cuts."""
    if view.goal is None:
        return _FIRST_TO_GO
    sought, other = ("fpr", "recall") if parse_goal(view.goal).metric.name in ("fpr", "specificity") else _AT_OWN_CUT
    others = [figure for figure in _FIRST_TO_GO if figure not in _AT_OWN_CUT]
    return (*others, _AT_OWN_CUT[other], other, _AT_OWN_CUT[sought], sought)


def _room_for_names(texts: dict[str, list[str]], width: int) -> int:
    return width - BORDERS - _MARGINS - sum(1 + max(map(cells, column)) for column in texts.values())


def _interval_width(figure: str | None, width: int) -> int:
    """With the space before it, or 0 if this figure goes without."""
    if figure in (*SIZES, "flag_rate") or width < _INTERVALS_FROM:
        return 0
    return 1 + (_INTERVAL_WIDTH if width >= _FULL_INTERVALS_FROM else _SHORT_INTERVAL_WIDTH)


def _texts(view: View, column: Column, groups: list[Group], width: int) -> list[str]:
    """The title and the cells. Intervals are padded alike, so that the title stands over the figures."""
    assert column.figure is not None
    title = f"{column.title}↓" if column == ordered_by(view) else column.title
    figures = [title, *(_cell(view, group, column.figure) for group in groups)]
    room = _interval_width(column.figure, width)
    if not room:
        return figures
    most_places = None if width >= _FULL_INTERVALS_FROM else _SHORT_PLACES
    spans = [""]
    for group in groups:
        interval = doubt_about(view, group).intervals.get(column.figure)
        spans.append(f" {rate_span(interval, group.value(column.figure), most_places)}")
    room = max(room, *map(len, spans))
    return [figure + span.ljust(room) for figure, span in zip(figures, spans, strict=True)]


def _name(group: Group, width: int) -> str:
    doubt = " ?" if group.part and group.part.small else ""
    return clip(group.name, width - len(doubt)) + doubt


def _cell(view: View, group: Group, figure: str) -> str:
    value = group.value(figure)
    if figure in SIZES:
        return f"{value:,}"
    if figure == "flag_rate":
        return percent(value).rjust(_RATE_WIDTH)
    mark = MARKS.get(doubt_about(view, group).differences.get(figure, 0), " ")
    return (mark + rate(value)).rjust(_RATE_WIDTH)
