"""One model's scores against the truth. The app, the report and the Python API all read this."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, NoReturn, Protocol

from cutline.base.accounting import LeftOut
from cutline.base.errors import CutlineError, RowsUnavailable
from cutline.base.notes import ConstantScore, Note, OneClass, RunsBackwards
from cutline.base.options import parse_threshold
from cutline.base.progress import Progress
from cutline.decision.goals import DEFAULT_GOAL, Goal, UnmetGoal, parse_goal
from cutline.decision.new_data import OnNewData, without_luck
from cutline.decision.rule import Rule
from cutline.decision.search import rounding_tolerance, search
from cutline.metrics.counts import Counts
from cutline.metrics.deployment import Deployment
from cutline.metrics.metric import Metric
from cutline.metrics.point import Point
from cutline.metrics.table import METRICS
from cutline.ranking import curves, thresholds
from cutline.ranking.ranking import Ranking
from cutline.ranking.rows import ScoredRows
from cutline.ranking.sorting import Array
from cutline.statistics.areas import normal_interval
from cutline.statistics.calibration import Calibration, calibrate
from cutline.statistics.comparison import Comparison, Pairs, unpaired, worse_than_chance
from cutline.statistics.intervals import PointIntervals
from cutline.statistics.shares import Interval
from cutline.statistics.slices import ENOUGH_ROWS, differences
from cutline.statistics.tally import Tally
from cutline.statistics.uncertainty import Spread, Uncertainty


class PlaceInTime(NamedTuple):
    """Which period a slice is."""

    period: str
    """Such as "week"."""
    number: int
    """The next period has one more, so a jump is a gap."""
    is_in_utc: bool = False
    """Whether the times had a zone or offsets, so that periods may not start at their own midnight."""


class Unlabelled(NamedTuple):
    """Rows that have a score and no label yet. They are in no metric, but would be in the queue."""

    rows: int
    flagged: int


@dataclass(frozen=True)
class SliceRanking:
    name: str
    where: str
    ranking: Ranking
    in_time: PlaceInTime | None = None


class RowSource(Protocol):
    """What an evaluation asks of its `Dataset`, for whatever a ranking does not keep."""

    def pairs_with(self, other: "RowSource", progress: Progress) -> Pairs | None: ...

    def slices(self, column: str, progress: Progress) -> list[SliceRanking]: ...

    def rows(self, progress: Progress) -> ScoredRows: ...

    def split_at(self, cut: float) -> Ranking: ...


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """One model's scores against the truth, from `cutline.evaluate` or `cutline.load`.

    `at` and `choose` give the counts and metrics at one threshold. `roc_auc`, `average_precision` and `summary` cover
    all thresholds, and `notes` says what was assumed or left out. A value that is undefined is None.
    """

    ranking: Ranking
    dataset: RowSource
    name: str
    """The column of scores or, where several models share that, what tells this one apart."""
    score: str
    source: str
    label: str
    positive: str
    negative: str
    left_out: LeftOut = field(default_factory=LeftOut)
    """How many rows of the source were not used, for each reason."""
    own_threshold: float | None = None
    """Where the model's own predictions were cut, if that is not where a threshold usually starts."""
    assumptions: tuple[Note, ...] = ()
    deployment: Deployment = field(default_factory=Deployment)

    def __repr__(self) -> str:
        return f"<Evaluation of {self.name!r}: {self.rows:,} rows, {self.positives:,} of them {self.positive!r}>"

    def __getstate__(self) -> dict[str, object]:
        """A dataset stays behind unless it says otherwise, since an engine's holds a connection and a password."""
        if getattr(self.dataset, "can_be_pickled", False):
            return vars(self)
        why = f"A pickled evaluation of {self.source} keeps only its counts. For more, load it again."
        return vars(self) | {"dataset": _CountsOnly(why)}

    # What was read

    @property
    def rows(self) -> int:
        """How many rows have both a label and a score, whatever their weights."""
        return self.ranking.positive.rows + self.ranking.negative.rows

    @property
    def positives(self) -> int:
        """How many of the rows are of the positive class."""
        return self.ranking.positive.rows

    @property
    def skipped(self) -> int:
        """How many rows have no label or no score."""
        return self.left_out.skipped

    @property
    def whole(self) -> bool:
        """The cells count rows, and are not sums of weights or rescaled."""
        return not self.ranking.weighted and self.deployment.prevalence is None

    def unit_of(self, amount: float | None) -> str:
        """What an amount such as `flagged` is counted in."""
        if self.whole:
            return "row" if amount == 1 else "rows"
        return "by weight" if self.ranking.weighted else "rescaled"

    @property
    def notes(self) -> tuple[str, ...]:
        """A sentence on anything that looks wrong, and on everything that was assumed or left out."""
        return tuple(str(note) for note in self.noted)

    @property
    def noted(self) -> tuple[Note, ...]:
        """The `notes`, as values."""
        if self.roc_auc is None:
            return (OneClass(), *self.assumptions)
        if self.ranking.lowest == self.ranking.highest:
            return (ConstantScore(), *self.assumptions)
        if worse_than_chance(self.ranking, self.roc_auc):
            return (RunsBackwards(), *self.assumptions)
        return self.assumptions

    # One threshold

    def at(self, threshold: float) -> Point:
        """The counts and metrics when rows are flagged from this threshold on, ties included."""
        threshold = parse_threshold(threshold)
        counts = self.exact_at(threshold).counts(self.ranking.cut(threshold))
        # Net benefit takes the threshold as typed, not as rounded to the scores' type.
        is_probability = self.ranking.probabilities and 0 <= threshold < 1
        counts = replace(counts, probability=threshold if is_probability else math.nan)
        return Point(threshold, counts, self.whole)

    def unlabelled_at(self, threshold: float) -> Unlabelled | None:
        """How many rows have a score and no label, and how many of those are flagged. None if there are none."""
        if (scores := self.exact_at(threshold).ranking.unlabelled) is None:
            return None
        return Unlabelled(scores.rows, int(scores.mass_at_least(self.ranking.cut(threshold))))

    def choose(self, goal: str = DEFAULT_GOAL, baseline: Point | None = None) -> Point:
        """The best point for a goal, such as "max recall where fpr <= 1%", out of every distinct score.

        A condition such as "fpr <= baseline" takes its bound from the `baseline` point, which may be another model's.

        Raises:
            UnmetGoal: No threshold meets the goal's conditions. Its `nearest` is the point that comes closest.
        """
        parsed = parse_goal(goal).resolved(baseline)
        found = search(self.uncertainty, self.deployment, parsed)
        point = self.at(self.threshold_for(found.cut))
        if not found.met:
            raise UnmetGoal(self._why_unmet(parsed, found.obstacle, point), point)
        return point

    def meets(self, goal: str, point: Point, baseline: Point | None = None) -> bool:
        """Whether a goal's conditions hold at a point of these rows, leaving aside any confidence."""
        tolerance = rounding_tolerance(self.ranking, self.deployment)
        conditions = parse_goal(goal).resolved(baseline).conditions
        return not any(each.limit.shortfall(each.metric.values(point.counts), tolerance) for each in conditions)

    def _why_unmet(self, goal: Goal, obstacle: str, nearest: Point) -> str:
        metrics = [*(condition.metric for condition in goal.conditions), goal.metric]
        values = {metric.name: metric.show(nearest.value(metric)) for metric in metrics}
        figures = ", ".join(f"{name} {value}" for name, value in values.items())
        sentences = [
            f'No threshold meets "{goal.text}".',
            obstacle,
            f"The nearest is {self.rule_at(nearest.threshold)}, with {figures}.",
        ]
        return " ".join(sentence for sentence in sentences if sentence)

    def rule_at(self, threshold: float) -> Rule:
        return Rule(self.score, threshold, self.ranking.lower_is_positive)

    def counts(self, cuts: float | Array) -> Counts:
        """The cells at one cut, or at each of an array of them."""
        return self.deployment.counts(self.ranking, cuts)

    def has_counts_at(self, threshold: float) -> bool:
        """False only inside one of an engine's bands."""
        bands = self.ranking.bands
        return bands is None or not bands.splits(self.ranking.cut(threshold))

    def exact_at(self, threshold: float) -> "Evaluation":
        """This evaluation, after one more query if it has no counts at the threshold."""
        if self.has_counts_at(threshold):
            return self
        return replace(self, ranking=self.dataset.split_at(self.ranking.cut(threshold)))

    def threshold_for(self, cut: float) -> float:
        """The shortest decimal that flags the same rows as `cut`."""
        return thresholds.threshold_for(self.ranking, cut)

    @cached_property
    def starting_threshold(self) -> float:
        """Where the threshold stands until someone chooses one."""
        if self.own_threshold is not None:
            return self.own_threshold
        return thresholds.starting_threshold(self.ranking)

    # All thresholds

    @cached_property
    def stops(self) -> list[float]:
        """The cuts between which the arrow keys move."""
        return thresholds.stops(self.ranking)

    @cached_property
    def trace(self) -> tuple[Array, Counts]:
        """Enough cuts, from the top down, and their counts to draw any curve."""
        cuts = curves.trace_cuts(self.ranking)
        return cuts, self.counts(cuts)

    @cached_property
    def _areas(self) -> tuple[float | None, float | None]:
        return curves.headline_areas(self.ranking, self.deployment.odds_shift)

    @property
    def roc_auc(self) -> float | None:
        """The chance that a positive outranks a negative. A tie counts half."""
        roc_auc, _ = self._areas
        return roc_auc

    @property
    def average_precision(self) -> float | None:
        """Precision, summed over the steps of recall."""
        _, average_precision = self._areas
        return average_precision

    @cached_property
    def pr_auc_trapezoid(self) -> float | None:
        """The area under the precision-recall curve, with straight lines between its points."""
        return curves.trapezoid_pr_area(self.ranking, self.deployment.odds_shift)

    @cached_property
    def partial_auc(self) -> float | None:
        """The ROC area up to a false positive rate of 10%, standardised so that 0.5 is chance."""
        return curves.partial_auc(self.ranking)

    @cached_property
    def calibration(self) -> Calibration:
        """The observed rate in `bins` of score and, for probabilities, `brier`, `log_loss` and `ece`."""
        return calibrate(self.ranking, self.deployment)

    @property
    def summary(self) -> dict[str, float | None]:
        """Every figure that covers all thresholds, by name."""
        return {name: summary.measure(self) for name, summary in SUMMARIES.items()}

    # How sure the figures are

    @cached_property
    def bounds(self) -> dict[str, Interval]:
        """Guaranteed limits on the areas, where an engine counted in bands."""
        return curves.area_bounds(self.ranking, self.deployment.odds_shift)

    @cached_property
    def uncertainty(self) -> Uncertainty:
        """How the rows came about: independently, with weights or in clusters."""
        return Uncertainty.of(self.ranking)

    @cached_property
    def _spread_of_auc(self) -> Spread | None:
        if self.roc_auc is None or self.uncertainty.obstacle:
            return None
        return self.uncertainty.spread_of_auc(self.roc_auc)

    @cached_property
    def roc_auc_interval(self) -> Interval | None:
        if self.roc_auc is None or self._spread_of_auc is None:
            return None
        return self.uncertainty.auc_interval(self.roc_auc, self._spread_of_auc)

    @property
    def delong_interval(self) -> Interval | None:
        """The interval of ROC AUC that papers ask for. It is too narrow near 1, and with few rows of a class."""
        if self.roc_auc is None or (spread := self._spread_of_auc) is None:
            return None
        return normal_interval(self.roc_auc, spread.variance, freedom=spread.widening.freedom)

    @cached_property
    def average_precision_interval(self) -> Interval | None:
        if self.average_precision is None or self._spread_of_auc is None or self.deployment.prevalence is not None:
            return None
        return self.uncertainty.average_precision_interval(self.average_precision)

    def tally(self, threshold: float) -> Tally | None:
        """The cells with what tells how they would vary, if anything does. With clusters, that takes a pass."""
        exact = self.exact_at(threshold)
        if exact.uncertainty.obstacle:
            return None
        return exact.uncertainty.tally(self.ranking.cut(threshold))

    def intervals_of(self, metrics: Iterable[Metric], point: Point) -> dict[str, Interval | None]:
        """The 95% interval of each of these metrics at a point, by name."""
        tally = self.tally(point.threshold)
        if tally is None:
            return {metric.name: None for metric in metrics}
        around = PointIntervals(point.counts, tally, self.deployment)
        # The four cells do not say how the costs of single rows vary.
        own_costs = self.ranking.has_row_costs
        return {metric.name: None if metric.needs_costs and own_costs else around.of(metric) for metric in metrics}

    def intervals(self, point: Point) -> dict[str, Interval | None]:
        """The 95% interval of ROC AUC, of average precision, and of each metric at a point, by name."""
        of_areas = {
            "roc_auc": self.roc_auc_interval,
            "roc_auc_delong": self.delong_interval,
            "average_precision": self.average_precision_interval,
        }
        return of_areas | self.intervals_of(METRICS.values(), point)

    def on_new_data(self, goal: str = DEFAULT_GOAL, baseline: Point | None = None) -> OnNewData:
        """What to expect on new rows from the threshold that `choose` gives, whose own figures are partly luck.

        Raises:
            UnmetGoal: No threshold meets the goal's conditions.
            CutlineError: The rows cannot be resampled, as when their clusters stay in an engine.
        """
        expected = self.expected_at(self.choose(goal, baseline), goal, baseline)
        if expected is None:
            raise CutlineError(f"Cannot tell what to expect on new data, because {self.uncertainty.obstacle}.")
        return expected

    def expected_at(self, chosen: Point, goal: str, baseline: Point | None) -> OnNewData | None:
        """As `on_new_data`, for the point that a goal has already chosen or come nearest to."""
        if self.uncertainty.obstacle:
            return None
        parsed = parse_goal(goal).resolved(baseline)
        metrics = METRICS | {metric.name: metric for metric in parsed.metrics}
        luck = without_luck(self.uncertainty, self.deployment, parsed, chosen)
        expected = Point(chosen.threshold, luck.counts, whole=False)
        thresholds = [chosen.threshold, *map(self.threshold_for, luck.cuts)]
        return OnNewData(
            metrics={name: expected.value(metric) for name, metric in metrics.items()},
            intervals=self.intervals_of(metrics.values(), expected),
            threshold_interval=(min(thresholds), max(thresholds)),
        )

    # Back to the rows

    def slices(self, column: str, progress: Progress | None = None) -> "dict[str, Slice]":
        """The groups of rows that a column tells apart, by name. Each has an `evaluation` of its own."""
        slices = {}
        for part in self.dataset.slices(column, progress or Progress()):
            why = f"A slice keeps only its counts. For more, load the source with where={part.where!r}."
            dataset = _CountsOnly(why)
            evaluation = replace(
                self,
                ranking=part.ranking,
                dataset=dataset,
                left_out=LeftOut(),
                assumptions=(),
                deployment=replace(self.deployment, of_a_part=True),
            )
            slices[part.name] = Slice(part.name, part.where, evaluation, part.in_time)
        return slices

    def compare(self, other: "Evaluation", progress: Progress | None = None) -> Comparison:
        """This model's ROC AUC minus the other's, with DeLong's test: paired, if the rows are known to be the same."""
        if self.roc_auc is None or other.roc_auc is None:
            return Comparison(None, "no test: it takes both classes")
        difference = self.roc_auc - other.roc_auc
        try:
            if pairs := self.dataset.pairs_with(other.dataset, progress or Progress()):
                return pairs.test
        except RowsUnavailable:
            return Comparison(difference, "no test: pairing needs rows, which stay in the engine")
        ours, theirs = self._spread_of_auc, other._spread_of_auc
        if ours is None or theirs is None:
            obstacle = self.uncertainty.obstacle or other.uncertainty.obstacle or "it takes two rows of each class"
            return Comparison(difference, f"no test: {obstacle}")
        qualifier = self.uncertainty.qualifier or other.uncertainty.qualifier
        return unpaired(difference, (ours, theirs), (self.rows, other.rows), qualifier)


