"""The list of rows, under a line of the cells that can be listed."""

from collections.abc import Sequence
from typing import NamedTuple

from textual.geometry import Offset

from cutline.base.text import plural
from cutline.ranking.rows import Listing, ScoredRows
from cutline.statistics.changes import SWAPS
from cutline_tui.drawing.boxes import BORDERS, box
from cutline_tui.drawing.lines import Line, fit, message, width_of
from cutline_tui.drawing.tables import clamp, pointer_and_role, window
from cutline_tui.drawing.text import cells, left, right
from cutline_tui.features.rows import listing, swapped
from cutline_tui.features.rows.contents import (
    Contents,
    Row,
    as_text,
    contents_of,
    failure_of,
)
from cutline_tui.state.view import View
from cutline_tui.widgets.panel import Space

_NO_ROWS = "No rows here. Move the threshold, or press f for another cell."
_NOT_YET_READ = Row("…", ())

_LINES_ABOVE_THE_ROWS = 3  # The cells, the border and the header.
_NARROWEST_PLACE = 8
_NARROWEST_SCORE = 9
_AROUND_PLACE_AND_SCORE = 4
_GAP = 2
_UNMEASURED_WIDTH = 8
_MISSES = ("fn", "newly_missed")
_LONGEST_TITLE = 14
_NARROWEST_CUT_COLUMN = 12
_FIRST_SHARE_OF_ROOM = 0.6  # The most that one column takes before the others have had their turn.
_NARROWEST_FIRST_SHARE = 20


class _Body(NamedTuple):
    lines: list[Line]
    hidden_columns: int = 0


class _Widths(NamedTuple):
    place: int
    score: int
    columns: dict[int, int]
    """By index, in the order shown."""


def rows_in(height: int) -> int:
    """How many rows a panel of this height lists."""
    return height - _LINES_ABOVE_THE_ROWS - 1


def shown_rows(view: View, count: int, height: int) -> range:
    """Which of the listed rows are on screen."""
    return window(listing.selected_index(view, count), count, rows_in(height))


def draw(view: View, space: Space) -> list[Line]:
    """The rows around the selected one."""
    need = listing.ranked_rows(view)
    rows = view.results.of(need)
    if rows is None:
        return message(view.results.excuse(need), space.width, space.height)

    listings = {cell: listing.by_score(view, rows, cell) for cell in listing.cells_on_offer(view)}
    counts = {cell: None if each is None else len(each) for cell, each in listings.items()}
    cell = listing.cell_of(view)
    body = _body(view, rows, counts[cell], space)
    position = _position(view, counts[cell], body.hidden_columns)
    title = listing.CELL_TITLES[cell]
    if view.band and cell in _MISSES:
        title += ", before review"
    order = listing.order_of(view)
    framed = box(body.lines, space.width, space.height - 1, title, order, position)
    return [_cell_choices(counts, cell, space.width), *framed]


def point_at(view: View, space: Space, cell: Offset) -> View:
    """Select the row that was clicked."""
    count = listing.count_listed(view) or 0
    shown = shown_rows(view, count, space.height)
    line = cell.y - _LINES_ABOVE_THE_ROWS
    return listing.select(view, shown[line]) if 0 <= line < len(shown) else view


def _cell_choices(counts: dict[str, int | None], chosen: str, width: int) -> Line:
    """Short of room, names are shortened, and then the line scrolls to keep the chosen one in view."""

    def choices(in_full: bool) -> Line:
        spans = []
        for cell, count in counts.items():
            name = _name(cell, in_full or cell == chosen)
            size = "…" if count is None else f"{count:,}"
            spans.append((f" {name} {size} ", "selected" if cell == chosen else "muted"))
        return tuple(spans)

    line = choices(in_full=width_of(choices(in_full=True)) <= width)
    end = list(counts).index(chosen) + 1
    start = next((start for start in range(end) if width_of(line[start:end]) <= width), end - 1)
    return line[start:]


def _name(cell: str, in_full: bool) -> str:
    if cell in SWAPS:
        return SWAPS[cell] if in_full else f"new {swapped.NOW_IN[cell].upper()}"
    return cell if cell == listing.REVIEW else cell.upper()


