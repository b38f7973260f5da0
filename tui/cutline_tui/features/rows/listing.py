"""Which rows are listed, in what order, and which of them is selected."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

from cutline.base.progress import Progress
from cutline.datasets.dataset import Dataset
from cutline.ranking.rows import Listing, ScoredRows
from cutline.ranking.sorting import Array
from cutline_tui.features.rows import swapped
from cutline_tui.state import against_pin
from cutline_tui.state.results import Need
from cutline_tui.state.view import TabState, View

REVIEW = "review"
CELL_TITLES = {
    "fn": "Missed",
    "newly_missed": "Newly missed since the pin",
    "fp": "False alarms",
    "new_false_alarms": "New false alarms since the pin",
    "tp": "Caught",
    "newly_caught": "Newly caught since the pin",
    "tn": "Left alone",
    "false_alarms_cleared": "False alarms cleared since the pin",
    REVIEW: "In review",
}
CONFIDENT = "most confident first"
NEAREST = "nearest the threshold first"
COSTLIEST = "costliest first"


@dataclass(frozen=True)
class Cursor(TabState):
    """What the user has chosen. A cell or an order that is not on offer counts as the first that is."""

    cell: str = ""
    order: str = CONFIDENT
    row: int = 0
    first_column: int = 0

    def for_other_rows(self) -> Self:
        return replace(self, row=0)

    def among_more_rows(self, before: View, after: View) -> Self:
        """The top of the list stays the top. Any other row stays selected as new ones go in above it."""
        old, new = _places_if_ready(before), _places_if_ready(after)
        if not self.row or old is None or new is None:
            return self
        (found,) = (new == old[selected_index(before, len(old))]).nonzero()
        return replace(self, row=int(found[0])) if len(found) else self


def _places_if_ready(view: View) -> Array | None:
    rows = view.results.of(ranked_rows(view))
    listing = None if rows is None else ready_listing(view, rows)
    return rows.places[listing.page(0, len(listing))] if rows and listing else None


def cells_on_offer(view: View) -> list[str]:
    """The matrix's cells, the rows in a review band and, with a pin, the rows that have changed sides."""
    offered = {REVIEW: view.rule.review is not None, **dict.fromkeys(swapped.NOW_IN, against_pin.has_same_rows(view))}
    return [cell for cell in CELL_TITLES if offered.get(cell, True)]


def _orders_on_offer(view: View) -> list[str]:
    has_costs_by_row = any(side.tail_cost is not None for side in view.model.ranking.classes)
    return [CONFIDENT, NEAREST, COSTLIEST] if has_costs_by_row else [CONFIDENT, NEAREST]


def cell_of(view: View) -> str:
    """Against another model, the list opens on what that one caught and this one misses."""
    at_first = "newly_missed" if against_pin.pairing(view) else ""
    return _chosen(view.state(Cursor).cell or at_first, cells_on_offer(view))


def order_of(view: View) -> str:
    return _chosen(view.state(Cursor).order, _orders_on_offer(view))


def next_cell(view: View) -> View:
    cell = _after(cell_of(view), cells_on_offer(view))
    return view.with_state(replace(view.state(Cursor), cell=cell, row=0))


def next_order(view: View) -> View:
    order = _after(order_of(view), _orders_on_offer(view))
    return view.with_state(replace(view.state(Cursor), order=order, row=0))


def select(view: View, row: int) -> View:
    return view.with_state(replace(view.state(Cursor), row=row))


def selected_index(view: View, count: int) -> int:
    """The selected row, or the last if the threshold has since made the list shorter."""
    return min(view.state(Cursor).row, count - 1)


def _chosen(choice: str, offers: list[str]) -> str:
    return choice if choice in offers else offers[0]


def _after(choice: str, offers: list[str]) -> str:
    return offers[(offers.index(choice) + 1) % len(offers)]


def ranked_rows(view: View) -> Need[ScoredRows]:
    """Every row in order of score, after which any cell can be listed at once."""
    return Need("rows", view.model, partial(_rank, view.dataset), patience=0.03)


def _rank(dataset: Dataset, progress: Progress) -> ScoredRows:
    rows = dataset.rows(progress)
    progress.report("Ordering the rows")
    _ = rows.ranked
    return rows


def swap_needs(view: View, rows: ScoredRows) -> Iterator[Need[object]]:
    yield from filter(None, (against_pin.pairing(view), swapped.need(view, rows, order_of(view) == NEAREST)))


def by_score(view: View, rows: ScoredRows, cell: str) -> Listing | None:
    """A cell's rows, or None while they are being found. This does no work that grows with the data."""
    nearest = order_of(view) == NEAREST
    if cell in swapped.NOW_IN:
        return swapped.ready(view, rows, cell, nearest)
    if cell == REVIEW and view.rule.review is not None:
        return rows.flipped(view.cut, view.model.ranking.cut(view.rule.review), nearest)
    return rows.cell(cell, view.cut, nearest)


def count_listed(view: View) -> int | None:
    """How many rows the chosen cell has, or None until the rows have arrived."""
    rows = view.results.of(ranked_rows(view))
    listing = None if rows is None else by_score(view, rows, cell_of(view))
    return None if listing is None else len(listing)


def by_cost(view: View, rows: ScoredRows) -> Need[Listing]:
    """The chosen cell's rows from the costliest down, which takes a sort."""
    inputs = (view.model, cell_of(view), view.rule, view.baseline)
    return Need("rows by cost", inputs, lambda _: in_order(view, rows), patience=0.005)


def ready_listing(view: View, rows: ScoredRows) -> Listing | None:
    """The chosen cell's rows in the chosen order, or None while they are being sorted."""
    if order_of(view) == COSTLIEST:
        return view.results.of(by_cost(view, rows))
    return by_score(view, rows, cell_of(view))


def in_order(view: View, rows: ScoredRows) -> Listing:
    """The chosen cell's rows in the chosen order, however long that takes."""
    listing = by_score(view, rows, cell_of(view))
    if listing is None:
        listing = swapped.across_models(view, rows, cell_of(view), order_of(view) == NEAREST)
    return rows.costliest(listing) if order_of(view) == COSTLIEST else listing


def listed_places(view: View, progress: Progress) -> Array:
    """Where every listed row is in its table. This is slow work."""
    rows = view.dataset.rows(progress)
    listing = in_order(view, rows)
    return rows.places[listing.page(0, len(listing))]
