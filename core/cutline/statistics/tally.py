"""The four cells at one cut, with what is needed to tell how they would vary in other rows of the same kind."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from cutline.metrics.counts import CELLS, Cells
from cutline.ranking.sorting import Array
from cutline.statistics.clusters import Clusters, Widening, effective_number, tempered, widening_of
from cutline.statistics.shares import Share

UNSEEN = 0.5
"""Each cell is taken to hold this much of one more row, as in Jeffreys's prior, so that an empty one can vary."""


@cache
def members(cells: Cells) -> Array:
    """1 for each of these cells, and 0 for the others."""
    return np.array([cell in cells for cell in CELLS], float)


@dataclass(frozen=True, eq=False)
class Tally:
    """Of independent rows. Every array has a value for each of `CELLS`.

    *Slopes* say how much an estimate would change with one more unit of mass in each cell.
    """

    masses: Array

    @property
    def row_weights(self) -> Array:
        """What one more row in each cell would weigh."""
        return np.ones(len(CELLS))

    def widening(self, slopes: Callable[[], Array], bases: Sequence[Cells]) -> Widening:
        """For an estimate that is taken out of each of these groups of cells. Only clusters need its slopes."""
        return Widening()

    def share(self, above: Cells, below: Cells) -> Share:
        """The independent rows that would say as much of this share."""
        return Share(float(self.masses @ members(above)), float(self.masses @ members(below)))

    def without(self, part: "Tally") -> "Tally":
        """The tally of the rows that are not in one of the same kind."""
        return Tally(self.masses - part.masses)

    def correlation(self, other: "Tally", above: Cells, below: Cells) -> float:
        """Between a share in these rows and in the `other` ones, which came from `without`."""
        return 0.0


@dataclass(frozen=True, eq=False)
class WeightedTally(Tally):
    """Of independent rows that have weights."""

    squares: Array
    heaviest: Array
    """The largest weight in each cell's whole class. A cell with few rows may well have missed one as heavy."""

    @property
    def row_weights(self) -> Array:
        filled = (self.masses > 0) & (self.squares > 0)
        # In a slice, a whole class may weigh nothing.
        heaviest = np.where(self.heaviest > 0, self.heaviest, 1.0)
        seen = np.divide(self.squares, self.masses, out=heaviest.copy(), where=filled)
        weights: Array = tempered(seen, self.masses / seen, heaviest)
        return weights

    def widening(self, slopes: Callable[[], Array], bases: Sequence[Cells]) -> Widening:
        rows = self.masses / self.row_weights
        return Widening(freedom=min(float(rows @ members(base)) for base in bases))

    def share(self, above: Cells, below: Cells) -> Share:
        counted = super().share(above, below)
        if not counted.trials:
            return counted
        weights = self.row_weights
        padded = self.masses + UNSEEN * weights
        variances = _slopes_of_share(padded, above, below) ** 2 * padded
        rows_in_a_unit = variances.sum() / (variances @ weights)
        widening = self.widening(lambda: _slopes_of_share(self.masses, above, below), [below])
        return counted.times(float(rows_in_a_unit) / widening.factor)

    def without(self, part: Tally) -> "WeightedTally":
        assert isinstance(part, WeightedTally)
        masses = np.maximum(self.masses - part.masses, 0)
        return replace(self, masses=masses, squares=np.maximum(self.squares - part.squares, 0))


@dataclass(frozen=True, eq=False)
class ClusteredTally(WeightedTally):
    """Of rows that come in clusters."""

    clusters: Clusters
    by_cluster: Array
    """A row for each cell, and a column for each cluster."""
    usual_effects: Array
    """The design effect of the scores of each cell's whole class."""

    def widening(self, slopes: Callable[[], Array], bases: Sequence[Cells]) -> Widening:
        clusters = min(effective_number(members(base) @ self.by_cluster) for base in bases)
        slope = slopes()
        variances = slope**2 * (self.squares + UNSEEN * self.heaviest**2)
        expected = variances @ self.usual_effects / variances.sum() if variances.any() else 1.0
        return widening_of(slope @ self.by_cluster, float(slope**2 @ self.squares), clusters, float(expected))

    def without(self, part: Tally) -> "ClusteredTally":
        assert isinstance(part, ClusteredTally)
        rest = super().without(part)
        by_cluster = np.maximum(self.by_cluster - self._in_our_order(part, part.by_cluster), 0)
        return replace(self, masses=rest.masses, squares=rest.squares, by_cluster=by_cluster)

    def correlation(self, other: Tally, above: Cells, below: Cells) -> float:
        assert isinstance(other, ClusteredTally)
        theirs = _slopes_of_share(other.masses, above, below) @ other.by_cluster
        ours = other._in_our_order(self, _slopes_of_share(self.masses, above, below) @ self.by_cluster)
        scale = np.linalg.norm(ours) * np.linalg.norm(theirs)
        return float(ours @ theirs / scale) if scale else 0.0

    def _in_our_order(self, part: "ClusteredTally", sums: Array) -> Array:
        """A part's sums by cluster, in the columns of the same clusters here."""
        placed = np.zeros((*sums.shape[:-1], len(self.clusters.keys)))
        placed[..., self.clusters.keys.searchsorted(part.clusters.keys)] = sums
        return placed


def _slopes_of_share(masses: Array, above: Cells, below: Cells) -> Array:
    """They are left in units of the denominator, which cancel wherever slopes are used."""
    hits, trials = members(above), members(below)
    slopes: Array = hits - trials * (masses @ hits) / (masses @ trials)
    return slopes