def _position(view: View, count: int | None, hidden_columns: int) -> str:
    if not count:
        return ""
    position = f"{listing.selected_index(view, count) + 1:,} of {count:,}"
    if hidden_columns:
        return f"< > {plural(hidden_columns, 'more column')} · {position}"
    return position


def _body(view: View, rows: ScoredRows, count: int | None, space: Space) -> _Body:
    width = space.width - BORDERS
    height = space.height - 1 - BORDERS
    if count is None:
        return _Body(message("Finding the rows that changed sides…", width, height))
    if not count:
        return _Body(message(_NO_ROWS, width, height))
    listed = listing.ready_listing(view, rows)
    if listed is None:
        return _Body(message("Ordering by cost…", width, height))
    if failure := failure_of(view):
        return _Body(message(failure, width, rows_in(space.height), "warning"))
    return _table(view, rows, listed, shown_rows(view, count, space.height), width)


def _table(view: View, rows: ScoredRows, listed: Listing, shown: range, width: int) -> _Body:
    contents = contents_of(view)
    positions = listed.page(shown.start, shown.stop)
    read = [contents.rows.get(place, _NOT_YET_READ) for place in rows.places[positions].tolist()]
    scores = [f"{view.model.ranking.sign * float(score):z.6g}" for score in rows.scores[positions]]
    widths = _widths(view, contents, read, scores, width)

    def line(pointer: str, role: str, row: Row, score: str) -> Line:
        spans = [
            (
                f"{pointer} {left(row.place, widths.place)} {right(score, widths.score)}",
                role,
            )
        ]
        if row.values:
            for column, size in widths.columns.items():
                spans.append((" " * _GAP + left(as_text(row.values[column]), size), role))
        return fit(tuple(spans), width, (" ", role))

    selected = listing.selected_index(view, len(listed))
    lines = [line(" ", "muted", Row("place", contents.columns), "score")]
    for index, row, score in zip(shown, read, scores, strict=True):
        pointer, role = pointer_and_role(index == selected)
        lines.append(line(pointer, role, row, score))
    return _Body(lines, len(other_columns(view, contents)) - len(widths.columns))


def _widths(
    view: View,
    contents: Contents,
    read: Sequence[Row],
    scores: Sequence[str],
    width: int,
) -> _Widths:
    place = max([_NARROWEST_PLACE, *(cells(row.place) for row in read)])
    place = min(place, width // 3)
    score = max([_NARROWEST_SCORE, *map(len, scores)])
    room = width - place - score - _AROUND_PLACE_AND_SCORE
    return _Widths(place, score, _share_out(room, _wanted_widths(view, contents)))


def other_columns(view: View, contents: Contents) -> list[int]:
    """All but the score, which has its own place. The label, being implied by the cell, goes last."""
    names = contents.columns
    others = [column for column, name in enumerate(names) if name != view.model.score]
    return sorted(others, key=lambda column: names[column] == view.model.label)


def _wanted_widths(view: View, contents: Contents) -> dict[int, int]:
    """The columns from the first that is scrolled to."""
    names = contents.columns
    order = other_columns(view, contents)
    first = clamp(view.state(listing.Cursor).first_column, len(order))
    wanted = {}
    for column in order[first:]:
        title_width = min(cells(names[column]), _LONGEST_TITLE)
        wanted[column] = max(contents.widths.get(column, _UNMEASURED_WIDTH), title_width)
    return wanted


def _share_out(room: int, wanted: dict[int, int]) -> dict[int, int]:
    """As many columns as fit. The one that is cut the most gets whatever is then left."""
    most = max(int(room * _FIRST_SHARE_OF_ROOM), _NARROWEST_FIRST_SHARE)
    given = {}
    for column, width in wanted.items():
        size = min(width, most, room - _GAP)
        if size < min(width, _NARROWEST_CUT_COLUMN):
            break
        given[column] = size
        room -= size + _GAP
    if given:
        most_cut = max(given, key=lambda column: wanted[column] - given[column])
        given[most_cut] = min(wanted[most_cut], given[most_cut] + room)
    return given
