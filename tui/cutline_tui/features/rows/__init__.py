"""The Rows tab: the rows behind a cell of the matrix."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from textual.geometry import Size

from cutline.base.progress import Progress
from cutline.base.text import amount
from cutline_tui.drawing.tables import clamp
from cutline_tui.features import export, navigation
from cutline_tui.features.rows import listing, table
from cutline_tui.features.rows.contents import (
    as_text,
    contents_of,
    more_contents,
)
from cutline_tui.state.results import Need
from cutline_tui.state.view import View
from cutline_tui.widgets.dialogs import Reader, field_list
from cutline_tui.widgets.feature import (
    CHOOSE,
    ENTER,
    SORT,
    Hint,
    Host,
    Key,
    Room,
    Selection,
    Tab,
    TabHelp,
    changing,
)
from cutline_tui.widgets.page import Page
from cutline_tui.widgets.panel import Panel

_SCREENS_READ_BEHIND = 1
_SCREENS_READ_AHEAD = 3


def _needs(view: View, room: Room) -> Iterator[Need[object]]:
    """The rows by score, then perhaps by cost, and then the contents of those in view."""
    yield listing.ranked_rows(view)
    rows = view.results.of(listing.ranked_rows(view))
    if rows is None:
        return
    yield from listing.swap_needs(view, rows)
    if listing.order_of(view) == listing.COSTLIEST:
        yield listing.by_cost(view, rows)
    listed = listing.ready_listing(view, rows)
    if not listed:
        return

    shown = table.shown_rows(view, len(listed), room.page.height)
    known = contents_of(view)
    in_view = rows.places[listed.page(shown.start, shown.stop)].tolist()
    if any(place not in known.rows for place in in_view):
        screenful = table.rows_in(room.page.height)
        start = shown.start - _SCREENS_READ_BEHIND * screenful
        stop = shown.stop + _SCREENS_READ_AHEAD * screenful
        yield more_contents(known, rows.places[listed.page(start, stop)].tolist())


def _move(view: View, step: int) -> View:
    count = listing.count_listed(view)
    if count is None:
        count = view.model.rows  # Keys typed before the rows arrive still count.
    row = listing.selected_index(view, count) + step
    return listing.select(view, clamp(row, count))


def _scroll_columns(step: int, view: View) -> View:
    cursor = view.state(listing.Cursor)
    first = clamp(cursor.first_column + step, len(table.other_columns(view, contents_of(view))))
    return view.with_state(replace(cursor, first_column=first))


async def _read_in_full(host: Host) -> None:
    await host.session.perform(partial(_selected_row, host.view), host.ask)


def _selected_row(view: View, progress: Progress) -> Reader | None:
    rows = view.dataset.rows(progress)
    listed = listing.in_order(view, rows)
    if not listed:
        return None
    index = listing.selected_index(view, len(listed))
    fetched = view.dataset.fetch(rows.places[listed.page(index, index + 1)], progress)
    (place,) = fetched.places_in_words
    values = map(as_text, fetched.frame.row(0))
    title = f"{view.model.source}, {place} · {amount(index + 1)} of {amount(len(listed))}"
    return Reader(title, field_list(zip(fetched.frame.columns, values, strict=True)))


_SELECTION = Selection("row", _move)
_READ = ENTER.meaning("read the row in full", _read_in_full, "read")
_CELL = CHOOSE.meaning("the cell to list", changing(listing.next_cell), "cell")
_ORDER = SORT.meaning("rows", changing(listing.next_order), "order")
_LEFT = Key(
    "less_than_sign",
    "Scroll the rows' columns left",
    changing(partial(_scroll_columns, -1)),
)
_RIGHT = Key(
    "greater_than_sign",
    "Scroll the rows' columns right",
    changing(partial(_scroll_columns, 1)),
)


def _hints(view: View, screen: Size) -> list[Hint]:
    return [
        _SELECTION.hint,
        _CELL.hint,
        _READ.hint,
        _ORDER.hint,
        export.KEY.hint,
        navigation.PAGE_HINT,
    ]


def _page() -> Page:
    return Page(Panel(table.draw, point_at=table.point_at))


_HELP = TabHelp(
    "The rows behind one cell of the confusion matrix, at this threshold:\n"
    "  FN  missed       is {positive}, but is not flagged\n"
    "  FP  false alarm  is {negative}, but is flagged as {positive}\n"
    "  TP  caught       is {positive}, and is flagged\n"
    "  TN  left alone   is {negative}, and is not flagged\n\n"
    "Start with the most confident mistakes: they often show a wrong label, or a kind of row that the model does "
    "not know. The rows nearest the threshold are those that a small move would change.",
    keys=[
        ("f", "Choose the cell: FN, FP, TP or TN"),
        ("↑ ↓", "Choose a row. Enter shows all of it"),
        ("s", "Change the order"),
        ("< >", "Scroll to the other columns"),
        ("e", "Export these rows"),
    ],
)

TAB = Tab(
    "Rows",
    _page,
    needs=_needs,
    hints=_hints,
    selection=_SELECTION,
    keys=[_READ, _CELL, _ORDER, _LEFT, _RIGHT],
    listed_rows=listing.listed_places,
    help=_HELP,
)
