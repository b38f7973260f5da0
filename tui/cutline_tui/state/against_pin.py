"""What changes against the pin. Between two models that takes a pass over the rows, so it is done in the background."""

from collections.abc import Iterator
from functools import partial

from cutline.metrics.table import METRICS
from cutline.statistics.changes import Swaps
from cutline.statistics.comparison import Pairs
from cutline.study.against import Against, against, pairs_with
from cutline.study.standing import Measured
from cutline_tui.state.results import Need
from cutline_tui.state.view import View

_PATIENCE = 0.01


def pairing(view: View) -> Need[Pairs | None] | None:
    """None unless the pin is on another model's rows."""
    baseline = view.baseline
    if baseline is None or baseline.model is None or view.pinned_on_this_score:
        return None
    return Need("pin pairs", (view.model, baseline.model), partial(pairs_with, view.model, baseline), _PATIENCE)


def has_same_rows(view: View) -> bool:
    """Whether rows can change sides. Another model's are taken to be the same until they prove not to be."""
    if (need := pairing(view)) is None:
        return view.pinned_on_this_score is not None
    outcome = view.results.outcome_of(need)
    return outcome is None or outcome.value is not None


def _comparing(view: View) -> Need[Against] | None:
    """None with no pin, and while its rows are being paired."""
    baseline, paired = view.baseline, pairing(view)
    if baseline is None or (paired and view.results.outcome_of(paired) is None):
        return None
    pairs = view.results.of(paired) if paired else None
    ours = Measured(view.model, view.threshold)
    inputs = (view.model, view.threshold, view.decision.baseline, view.active)
    return Need("against pin", inputs, lambda _: against(ours, baseline, pairs, list(METRICS.values())), _PATIENCE)


def needs(view: View) -> Iterator[Need[object]]:
    yield from filter(None, (pairing(view), _comparing(view)))


def result(view: View) -> Against | None:
    """None until it has arrived."""
    need = _comparing(view)
    return view.results.of(need) if need else None


def swaps(view: View) -> Swaps | None:
    """Along one score they follow from the counts, and never have to be waited for."""
    if pinned := view.pinned_on_this_score:
        caught, alarms = view.point.tp - pinned.tp, view.point.fp - pinned.fp
        return Swaps(max(caught, 0), max(-caught, 0), max(alarms, 0), max(-alarms, 0))
    found = result(view)
    return found.swaps if found else None
