"""One model's scores against the truth. The app, the report and the Python API all read this."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn, Protocol

from cutline.base.errors import RowsUnavailable
from cutline.base.options import parse_threshold
from cutline.base.progress import Progress
from cutline.base.text import exact, inert
from cutline.columns.question import ColumnPreview
from cutline.decision.goals import DEFAULT_GOAL, UnmetGoal, parse_goal
from cutline.decision.search import search
from cutline.metrics.counts import Counts
from cutline.metrics.deployment import Deployment
from cutline.metrics.metric import Metric
from cutline.metrics.point import Point
from cutline.metrics.table import METRICS
from cutline.ranking import curves, thresholds
from cutline.ranking.ranking import Ranking
from cutline.ranking.rows import ScoredRows
from cutline.ranking.sorting import Array
from cutline.statistics import intervals
from cutline.statistics.calibration import Calibration, calibrate
from cutline.statistics.comparison import Comparison, Pairs, unpaired
from cutline.statistics.intervals import Interval
from cutline.statistics.slices import ENOUGH_ROWS, differences

if TYPE_CHECKING:
    import polars as pl


class Origin(Protocol):
    """The way back to the data, for what a ranking does not keep."""

    @property
    def columns(self) -> tuple[ColumnPreview, ...]: ...

    def pairs_with(self, other: "Origin") -> bool:
        """Whether the two are known to hold the same rows."""

    def slices(self, column: str, progress: Progress) -> list[tuple[str, str, Ranking]]:
        """Each slice's name, condition and ranking."""

    def rows(self, progress: Progress) -> ScoredRows: ...

    def fetch(self, places: Array, progress: Progress) -> "tuple[list[str], pl.DataFrame]":
        """Where these rows are, in words, and all their columns."""

    def split_at(self, cut: float) -> Ranking:
        """The ranking with the band that holds `cut` counted on each side of it."""


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    ranking: Ranking
    origin: Origin
    name: str
    source: str
    label: str
    positive: str
    negative: str
    skipped: int = 0
    assumptions: tuple[str, ...] = ()
    deployment: Deployment = field(default_factory=Deployment)
    classes: frozenset[str] = frozenset()
    converted: bool = False
    """The scores were confidences in a predicted class."""

    def __repr__(self) -> str:
        return f"<Evaluation of {self.name!r}: {self.rows:,} rows, {self.positives:,} of them {self.positive!r}>"

    @property
    def rows(self) -> int:
        return self.ranking.positive.rows + self.ranking.negative.rows

    @property
    def positives(self) -> int:
        return self.ranking.positive.rows

    @property
    def rule(self) -> str:
        return "<=" if self.ranking.lower_is_positive else ">="

    def rule_at(self, threshold: float) -> str:
        return inert(f"{self.name} {self.rule} {exact(threshold)}")

    @property
    def notes(self) -> tuple[str, ...]:
        """Everything that was assumed or left out, and anything that looks wrong."""
        hints = []
        if self.roc_auc is None:
            hints.append("There is only one class, so the curves and some metrics are undefined.")
        elif self.roc_auc < 0.5:
            hints.append("AUC is below 0.5, so the scores run backwards. Check --positive and --lower-is-positive.")
        return (*hints, *self.assumptions)

    def counts(self, cuts: Any) -> Counts:
        return self.deployment.counts(self.ranking, cuts)

    def has_counts_at(self, threshold: float) -> bool:
        """False only inside one of an engine's bands."""
        return self.ranking.bands is None or not self.ranking.bands.splits(self.ranking.cut(threshold))

    def exact_at(self, threshold: float) -> "Evaluation":
        """This evaluation, after one more query if it has no counts at the threshold."""
        if self.has_counts_at(threshold):
            return self
        return replace(self, ranking=self.origin.split_at(self.ranking.cut(threshold)))

    def at(self, threshold: float) -> Point:
        threshold = parse_threshold(threshold)
        counts = self.exact_at(threshold).counts(self.ranking.cut(threshold))
        # Net benefit takes the threshold as typed, not as rounded to the scores' type.
        probability = threshold if self.ranking.probabilities and 0 <= threshold < 1 else math.nan
        return Point(threshold, replace(counts, probability=probability), self.whole)

    @property
    def whole(self) -> bool:
        return not self.ranking.weighted and self.deployment.prevalence is None

    def threshold_for(self, cut: float) -> float:
        return thresholds.threshold_for(self.ranking, cut)

    @cached_property
    def starting_threshold(self) -> float:
        return thresholds.starting_threshold(self.ranking)

    @cached_property
    def stops(self) -> list[float]:
        return thresholds.stops(self.ranking)

    @cached_property
    def outline(self) -> tuple[Array, Counts]:
        """Enough cuts, from the top down, and their counts to draw any curve."""
        cuts = curves.trace_cuts(self.ranking)
        return cuts, self.counts(cuts)

    def choose(self, goal: str = DEFAULT_GOAL) -> Point:
        """The best point for a goal. Raises `UnmetGoal`, which holds the nearest point, if none meets it."""
        parsed = parse_goal(goal)
        found = search(self.ranking, self.deployment, parsed)
        point = self.at(self.threshold_for(found.cut))
        if found.met:
            return point
        shown = {metric.name: metric for metric in (*(each.metric for each in parsed.conditions), parsed.metric)}
        values = ", ".join(f"{name} {metric.show(point.value(metric))}" for name, metric in shown.items())
        reasons = [f'No threshold meets "{parsed.text}".', found.obstacle]
        raise UnmetGoal(
            " ".join(filter(None, [*reasons, f"The nearest is {self.rule_at(point.threshold)}, with {values}."])), point
        )

    @cached_property
    def _areas(self) -> tuple[float | None, float | None]:
        return curves.headline_areas(self.ranking, self.deployment.odds_shift)

    @property
    def roc_auc(self) -> float | None:
        return self._areas[0]

    @property
    def average_precision(self) -> float | None:
        return self._areas[1]

    @cached_property
    def pr_auc_trapezoid(self) -> float | None:
        return curves.trapezoid_pr_area(self.ranking, self.deployment.odds_shift)

    @cached_property
    def partial_auc(self) -> float | None:
        return curves.partial_auc(self.ranking)

    @cached_property
    def calibration(self) -> Calibration:
        return calibrate(self.ranking, self.deployment)

    @property
    def summary(self) -> dict[str, float | None]:
        return {name: self.summary_value(name) for name in SUMMARIES}

    def summary_value(self, name: str) -> float | None:
        value: float | None = getattr(self if hasattr(type(self), name) else self.calibration, name)
        return value

    @cached_property
    def bounds(self) -> dict[str, Interval]:
        """Guaranteed limits on the areas, where an engine counted in bands."""
        return curves.area_bounds(self.ranking, self.deployment.odds_shift)

    @cached_property
    def _auc_variance(self) -> float | None:
        return intervals.auc_variance(self.ranking, self.roc_auc)

    @property
    def roc_auc_interval(self) -> Interval | None:
        if self.roc_auc is None or self._auc_variance is None:
            return None
        return intervals.normal_interval(self.roc_auc, self._auc_variance)

    @cached_property
    def average_precision_interval(self) -> Interval | None:
        if self.deployment.prevalence is not None:
            return None
        return intervals.average_precision_interval(self.ranking, self.average_precision)

    def interval(self, metric: Metric, point: Point) -> Interval | None:
        return intervals.share_interval(metric, point.counts, self.ranking, self.deployment)

    def intervals(self, point: Point, bootstrap: bool = True) -> dict[str, Interval | None]:
        areas = {"roc_auc": self.roc_auc_interval}
        if bootstrap:
            areas["average_precision"] = self.average_precision_interval
        return areas | {
            name: self.interval(metric, point) for name, metric in METRICS.items() if metric.kind == "share"
        }

    def slices(self, column: str, progress: Progress | None = None) -> "dict[str, Slice]":
        return {
            name: Slice(
                name, where, replace(self, ranking=ranking, origin=_SliceOrigin(where), skipped=0, assumptions=())
            )
            for name, where, ranking in self.origin.slices(column, progress or Progress())
        }

    def compare(self, other: "Evaluation", progress: Progress | None = None) -> Comparison:
        """This model's ROC AUC minus the other's, paired where their rows are known to be the same."""
        if self.roc_auc is None or other.roc_auc is None:
            return Comparison(None, "no test: it takes both classes")
        difference = self.roc_auc - other.roc_auc
        if self.ranking.weighted or other.ranking.weighted:
            return Comparison(difference, "no test: DeLong's does not hold for weighted rows")
        if self.origin.pairs_with(other.origin):
            try:
                return Pairs.matching(*(each.origin.rows(progress or Progress()) for each in (self, other))).test
            except RowsUnavailable:
                return Comparison(difference, "no test: pairing needs rows, which stay in the engine")
        if self._auc_variance is None or other._auc_variance is None:
            return Comparison(difference, "no test: it takes two rows of each class")
        return unpaired(difference, (self._auc_variance, other._auc_variance), (self.rows, other.rows))


