"""The four kinds of rows that changed sides since the pin."""

import numpy as np

from cutline.base.progress import Progress
from cutline.ranking.rows import Listing, ScoredRows
from cutline.statistics.changes import SWAP_INTO
from cutline.statistics.comparison import Pairs
from cutline.study.against import pairs_with
from cutline_tui.state import against_pin
from cutline_tui.state.results import Need
from cutline_tui.state.view import View

NOW_IN = {kind: cell for cell, kind in SWAP_INTO.items()}
"""The cell to which each kind has moved."""

_NO_ROWS = Listing((np.empty(0, np.intp),))
_PATIENCE = 0.01


def need(view: View, rows: ScoredRows, nearest: bool) -> Need[dict[str, Listing]] | None:
    """None unless the pin is on another model, whose rows have been paired."""
    pairing = against_pin.pairing(view)
    pairs = view.results.of(pairing) if pairing else None
    if pairs is None:
        return None
    inputs = (view.model, view.cut, view.decision.baseline, nearest)
    return Need("swapped rows", inputs, lambda _: _every_kind(view, rows, pairs, nearest), _PATIENCE)


def ready(view: View, rows: ScoredRows, kind: str, nearest: bool) -> Listing | None:
    """None until they have been found. This does no work that grows with the data."""
    if view.pinned_on_this_score:
        return rows.moved_into(NOW_IN[kind], view.cut, _pinned_cut(view), nearest)
    wanted = need(view, rows, nearest)
    found = view.results.of(wanted) if wanted else None
    return found[kind] if found else None


def across_models(view: View, rows: ScoredRows, kind: str, nearest: bool) -> Listing:
    """What `ready` is waiting for, however long that takes."""
    assert view.baseline is not None
    pairs = pairs_with(view.model, view.baseline, Progress())
    return _every_kind(view, rows, pairs, nearest)[kind] if pairs else _NO_ROWS


def _pinned_cut(view: View) -> float:
    assert view.baseline is not None and view.baseline.model is not None
    return view.baseline.model.ranking.cut(view.baseline.rule.threshold)


def _every_kind(view: View, rows: ScoredRows, pairs: Pairs, nearest: bool) -> dict[str, Listing]:
    disagree = pairs.a.flagged(view.cut) != pairs.b.flagged(_pinned_cut(view))
    has_moved = np.isin(rows.places, pairs.a.places[disagree])
    return {kind: rows.cell(cell, view.cut, nearest).among(has_moved) for kind, cell in NOW_IN.items()}
