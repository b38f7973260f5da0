"""From batches of cells to checked arrays of truth, scores, weights and costs."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from cutline.base.accounting import LeftOut
from cutline.base.progress import Progress
from cutline.columns.class_reader import ClassReader, Membership
from cutline.columns.reading import Cost, Reading, Score, Subset
from cutline.datasets.clusters import cluster_keys
from cutline.datasets.own_cut import OwnCut
from cutline.ranking.sorting import Array
from cutline.tables.batch import Batch
from cutline.tables.numbers import NumberReader, complement
from cutline.tables.table import Table
from cutline.tables.where import RowFilter

MAX_AMOUNT = 1e60
"""Weights and costs stay below this, so that products of their sums are finite."""
MAX_COUNT = 1e12


class UnlabelledRows(NamedTuple):
    """A model's rows in one batch that have a score and no label."""

    positions: Array
    scores: Array
    counts: Array | None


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
    counts: Array | None
    clusters: Array | None
    """A key that the rows of one cluster share."""
    unlabelled: UnlabelledRows | None = None

    def align(self, values: Array) -> Array:
        """Values for the batch's rows, without those for the rows that were skipped."""
        return _only(values, self.usable)

    @property
    def rows(self) -> Batch:
        return self.batch if self.usable is None else self.batch.keep(self.usable)


@dataclass(frozen=True)
class _Cells:
    """What all the models share of one batch."""

    batch: Batch
    truth: Array
    labelled: Array | None
    missing: Array | None
    """Rows with no label, other than those whose label says to ignore them."""
    numbers: dict[str, Array]
    counts: Array | None
    clusters: Array | None


class _Model:
    """What is read for one model alone, and what has been found out about it so far."""

    def __init__(self, score: Score, find_cut: bool) -> None:
        self.score = score
        self.left_out = LeftOut()
        self.own_cut = OwnCut()
        self.own_rows = _SubsetReader(score.stacked.rows) if score.stacked else None
        needs_calls = score.converted or find_cut
        self.calls = _SubsetReader(score.calls, strict=False) if score.calls and needs_calls else None


class _SubsetReader:
    def __init__(self, subset: Subset, strict: bool = True) -> None:
        self.column = subset.column
        self._reader = ClassReader(subset.keys, subset.other_keys, ignored=() if strict else None)

    def read(self, batch: Batch) -> Membership:
        return self._reader.read(batch[self.column])