@dataclass(frozen=True)
class Slice:
    name: str
    where: str
    """The condition that selects its rows."""
    evaluation: Evaluation

    @property
    def small(self) -> bool:
        """Too few rows of a class for its rates to mean much."""
        return min(side.rows for side in self.evaluation.ranking.classes) < ENOUGH_ROWS

    def differences(self, point: Point, overall: Point, slices: int) -> dict[str, int]:
        """The rates at `point` that differ from all other rows' beyond noise: 1 if higher, and -1 if lower."""
        if self.evaluation.ranking.weighted:
            return {}
        return differences(point, overall, self.evaluation.deployment, slices)


@dataclass(frozen=True)
class _SliceOrigin:
    """A slice has only its ranking. Going back to the source would give the rows of the whole."""

    where: str
    columns: tuple[ColumnPreview, ...] = ()

    def pairs_with(self, other: Origin) -> bool:
        return False

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise RowsUnavailable(f"A slice keeps only its counts. For more, load the source with where={self.where!r}.")

    slices = rows = fetch = split_at = _refuse


SUMMARIES = {
    "roc_auc": "ROC AUC",
    "average_precision": "AP",
    "pr_auc_trapezoid": "PR area (trapezoid)",
    "partial_auc": "Partial AUC (FPR to 10%)",
    "brier": "Brier score",
    "log_loss": "Log loss",
    "ece": "ECE",
}
