"""Streaming predictions into a ranking, so that memory holds the scores and little else."""

import numpy as np

from cutline.base import memory
from cutline.base.errors import CutlineError
from cutline.base.text import quoted
from cutline.datasets.extract import Extraction, Predictions
from cutline.ranking.ranking import Ranking, UnsortedClass, rank_classes
from cutline.ranking.sorting import Array

_CHECK_EVERY = 32e6


class _Buffer:
    """Room that is reserved but not written costs no memory, and a large array grows in place."""

    def __init__(self, capacity: int, dtype: np.dtype[np.generic]) -> None:
        self._values, self.size = np.empty(capacity, dtype), 0

    def append(self, values: Array, positions: Array) -> None:
        end = self.size + len(positions)
        if end > len(self._values):
            self._values.resize(end + end // 8, refcheck=False)
        values.take(positions, out=self._values[self.size : end], mode="clip")
        self.size = end

    def finish(self) -> Array:
        self._values.resize(self.size, refcheck=False)
        return self._values


class Collector:
    def __init__(self, extraction: Extraction, score: str, expected_rows: int = 0) -> None:
        self._extraction, self._score, self._expected = extraction, score, expected_rows
        self._buffers: list[list[_Buffer | None]] = []
        self._unchecked = 0.0
        self.dtype: np.dtype[np.generic] | None = None
        self.rows = 0

    def add(self, predictions: Predictions, members: Array | None = None) -> None:
        """Add a batch's rows, or those at the positions in `members`."""
        truth = predictions.truth if members is None else predictions.truth[members]
        if not len(truth):
            return
        columns = predictions.scores, predictions.weights, predictions.costs
        if self.dtype is None:
            self.dtype = predictions.scores.dtype
            cost_fp, cost_fn = self._extraction.plan.costs
            self._buffers = [
                [None if each is None else _Buffer(self._expected, each.dtype) for each in (*columns[:2], own_costs)]
                for own_costs in (columns[2] if isinstance(cost, str) else None for cost in (cost_fn, cost_fp))
            ]
        if predictions.scores.dtype != self.dtype:
            raise CutlineError(
                f"{self._extraction.table.name}: column {quoted(self._score)} is {self.dtype} in one part and "
                f"{predictions.scores.dtype} in another, so equal scores would differ. Save the parts alike."
            )
        for buffers, side in zip(self._buffers, (truth, ~truth), strict=True):
            positions = np.flatnonzero(side) if members is None else members[side]
            for buffer, values in zip(buffers, columns, strict=True):
                if buffer is not None and values is not None:
                    buffer.append(values, positions)
        self.rows += len(truth)
        self._unchecked += len(truth) * 8
        if self._unchecked > _CHECK_EVERY:
            self._unchecked = 0
            memory.require(self._extraction.table.name, 3 * _CHECK_EVERY)

    def ranking(self) -> Ranking:
        classes = []
        for scores, weights, costs in self._buffers:
            assert scores is not None
            classes.append(
                UnsortedClass(scores.finish(), weights.finish() if weights else None, costs.finish() if costs else None)
            )
        self._buffers = []
        carried = sum(len(scores) for scores, weights, costs in classes if weights is not None or costs is not None)
        memory.require(self._extraction.table.name, 24 * carried)
        positive, negative = rank_classes(*classes)
        return Ranking(positive, negative, self._extraction.lower_is_positive, self._extraction.plan.weight is not None)
