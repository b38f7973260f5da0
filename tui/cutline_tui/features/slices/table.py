"""The table of slices."""

from typing import NamedTuple

from cutline.base.text import percent, rate, rate_span
from cutline_tui.drawing.boxes import BORDERS, box
from cutline_tui.drawing.lines import Line
from cutline_tui.drawing.tables import HIGHER, LOWER, table
from cutline_tui.drawing.text import cells, clip, first_that_fits
from cutline_tui.features.slices import summary
from cutline_tui.features.slices.groups import COLUMNS, SIZES, Column, Group, doubt_about, ordered_by, rate_of
from cutline_tui.state.view import View

_MARKS = {1: HIGHER, -1: LOWER}
_LEGENDS = (
    f"{HIGHER}{LOWER} differs beyond noise · ? few rows of a class",
    f"{HIGHER}{LOWER} beyond noise · ? few rows",
)
_FIRST_TO_GO = ("flag_rate", "roc_auc", "positives", "precision", "fpr", "recall", "rows")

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
    texts = {
        column.figure: [
            _title(view, column, width),
            *(_cell(view, each, column.figure, width) for each in listing.groups),
        ]
        for column in COLUMNS
        if column.figure
    }
    wanted = min(max(cells(group.name) for group in listing.groups) + len(" ?"), _NAME_BEFORE_FIGURES)
    needed = (rate_of(view), ordered_by(view).figure)
    for figure in _FIRST_TO_GO:
        if _room_for_names(texts, width) < wanted and figure not in needed:
            del texts[figure]

    name_width = max(_room_for_names(texts, width), _SHORTEST_NAME)
    names = [COLUMNS[0].title, *(_name(group, name_width) for group in listing.groups)]
    header, *rows = zip(names, *texts.values(), strict=True)
    body = table(header, rows, listing.groups.index(listing.selected), width - BORDERS)
    title = f"By {clip(listing.column, _LONGEST_COLUMN_NAME)}"
    legend = "no marks" if view.model.uncertainty.obstacle else first_that_fits(_LEGENDS, width - _AROUND_THE_FOOT)
    return box(body, width, height, title, summary.provenance(view), f"{legend} · {listing.position}")


def _room_for_names(texts: dict[str, list[str]], width: int) -> int:
    return width - BORDERS - _MARGINS - sum(1 + max(map(cells, column)) for column in texts.values())


def _interval_width(figure: str | None, width: int) -> int:
    """With the space before it, or 0 if this figure goes without."""
    if figure in (*SIZES, "flag_rate") or width < _INTERVALS_FROM:
        return 0
    return 1 + (_INTERVAL_WIDTH if width >= _FULL_INTERVALS_FROM else _SHORT_INTERVAL_WIDTH)


def _title(view: View, column: Column, width: int) -> str:
    title = f"{column.title}↓" if column == ordered_by(view) else column.title
    return title + " " * _interval_width(column.figure, width)


def _name(group: Group, width: int) -> str:
    doubt = " ?" if group.part and group.part.small else ""
    return clip(group.name, width - len(doubt)) + doubt


def _cell(view: View, group: Group, figure: str, width: int) -> str:
    value = group.value(figure)
    if figure in SIZES:
        return f"{value:,}"
    if figure == "flag_rate":
        return percent(value).rjust(_RATE_WIDTH)
    intervals, differences = doubt_about(view, group)
    text = (_MARKS.get(differences.get(figure, 0), " ") + rate(value)).rjust(_RATE_WIDTH)
    if room := _interval_width(figure, width):
        most_places = None if width >= _FULL_INTERVALS_FROM else _SHORT_PLACES
        text += f" {rate_span(intervals.get(figure), value, most_places)}".ljust(room)
    return text