@dataclass(frozen=True)
class Slice:
    """One group of a model's rows."""

    name: str
    where: str
    """The SQL condition that selects its rows."""
    evaluation: Evaluation
    in_time: PlaceInTime | None = None

    @property
    def small(self) -> bool:
        """Too few rows of a class, or too few clusters, for its rates to mean much."""
        ranking = self.evaluation.ranking
        return min(ranking.positive.rows, ranking.negative.rows, ranking.clusters or ENOUGH_ROWS) < ENOUGH_ROWS

    def differences(self, threshold: float, whole: Tally | None, slices: int) -> dict[str, int]:
        """The rates that differ from all other rows' beyond noise: 1 if higher, and -1 if lower."""
        part = self.evaluation.tally(threshold)
        if part is None or whole is None:
            return {}
        return differences(part, whole, slices)


@dataclass(frozen=True)
class _CountsOnly:
    """Stands in for a dataset that cannot go back to its rows: a slice's, or an engine's once it is pickled."""

    why: str
    can_be_pickled = True

    def pairs_with(self, other: RowSource, progress: Progress) -> None:
        return None

    def _refuse(self, *_: object, **__: object) -> NoReturn:
        raise RowsUnavailable(self.why)

    slices = rows = split_at = _refuse


@dataclass(frozen=True)
class Summary:
    """A figure that covers all thresholds."""

    label: str
    measure: Callable[[Evaluation], float | None]
    aliases: tuple[str, ...] = ()
    at_most_one: bool = True
    needs_probabilities: bool = False