class PredictionReader:
    """Reads a table as a `Reading` says, and accounts for every row that it leaves out."""

    def __init__(
        self,
        table: Table,
        reading: Reading,
        find_cuts: bool = False,
        number_readers: dict[str, NumberReader] | None = None,
    ) -> None:
        """`number_readers` know how earlier rows wrote their numbers. Any that are missing are added."""
        self._table = table
        self._reading = reading
        self._filter = RowFilter(table, reading.where)
        self._training = _SubsetReader(reading.training) if reading.training else None
        classes = reading.classes
        self._labels = ClassReader({classes.positive_key}, classes.other_keys, classes.ignored_keys)
        self._ignored = ClassReader(classes.ignored_keys, (), ignored=None)
        known = {} if number_readers is None else number_readers
        self._numbers = {column: known.setdefault(column, NumberReader()) for column in reading.numeric_columns}
        self._models = [_Model(score, find_cuts) for score in reading.scores]

    def left_out(self, index: int) -> LeftOut:
        return self._models[index].left_out

    def own_cut(self, index: int) -> float | None:
        return self._models[index].own_cut.cut

    def read(
        self, progress: Progress, also: Sequence[str] = (), watched: Mapping[str, Collection[str]] | None = None
    ) -> Iterator[list[Predictions]]:
        """For each batch that has rows left, every model's predictions. The batches also hold the columns `also`.

        Raises `NewClass` if the label or a `watched` column has a class that was not expected.
        """
        watchers = {column: ClassReader(keys, ()) for column, keys in (watched or {}).items()}
        spelled = [column for column in self._filter.columns.values() if column not in self._filter.numeric]
        as_written = [*self._class_columns(), *spelled, *also, *watchers]
        if self._reading.cluster:
            as_written.append(self._reading.cluster)
        as_numbers = [*self._numbers, *self._filter.numeric]
        for whole in self._table.read([*as_written, *as_numbers], progress, set(as_numbers) - set(as_written)):
            for column, watcher in watchers.items():
                watcher.read(whole[column])
            batch = self._wanted_rows(whole)
            if batch.size:
                cells = self._cells(batch)
                yield [self._predictions(cells, model) for model in self._models]

    def _class_columns(self) -> list[str]:
        readers = [self._training, *(each for model in self._models for each in (model.own_rows, model.calls))]
        return [self._reading.label, *(reader.column for reader in readers if reader)]

    def _wanted_rows(self, whole: Batch) -> Batch:
        filtered = held_out = self._filter.apply(whole)
        if self._training and filtered.size:
            held_out = filtered.keep(~self._training.read(filtered).chosen)
        if held_out is not whole:
            read, past_filter, wanted = map(self._rows_in, (whole, filtered, held_out))
            for model in self._models:
                model.left_out.by_filter += read - past_filter
                model.left_out.training += past_filter - wanted
        return held_out

    def _rows_in(self, batch: Batch) -> int:
        """With the rows that each stands for. One that is left out may have no count, and is then one row."""
        if self._reading.count is None or not batch.size:
            return batch.size
        counts = NumberReader().read(batch[self._reading.count]).floats
        return int(np.where(_is_a_count(counts), counts, 1).sum(dtype=np.float64))

    def _cells(self, batch: Batch) -> _Cells:
        truth, labelled, missing = self._classes(batch[self._reading.label])
        numbers = {}
        for column, reader in self._numbers.items():
            numbers[column] = self._table.numbers(batch, column, reader)
        cluster = self._reading.cluster
        clusters = cluster_keys(batch[cluster]) if cluster else None
        return _Cells(batch, truth, labelled, missing, numbers, self._counts(batch, numbers), clusters)

    def _classes(self, labels: pl.Series) -> tuple[Array, Array | None, Array | None]:
        """Which rows are positive, which have a label, and which are still waiting for one."""
        truth, labelled = self._labels.read(labels)
        if labelled is None:
            return truth, None, None
        classes = self._reading.classes
        missing = ~labelled & ~self._ignored.read(labels).chosen if classes.ignored_keys else ~labelled
        if classes.missing_key is None:
            return truth, labelled, missing
        return truth | (missing & (classes.missing_key == classes.positive_key)), labelled | missing, None

    def _counts(self, batch: Batch, numbers: dict[str, Array]) -> Array | None:
        if (column := self._reading.count) is None:
            return None
        counts = numbers[column].astype(np.float64, copy=False)
        problem = "but a count must be a whole number that is not negative. For fractions, use --weight."
        self._refuse_any(~_is_a_count(counts), batch, column, problem)
        return counts

    def _predictions(self, cells: _Cells, model: _Model) -> Predictions:
        calls = model.calls.read(cells.batch) if model.calls else None
        scores = _scores(cells, model.score, calls)
        own = model.own_rows.read(cells.batch).chosen if model.own_rows else None
        usable = _usable_rows(cells, model, scores, own)
        if calls is not None and not model.score.converted:
            with_a_call = usable if calls.known is None else _both(calls.known, usable)
            model.own_cut.add(_only(scores, with_a_call), _only(calls.chosen, with_a_call))

        weights = costs = None
        if self._reading.weight:
            weights = _only(self._amounts(cells, self._reading.weight, usable, "weight"), usable)
        if self._reading.cost_columns:
            costs = _only(self._costs(cells, usable), usable)
        return Predictions(
            batch=cells.batch,
            usable=usable,
            truth=_only(cells.truth, usable),
            scores=_only(scores, usable),
            weights=weights,
            costs=costs,
            counts=None if cells.counts is None else _only(cells.counts, usable),
            clusters=None if cells.clusters is None else _only(cells.clusters, usable),
            unlabelled=_unlabelled_rows(cells, scores, own),
        )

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
        problem = f"but a {kind} must be a number that is not negative, and is below {MAX_AMOUNT:g}."
        self._refuse_any(_both(~allowed, used), cells.batch, column, problem)
        return values

    def _refuse_any(self, wrong: Array, batch: Batch, column: str, problem: str) -> None:
        if wrong.any():
            first = int(wrong.argmax())
            raise self._table.error(batch.places[first], column, batch[column][first], problem)


def _is_a_count(values: Array) -> Array:
    whole: Array = (values >= 0) & (values <= MAX_COUNT) & (values == np.floor(values))
    return whole


def _scores(cells: _Cells, score: Score, calls: Membership | None) -> Array:
    scores = cells.numbers[score.column]
    if score.minus is not None:
        with np.errstate(invalid="ignore", over="ignore"):
            scores = scores - cells.numbers[score.minus]
    if score.converted and calls is not None:
        confidences = np.minimum(scores, 1)
        scores = np.where(calls.chosen, confidences, complement(confidences))
        if calls.known is not None:
            scores[~calls.known] = np.nan
    return -scores if score.lower_is_positive else scores


def _unlabelled_rows(cells: _Cells, scores: Array, own: Array | None) -> UnlabelledRows | None:
    if cells.missing is None:
        return None
    positions = np.flatnonzero(_both(cells.missing & ~np.isnan(scores), own))
    if not len(positions):
        return None
    return UnlabelledRows(positions, scores[positions], None if cells.counts is None else cells.counts[positions])


def _usable_rows(cells: _Cells, model: _Model, scores: Array, own: Array | None) -> Array | None:
    """The model's own rows that have a label and a score. The rest are counted as left out."""
    labelled = own if cells.labelled is None else _both(cells.labelled, own)
    usable = _both(~np.isnan(scores), labelled) if np.isnan(scores.min()) else labelled

    def count(mask: Array | None) -> int:
        if cells.counts is not None:
            return int(_only(cells.counts, mask).sum())
        return cells.batch.size if mask is None else int(np.count_nonzero(mask))

    model.left_out.of_other_models += count(None) - count(own)
    model.left_out.no_label += count(own) - count(labelled)
    model.left_out.no_score += count(labelled) - count(usable)
    return usable if cells.counts is None else _both(cells.counts > 0, usable)


# In these two, a mask of None stands for every row, which spares the usual batch a copy.


def _only(values: Array, mask: Array | None) -> Array:
    return values if mask is None else values[mask]


def _both(mask: Array, other: Array | None) -> Array:
    return mask if other is None else mask & other
