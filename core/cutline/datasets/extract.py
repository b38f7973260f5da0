"""From batches of cells to checked arrays of truth, scores, weights and costs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cutline.base.progress import Progress
from cutline.columns.classes import ClassReader
from cutline.columns.plan import Plan
from cutline.ranking.sorting import Array
from cutline.tables.numbers import NumberReader, complement
from cutline.tables.table import Batch, Table
from cutline.tables.where import RowFilter


@dataclass(frozen=True)
class Predictions:
    """One model's usable rows from one batch."""

    batch: Batch
    usable: Array | None
    """Which of the batch's rows these are, if not all."""
    truth: Array
    scores: Array
    """Oriented as in a ranking."""
    weights: Array | None
    costs: Array | None
    """What it costs to get each row wrong, where a cost is a column."""

    def align(self, values: Array) -> Array:
        """Values for the batch's rows, without those for the rows that were skipped."""
        return values if self.usable is None else values[self.usable]


@dataclass(frozen=True, eq=False)
class Extraction:
    table: Table
    plan: Plan
    where: RowFilter
    lower_is_positive: bool

    def read(self, progress: Progress, also: Sequence[str] = ()) -> Iterator[list[Predictions]]:
        """For each batch, every model's predictions."""
        plan = self.plan
        as_written = [*plan.class_columns, *self.where.columns.values(), *also]
        numeric = set(plan.numeric_columns) - set(as_written)
        labels = ClassReader({plan.positive}, plan.others)
        calls = {s: ClassReader(c.positives, c.others, c.failures) for s in plan.scores if (c := s.confidence)}
        readers = {column: NumberReader() for column in plan.numeric_columns}

        for unfiltered in self.table.read([*as_written, *plan.numeric_columns], progress, numeric):
            batch = self.where.apply(unfiltered)
            if not batch.size:
                continue
            truth, labelled = labels.read(batch[plan.label])
            numbers = {column: self.table.numbers(batch, column, reader) for column, reader in readers.items()}
            models = []
            for score in plan.scores:
                scores = numbers[score.column]
                if score.confidence:
                    called_positive, called = calls[score].read(batch[score.confidence.column])
                    scores = np.where(called_positive, scores, complement(scores))
                    if called is not None:
                        scores[~called] = np.nan
                models.append(self._usable(batch, truth, labelled, scores, numbers))
            yield models

    def _usable(
        self, batch: Batch, truth: Array, labelled: Array | None, scores: Array, numbers: dict[str, Array]
    ) -> Predictions:
        usable = labelled
        if np.isnan(scores.min()):
            usable = ~np.isnan(scores) if labelled is None else labelled & ~np.isnan(scores)
        counted = np.True_ if usable is None else usable

        def amounts(column: str, used: Array | np.bool_, kind: str) -> Array:
            values = numbers[column].astype(np.float64, copy=False)
            if len(wrong := np.flatnonzero(used & ~((values >= 0) & (values < 1e60)))):
                value = batch[column][int(wrong[0])]
                problem = f"but a {kind} must be a finite number that is not negative."
                raise self.table.error(batch.places[wrong[0]], column, value, problem)
            return values

        weights = amounts(self.plan.weight, counted, "weight") if self.plan.weight else None
        costs = None
        if any(isinstance(cost, str) for cost in self.plan.costs):
            of_negative, of_positive = (
                amounts(cost, counted & (truth == side), "cost") if isinstance(cost, str) else 1.0
                for cost, side in zip(self.plan.costs, (False, True), strict=True)
            )
            costs = np.where(truth, of_positive, of_negative)
        if self.lower_is_positive:
            scores = -scores
        if usable is None:
            return Predictions(batch, None, truth, scores, weights, costs)
        weights, costs = (None if each is None else each[usable] for each in (weights, costs))
        return Predictions(batch, usable, truth[usable], scores[usable], weights, costs)