SUMMARIES = {
    "roc_auc": Summary("ROC AUC", lambda model: model.roc_auc, aliases=("auc", "auroc")),
    "average_precision": Summary("AP", lambda model: model.average_precision, aliases=("ap",)),
    "pr_auc_trapezoid": Summary("PR area (trapezoid)", lambda model: model.pr_auc_trapezoid),
    "partial_auc": Summary("Partial AUC (FPR to 10%)", lambda model: model.partial_auc, aliases=("pauc",)),
    "eer": Summary(
        "Equal error rate",
        lambda model: curves.equal_error_rate(model.ranking),
        aliases=("equal_error_rate",),
    ),
    "brier": Summary("Brier score", lambda model: model.calibration.brier, needs_probabilities=True),
    "miscalibration": Summary(
        "Brier miscalibration",
        lambda model: model.calibration.miscalibration,
        needs_probabilities=True,
    ),
    "discrimination": Summary(
        "Brier discrimination",
        lambda model: model.calibration.discrimination,
        needs_probabilities=True,
    ),
    "uncertainty": Summary(
        "Brier uncertainty",
        lambda model: model.calibration.uncertainty,
        needs_probabilities=True,
    ),
    "log_loss": Summary(
        "Log loss",
        lambda model: model.calibration.log_loss,
        aliases=("logloss",),
        at_most_one=False,
        needs_probabilities=True,
    ),
    "ece": Summary("ECE", lambda model: model.calibration.ece, needs_probabilities=True),
}
