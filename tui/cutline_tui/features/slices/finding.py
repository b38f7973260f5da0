"""Which column the tab slices by: the user's, or else the worst that a search finds."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from cutline.base.progress import Progress
from cutline.datasets.local import LocalDataset
from cutline_tui.state.results import Need
from cutline_tui.state.view import View

if TYPE_CHECKING:
    from cutline.datasets.column_search import Candidates, Search

_PATIENCE = 0.05


def needs(view: View) -> Iterator[Need[object]]:
    """Once the rows have been drawn, the search goes on ordering the list of columns even if the user picks one."""
    if view.options.by is None or _drawn(view):
        yield from _steps(view)


def search_of(view: View) -> "Search | None":
    """None until it has arrived, and if there is to be none."""
    need = _search(view)
    return view.results.of(need) if need else None


def column_of(view: View) -> str | None:
    if view.options.by is not None:
        return view.options.by
    search = search_of(view)
    return search.columns[0] if search and search.columns else None


def columns_tried(view: View) -> int:
    """How many columns had a chance to be the one shown. A user who picks from the ranked list has tried them all."""
    drawn = _drawn(view)
    return len(drawn.codes) if drawn and column_of(view) in drawn.codes else 1


def excuse(view: View) -> str | None:
    """How far the search has got, or why it failed. None if there is none to wait for."""
    waiting = [step for step in _steps(view) if view.results.of(step) is None]
    return view.results.excuse(waiting[0]) if waiting else None


def _steps(view: View) -> list[Need[object]]:
    return [need for need in (_candidates(view), _search(view)) if need]


def _candidates(view: View) -> "Need[Candidates] | None":
    """None for an engine, where each column would take a query."""
    dataset = view.dataset
    if not isinstance(dataset, LocalDataset):
        return None

    def read(progress: Progress) -> "Candidates":
        from cutline.datasets.column_search import candidates_of

        return candidates_of(dataset, progress)

    return Need("slice candidates", view.model, read, _PATIENCE)


def _drawn(view: View) -> "Candidates | None":
    need = _candidates(view)
    return view.results.of(need) if need else None


def _search(view: View) -> "Need[Search] | None":
    """It is made at the threshold with which the tab opens, so the column holds still while that moves."""
    candidates = _drawn(view)
    if candidates is None:
        return None

    def rank(progress: Progress) -> "Search":
        from cutline.datasets.column_search import search

        return search(candidates, view.cut, progress)

    return Need("slice search", view.model, rank, _PATIENCE, perishable=True)
