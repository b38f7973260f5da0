"""Streaming predictions into a ranking, so that memory holds the scores and little else."""

from collections.abc import Iterable, Sequence

import numpy as np

from cutline.base import memory
from cutline.base.errors import CutlineError
from cutline.base.text import quoted
from cutline.columns.reading import Cost, Reading, Score
from cutline.datasets.predictions import Predictions
from cutline.ranking.clusters import count_clusters
from cutline.ranking.ranking import ClassScores, Ranking, UnsortedClass, rank_classes
from cutline.ranking.sorting import Array

_ROWS_BETWEEN_CHECKS = 4_000_000
_MOST_BYTES_A_ROW = 24
"""A score, a weight and a cost."""
_BYTES_TO_SORT_A_ROW = 12


class _Buffer:
    """Room that is reserved but not written costs no memory, and a large array grows in place."""

    def __init__(self, capacity: int, dtype: np.dtype[np.generic]) -> None:
        self._values = np.empty(capacity, dtype)
        self.size = 0

    def append(self, values: Array, positions: Array) -> None:
        end = self.size + len(positions)
        if end > len(self._values):
            self._values.resize(end + end // 8, refcheck=False)
        values.take(positions, out=self._values[self.size : end], mode="clip")
        self.size = end

    def finish(self) -> Array:
        self._values.resize(self.size, refcheck=False)
        return self._values


class _ClassBuffers:
    """One class's scores, and whatever else its rows carry, by the names that `UnsortedClass` gives them."""

    def __init__(self, capacity: int, first: Predictions, cost: Cost) -> None:
        columns = {name: getattr(first, name) for name in UnsortedClass._fields}
        if not isinstance(cost, str):
            del columns["costs"]
        self._buffers = {name: _Buffer(capacity, each.dtype) for name, each in columns.items() if each is not None}

    def append(self, predictions: Predictions, positions: Array) -> None:
        for name, buffer in self._buffers.items():
            buffer.append(getattr(predictions, name), positions)

    def finish(self) -> UnsortedClass:
        return UnsortedClass(**{name: buffer.finish() for name, buffer in self._buffers.items()})


class Collector:
    """Takes one model's predictions batch by batch, and ranks them at the end."""

    def __init__(self, source: str, reading: Reading, score: Score, expected_rows: int = 0) -> None:
        self.rows = 0
        self._source = source
        self._reading = reading
        self._score = score
        self._expected_rows = expected_rows
        self._classes: list[_ClassBuffers] = []
        self._dtype: np.dtype[np.generic] | None = None
        self._checked_at = 0
        self._unlabelled: list[UnsortedClass] = []

    @property
    def is_empty(self) -> bool:
        """Whether it has no rows, with a label or without."""
        return self._dtype is None

    def add(self, predictions: Predictions, members: Array | None = None) -> None:
        """Add a batch's rows, or only those at the positions in `members`."""
        truth = predictions.truth if members is None else predictions.truth[members]
        if not len(truth):
            return
        self._prepare_for(predictions)
        for buffers, in_class in zip(self._classes, (truth, ~truth), strict=True):
            positions = np.flatnonzero(in_class) if members is None else members[in_class]
            buffers.append(predictions, positions)
        self.rows += len(truth)
        if self.rows - self._checked_at > _ROWS_BETWEEN_CHECKS:
            self._checked_at = self.rows
            memory.require(self._source, _MOST_BYTES_A_ROW * _ROWS_BETWEEN_CHECKS)

    def add_unlabelled(self, predictions: Predictions, members: Array | slice = slice(None)) -> None:
        """Add a batch's rows that have no label, or only some of them."""
        if (rows := predictions.unlabelled) is not None:
            self._prepare_for(predictions)
            counts = None if rows.counts is None else rows.counts[members]
            self._unlabelled.append(UnsortedClass(rows.scores[members], counts=counts))

    def _ranked_unlabelled(self) -> ClassScores | None:
        if not self._unlabelled:
            return None
        scores = np.concatenate([piece.scores for piece in self._unlabelled])
        counts = [piece.counts for piece in self._unlabelled if piece.counts is not None]
        self._unlabelled = []
        (ranked,) = rank_classes(UnsortedClass(scores, counts=np.concatenate(counts) if counts else None))
        return ranked

    def _prepare_for(self, predictions: Predictions) -> None:
        dtype = predictions.scores.dtype
        if self._dtype is None:
            self._dtype = dtype
            positives = _ClassBuffers(self._expected_rows, predictions, self._reading.cost_fn)
            negatives = _ClassBuffers(self._expected_rows, predictions, self._reading.cost_fp)
            self._classes = [positives, negatives]
        if dtype != self._dtype:
            raise CutlineError(
                f"{self._source}: column {quoted(self._score.column)} is {self._dtype} in one part and "
                f"{dtype} in another, so equal scores would differ. Save the parts alike."
            )

    def ranking(self, of_a_part: bool = False) -> Ranking:
        """Sorts the rows where they lie, so nothing can be added afterwards.

        Ids that never repeat are dropped, unless the rows are only a part, whose clusters may go on in another.
        """
        columns = [buffers.finish() for buffers in self._classes]
        self._classes = []
        keys = [each.clusters for each in columns if each.clusters is not None]
        clusters = count_clusters(keys) if keys else None
        if clusters == sum(each.rows for each in columns) and not of_a_part:
            clusters = None
            columns = [each._replace(clusters=None) for each in columns]

        rows_with_sums = sum(len(each.scores) for each in columns if not each.only_scores)
        memory.require(self._source, _BYTES_TO_SORT_A_ROW * rows_with_sums)
        positive, negative = rank_classes(*columns)
        return Ranking(
            positive, negative, self._score.lower_is_positive, clusters=clusters, unlabelled=self._ranked_unlabelled()
        )


def collect(batches: Iterable[list[Predictions]], collectors: Sequence[Collector]) -> None:
    """Give each model's rows to its collector."""
    for models in batches:
        for collector, predictions in zip(collectors, models, strict=True):
            collector.add(predictions)
            collector.add_unlabelled(predictions)
