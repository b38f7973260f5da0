"""What changes when one rule takes the place of another, and how sure that is.

Each row lies in one of eight cells: by its class, by whether the new rule flags it, and by whether the old one does.
Arrays here have those three axes first, with positives and flagged rows at index 0.
"""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cutline.metrics.deployment import Deployment
from cutline.metrics.metric import Metric
from cutline.metrics.point import Point
from cutline.ranking.ranking import ByClass, product_of
from cutline.ranking.sorting import Array, Numbers
from cutline.statistics.clusters import Widening, effective_number
from cutline.statistics.comparison import Pairs
from cutline.statistics.intervals import DRAWS, middle_95
from cutline.statistics.shares import Interval
from cutline.statistics.tally import UNSEEN, ClusteredTally, Tally, WeightedTally

_SHAPE = (2, 2, 2)
_MOST_CLUSTERS_DRAWN = 200
_SEED = 0


class Swaps(NamedTuple):
    """The four kinds of rows that change sides, counted as the matrix counts them."""

    newly_caught: float
    newly_missed: float
    new_false_alarms: float
    false_alarms_cleared: float


SWAPS = {kind: kind.replace("_", " ") for kind in Swaps._fields}
"""Each kind in words."""
SWAP_INTO = {"fn": "newly_missed", "fp": "new_false_alarms", "tp": "newly_caught", "tn": "false_alarms_cleared"}
"""For each cell of the matrix, the kind that has moved into it."""


@dataclass(frozen=True, eq=False)
class Crossing:
    """The same rows under two rules."""

    masses: Array
    squares: Array
    possible: Array
    """False for a cell that must stay empty, as one does when both rules cut the same score."""
    by_cluster: Array | None = None

    @classmethod
    def of_one_score(cls, new: Tally, old: Tally, looser: int) -> "Crossing":
        """`looser` is 1 if the new rule flags all that the old one does, -1 for the reverse, and 0 for both."""

        def crossed(ours: Array, theirs: Array) -> Array:
            flagged, unflagged = slice(0, 2), slice(2, 4)
            gained = ours[flagged] - theirs[flagged]
            both = np.minimum(ours[flagged], theirs[flagged])
            neither = np.minimum(ours[unflagged], theirs[unflagged])
            cells = np.stack((both, gained.clip(min=0), (-gained).clip(min=0), neither), axis=1)
            return cells.reshape(*_SHAPE, *ours.shape[1:])

        masses = squares = crossed(new.masses, old.masses)
        by_cluster = None
        if isinstance(new, WeightedTally) and isinstance(old, WeightedTally):
            squares = crossed(new.squares, old.squares)
        if isinstance(new, ClusteredTally) and isinstance(old, ClusteredTally):
            by_cluster = crossed(new.by_cluster, old.by_cluster)
        possible = np.broadcast_to([[True, looser > 0], [looser < 0, True]], _SHAPE)
        return cls(masses, squares, possible, by_cluster)

    @classmethod
    def of_pairs(cls, pairs: Pairs, new_cut: float, old_cut: float) -> "Crossing":
        """With the new rule's rows as `a`. It takes a pass over them."""
        rows = pairs.a
        cells = np.ravel_multi_index((~rows.truth, ~rows.flagged(new_cut), ~pairs.b.flagged(old_cut)), _SHAPE)
        size = math.prod(_SHAPE)
        masses = product_of(rows.weights, rows.counts)
        sums = [np.bincount(cells, each, size).reshape(_SHAPE) for each in (masses, product_of(rows.weights, masses))]
        by_cluster = None
        if clusters := pairs.clusters:
            count = len(clusters.keys)
            by_cluster = np.bincount(cells * count + clusters.numbers.positive, masses, size * count)
            by_cluster = by_cluster.reshape(*_SHAPE, count)
        return cls(sums[0], sums[1], np.ones(_SHAPE, bool), by_cluster)

    def swaps(self, scales: ByClass[float], whole: bool) -> Swaps:
        counts = []
        for cells, scale in zip(self.masses, scales, strict=True):
            counts += [scale * float(cells[0, 1]), scale * float(cells[1, 0])]
        return Swaps(*(round(count) if whole else count for count in counts))

    def intervals(
        self, metrics: Iterable[Metric], deployment: Deployment, new: Point, old: Point
    ) -> dict[str, Interval | None]:
        """Of each metric's change, from Dirichlet draws of the eight cells."""
        drawn, stretch = self._draws()

        def changes(metric: Metric, cells: Array) -> Array:
            with np.errstate(all="ignore"):
                (tp, fn), (fp, tn) = cells.sum(axis=2)
                ours = metric.values(deployment.like(new.counts, tp, fp, fn, tn))
                (tp, fn), (fp, tn) = cells.sum(axis=1)
                found: Array = ours - metric.values(deployment.like(old.counts, tp, fp, fn, tn))
            return found

        intervals: dict[str, Interval | None] = {}
        for metric in metrics:
            # Rows that only one model scored are in its own figure, and not in the eight cells.
            change = float(metric.values(new.counts) - metric.values(old.counts))
            ends = middle_95(change + stretch * (changes(metric, drawn) - changes(metric, self.masses)))
            intervals[metric.name] = ends and (min(ends[0], change), max(ends[1], change))
        return intervals

    def _draws(self) -> tuple[Array, float]:
        """Other samples of the cells, and how much to stretch their spread, as Student's t does."""
        random = np.random.default_rng(_SEED)
        of_class = self.squares.sum(axis=(1, 2), keepdims=True), self.masses.sum(axis=(1, 2), keepdims=True)
        usual = np.divide(*of_class, out=np.ones((2, 1, 1)), where=of_class[1] > 0) * np.ones(_SHAPE)
        row_weights = np.divide(self.squares, self.masses, out=usual, where=(self.masses > 0) & (self.squares > 0))
        unseen = UNSEEN * self.possible

        def gammas(rows: Array) -> Numbers:
            return row_weights[..., np.newaxis] * random.standard_gamma(rows[..., np.newaxis], (*_SHAPE, DRAWS))

        if self.by_cluster is None:
            return gammas(self.masses / row_weights + unseen), 1.0
        by_class = self.by_cluster.sum(axis=(1, 2))
        freedom = max(min(effective_number(masses) for masses in by_class if masses.any()) - 1, 1)
        merged = _merged(self.by_cluster)
        drawn = merged @ random.standard_exponential((merged.shape[-1], DRAWS)) + gammas(unseen)
        return drawn, math.sqrt(Widening((freedom + 2) / freedom, freedom).factor)


def _merged(by_cluster: Array) -> Array:
    """Clusters lie in no order, so merging neighbours changes no variance."""
    count = by_cluster.shape[-1]
    starts = np.arange(0, count, math.ceil(count / _MOST_CLUSTERS_DRAWN))
    return np.add.reduceat(by_cluster, starts, axis=-1)


def unpaired_interval(new: float, old: float, of_new: Interval | None, of_old: Interval | None) -> Interval | None:
    """Of the change between separate samples, from each one's own interval (Newcombe's square-and-add)."""
    if of_new is None or of_old is None:
        return None
    below = math.hypot(new - of_new[0], of_old[1] - old)
    above = math.hypot(of_new[1] - new, old - of_old[0])
    return new - old - below, new - old + above
