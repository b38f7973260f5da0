"""One model's rule against the baseline."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from cutline.base.errors import RowsUnavailable
from cutline.base.progress import Progress
from cutline.evaluation import Evaluation
from cutline.metrics.metric import Metric
from cutline.statistics.changes import Crossing, Swaps, unpaired_interval
from cutline.statistics.comparison import Pairs
from cutline.statistics.shares import Interval
from cutline.study.baseline import Baseline
from cutline.study.standing import Measured


@dataclass(frozen=True)
class Against:
    change: dict[str, float | None]
    """Ours minus the baseline's, for each metric."""
    intervals: dict[str, Interval | None]
    """They are paired if there are `swaps`."""
    swaps: Swaps | None
    """None unless both sides have the same rows."""


def is_same_model(model: Evaluation, baseline: Baseline) -> bool:
    """An engine's model is counted again for each new threshold, and keeps its dataset."""
    return baseline.model is not None and baseline.model.dataset is model.dataset


def pairs_with(model: Evaluation, baseline: Baseline, progress: Progress) -> Pairs | None:
    """The rows that another model's baseline shares with this one. Finding them reads both."""
    if baseline.model is None or is_same_model(model, baseline):
        return None
    with suppress(RowsUnavailable):
        pairs = model.dataset.pairs_with(baseline.model.dataset, progress)
        if pairs and pairs.weigh_alike:
            return pairs
    return None


def against(ours: Measured, baseline: Baseline, pairs: Pairs | None, metrics: Sequence[Metric]) -> Against:
    """`pairs` are those from `pairs_with`."""
    model, new, old = ours.model, ours.point, baseline.point
    values = {metric.name: (new.value(metric), old.value(metric)) for metric in metrics}
    defined = {name: (now, before) for name, (now, before) in values.items() if now is not None and before is not None}
    change = {name: now - before for name, (now, before) in defined.items()}
    # The cells do not say how the costs of single rows vary.
    measurable = [
        each for each in metrics if each.name in defined and not (each.needs_costs and model.ranking.has_row_costs)
    ]

    crossing = _crossing(ours, baseline, pairs)
    intervals: dict[str, Interval | None] = {}
    if crossing is None:
        of_new, of_old = ours.intervals_of(measurable), baseline.standing.intervals_of(measurable)
        intervals = {name: unpaired_interval(*defined[name], of_new[name], of_old[name]) for name in of_new}
    elif not model.uncertainty.obstacle:
        intervals = crossing.intervals(measurable, model.deployment, new, old)
    return Against(
        change={name: change.get(name) for name in values},
        intervals={name: intervals.get(name) for name in values},
        swaps=crossing.swaps(model.deployment.scales, model.whole) if crossing else None,
    )


def _crossing(ours: Measured, baseline: Baseline, pairs: Pairs | None) -> Crossing | None:
    if baseline.model is None:
        return None
    new_cut = ours.model.ranking.cut(ours.threshold)
    old_cut = baseline.model.ranking.cut(baseline.rule.threshold)
    if not is_same_model(ours.model, baseline):
        return Crossing.of_pairs(pairs, new_cut, old_cut) if pairs else None
    new = ours.model.exact_at(ours.threshold).uncertainty.tally(new_cut)
    old = baseline.model.uncertainty.tally(old_cut)
    return Crossing.of_one_score(new, old, looser=(new_cut < old_cut) - (new_cut > old_cut))
