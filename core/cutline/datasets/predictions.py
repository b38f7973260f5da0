"""From batches of cells to checked arrays of truth, scores, weights and costs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from cutline.base.progress import Progress
from cutline.columns.classes import ClassReader
from cutline.columns.reading import Cost, Reading, Score
from cutline.ranking.sorting import Array
from cutline.tables.numbers import NumberReader, complement
from cutline.tables.table import Batch, Table
from cutline.tables.where import RowFilter

MAX_AMOUNT = 1e60
"""Weights and costs stay below this, so that products of their sums are finite."""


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
        return _only(values, self.usable)

    @property
    def rows(self) -> Batch:
        return self.batch if self.usable is None else self.batch.keep(self.usable)


def read_predictions(
    table: Table, reading: Reading, progress: Progress, also: Sequence[str] = ()
) -> Iterator[list[Predictions]]:
    """For each batch that the filter leaves rows of, every model's predictions. The batches hold the columns `also`."""
    row_filter = RowFilter(table, reading.where)
    as_written = [*reading.class_columns, *row_filter.columns.values(), *also]
    parsed_early = set(reading.numeric_columns) - set(as_written)
    reader = _BatchReader(table, reading)
    for unfiltered in table.read([*as_written, *reading.numeric_columns], progress, parsed_early):
        batch = row_filter.apply(unfiltered)
        if batch.size:
            yield reader.read(batch)


@dataclass(frozen=True)
class _Cells:
    """What all the models share of one batch."""

    batch: Batch
    truth: Array
    labelled: Array | None
    numbers: dict[str, Array]


class _BatchReader:
    """Remembers, from batch to batch, how each column spells its classes and numbers."""

    def __init__(self, table: Table, reading: Reading) -> None:
        self._table = table
        self._reading = reading
        self._labels = ClassReader({reading.classes.positive_key}, reading.classes.other_keys)
        self._numbers = {column: NumberReader() for column in reading.numeric_columns}
        self._calls = {
            conversion: ClassReader(conversion.positives, conversion.others, conversion.failures)
            for score in reading.scores
            if (conversion := score.conversion)
        }

    def read(self, batch: Batch) -> list[Predictions]:
        truth, labelled = self._labels.read(batch[self._reading.label])
        numbers = {}
        for column, reader in self._numbers.items():
            numbers[column] = self._table.numbers(batch, column, reader)
        cells = _Cells(batch, truth, labelled, numbers)
        return [self._predictions(cells, score) for score in self._reading.scores]

    def _predictions(self, cells: _Cells, score: Score) -> Predictions:
        scores = self._scores(cells, score)
        usable = cells.labelled
        if np.isnan(scores.min()):
            usable = _both(~np.isnan(scores), usable)

        weights = costs = None
        if self._reading.weight:
            weights = _only(self._amounts(cells, self._reading.weight, usable, "weight"), usable)
        if self._reading.cost_columns:
            costs = _only(self._costs(cells, usable), usable)
        truth = _only(cells.truth, usable)
        return Predictions(cells.batch, usable, truth, _only(scores, usable), weights, costs)

    def _scores(self, cells: _Cells, score: Score) -> Array:
        scores = cells.numbers[score.column]
        if conversion := score.conversion:
            called_positive, called = self._calls[conversion].read(cells.batch[conversion.calls])
            scores = np.where(called_positive, scores, complement(scores))
            if called is not None:
                scores[~called] = np.nan
        return -scores if score.lower_is_positive else scores

    def _costs(self, cells: _Cells, usable: Array | None) -> Array:
        def of_class(cost: Cost, members: Array) -> Array | float:
            if not isinstance(cost, str):
                return 1.0  # A cost that is the same for every row is applied later, to the counts.
            return self._amounts(cells, cost, _both(members, usable), "cost")

        of_negatives = of_class(self._reading.cost_fp, ~cells.truth)
        of_positives = of_class(self._reading.cost_fn, cells.truth)
        return np.where(cells.truth, of_positives, of_negatives)

    def _amounts(self, cells: _Cells, column: str, used: Array | None, kind: str) -> Array:
        """A column of weights or costs, checked in the rows that are `used`."""
        values = cells.numbers[column].astype(np.float64, copy=False)
        allowed = (values >= 0) & (values < MAX_AMOUNT)
        wrong = np.flatnonzero(_both(~allowed, used))
        if len(wrong):
            first = int(wrong[0])
            problem = f"but a {kind} must be a finite number that is not negative."
            raise self._table.error(cells.batch.places[first], column, cells.batch[column][first], problem)
        return values


# In these two, a mask of None stands for every row, which spares the usual batch a copy.


def _only(values: Array, mask: Array | None) -> Array:
    return values if mask is None else values[mask]


def _both(mask: Array, other: Array | None) -> Array:
    return mask if other is None else mask & other
