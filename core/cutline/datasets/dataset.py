"""One model's rows, wherever they are kept."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace

import polars as pl

from cutline.base import notes
from cutline.base.accounting import LeftOut
from cutline.base.errors import CutlineError, NoLabels
from cutline.base.notes import Note
from cutline.base.progress import Progress
from cutline.base.text import quoted
from cutline.columns.question import ColumnPreview
from cutline.columns.reading import Cost, Reading, Score
from cutline.evaluation import Evaluation, RowSource, SliceRanking
from cutline.metrics.deployment import Deployment
from cutline.ranking.ranking import Ranking
from cutline.ranking.rows import ScoredRows
from cutline.ranking.sorting import Array
from cutline.statistics.comparison import Pairs

_LEAST_MASS = 1e-60
"""Of a class. With much less, products of sums of weights would round to zero."""


@dataclass(frozen=True)
class FetchedRows:
    """Rows with all their columns."""

    places_in_words: list[str]
    """Such as "line 12"."""
    frame: pl.DataFrame


@dataclass(frozen=True, eq=False)
class Dataset(ABC):
    """The rows that a `Reading` names, for one of its scores: their ranking, and anything else on demand."""

    name: str
    reading: Reading
    score: Score
    ranking: Ranking
    left_out: LeftOut
    own_cut: float | None
    """The cut that gives the model's own calls, if they are in the table and one does."""
    source_notes: tuple[Note, ...]

    @property
    @abstractmethod
    def previews(self) -> tuple[ColumnPreview, ...]:
        """Every column of the source, with a few of its values."""

    @abstractmethod
    def pairs_with(self, other: RowSource, progress: Progress) -> Pairs | None:
        """The rows that both scored, or None if they are not known to be the same."""

    @abstractmethod
    def slices(self, column: str, progress: Progress) -> list[SliceRanking]:
        """A ranking for each group of rows that a column tells apart."""

    @abstractmethod
    def rows(self, progress: Progress) -> ScoredRows:
        """Each row's place, truth and score, in the source's order."""

    @abstractmethod
    def fetch(self, places: Array, progress: Progress) -> FetchedRows:
        """The rows at these places, in this order."""

    def split_at(self, cut: float) -> Ranking:
        """The ranking, with exact counts on each side of `cut`. Only an engine's bands can lack them."""
        return self.ranking

    def evaluation(self, prevalence: float | None = None) -> Evaluation:
        """These rows as they would count in use, where positives make up `prevalence` of all rows."""
        reading = self.reading
        if not self.ranking.mass:
            raise CutlineError(f"{self.name}: every weight in {quoted(reading.weight)} is zero.")
        if any(0 < side.mass < _LEAST_MASS for side in self.ranking.classes):
            raise CutlineError(
                f"{self.name}: the weights in {quoted(reading.weight)} add up to less than {_LEAST_MASS:g} in one "
                "class, which is too small to compute with. Multiply them all by one large number."
            )
        costs = _cost_factor(reading.cost_fp), _cost_factor(reading.cost_fn)
        evaluation = Evaluation(
            ranking=self.ranking,
            dataset=self,
            name=reading.name_of(self.score),
            score=self.score.expression,
            source=self.name,
            label=reading.label,
            positive=reading.classes.positive_name,
            negative=reading.classes.negative_name,
            left_out=self.left_out,
            assumptions=self._assumptions(prevalence),
            deployment=Deployment.of(self.ranking, costs, prevalence),
        )
        return self._starting_at_own_cut(evaluation)

    def _starting_at_own_cut(self, evaluation: Evaluation) -> Evaluation:
        if self.own_cut is None or self.score.calls is None:
            return evaluation
        usual_cut = self.ranking.at_or_above(self.ranking.cut(evaluation.starting_threshold))
        if usual_cut == self.own_cut:
            return evaluation
        assumptions = (*evaluation.assumptions, notes.OwnCut(self.score.calls.column))
        return replace(evaluation, own_threshold=evaluation.threshold_for(self.own_cut), assumptions=assumptions)

    def _assumptions(self, prevalence: float | None) -> tuple[Note, ...]:
        found: list[Note] = []
        if self.left_out.skipped:
            found.append(notes.Skipped(self.left_out.skipped))
        if self.reading.training and self.left_out.training:
            found.append(notes.TrainingLeftOut(self.reading.training.column, self.left_out.training))
        if self.reading.where:
            found.append(notes.Filtered(self.reading.where, self.left_out.by_filter))
        if prevalence is not None:
            found.append(notes.Rescaled(prevalence))
        if self.reading.weight:
            found.append(notes.Weighted(self.reading.weight))
        if self.reading.cluster and self.ranking.clusters:
            known = self.ranking.positive.clusters is not None
            found.append(notes.Clustered(self.reading.cluster, self.ranking.clusters, known))
        return (*found, *self.reading.notes, *self.source_notes)


def _cost_factor(cost: Cost) -> float | None:
    """A column's costs are already summed in the ranking, so they count once each."""
    return 1.0 if isinstance(cost, str) else cost


def no_usable_rows(source: str, reading: Reading, score: Score, left_out: LeftOut) -> CutlineError:
    """Why there is nothing to rank."""
    if not left_out.skipped and reading.training and left_out.training:
        split = quoted(reading.training.column)
        return CutlineError(f"Only training rows of {source} are left. To use them, name {split} in --where.")
    if left_out == LeftOut() and reading.count:
        return CutlineError(f"{source}: every count in {quoted(reading.count)} is zero.")
    if not left_out.skipped:
        return CutlineError(f"No row of {source} meets --where {quoted(reading.where, 200)}.")
    label, column = quoted(reading.label), quoted(score.column)
    return NoLabels(f"No row of {source} has both a label in {label} and a score in {column}.")
