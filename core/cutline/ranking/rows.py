"""The rows behind the counts. Only this and paired tests need to know which row is which."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np

from cutline.base.threads import in_parallel
from cutline.ranking.clusters import count_clusters
from cutline.ranking.ranking import ByClass, ClassScores, Ranking, UnsortedClass, rank_classes, with_sums
from cutline.ranking.sorting import Array, sorted_with_order


@dataclass(frozen=True, eq=False)
class Listing:
    """Rows in the order to show them, as runs of positions, so that making one copies nothing."""

    runs: tuple[Array, ...]

    def __len__(self) -> int:
        return sum(map(len, self.runs))

    def page(self, start: int, stop: int) -> Array:
        """The positions of the rows listed from `start` up to `stop`."""
        pieces = []
        for run in self.runs:
            pieces.append(run[max(start, 0) : max(stop, 0)])
            start -= len(run)
            stop -= len(run)
        return np.concatenate(pieces)

    def among(self, members: Array) -> "Listing":
        """Only the rows that a mask over all positions picks."""
        return Listing(tuple(run[members[run]] for run in self.runs))


@dataclass(frozen=True, eq=False)
class RankedRows:
    """One class's scores, ascending, and the position of each among all the rows."""

    scores: Array
    positions: Array

    def index(self, cut: float) -> int:
        """The index of the first score that `cut` flags."""
        return int(self.scores.searchsorted(self.scores.dtype.type(cut)))


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """One model's rows, in the file's order. A *position* is an index into these arrays."""

    places: Array
    """Where each row is in its table."""
    truth: Array
    scores: Array
    """Oriented as in the ranking."""
    costs: Array | None = None
    weights: Array | None = None
    counts: Array | None = None
    clusters: Array | None = None

    def subset(self, positions: Array) -> "ScoredRows":
        """Only these rows."""
        columns = {each.name: getattr(self, each.name) for each in fields(self)}
        return replace(self, **{name: values[positions] for name, values in columns.items() if values is not None})

    def count(self, members: Array | None = None) -> int:
        """How many rows these stand for: all of them, or those that a mask picks."""
        if self.counts is not None:
            return int(self.counts.sum(where=True if members is None else members))
        return len(self.truth) if members is None else int(np.count_nonzero(members))

    @cached_property
    def ranked(self) -> ByClass[RankedRows]:
        """Each class in order of score. The first use takes a sort."""
        return self._rank()

    def _rank(self) -> ByClass[RankedRows]:
        def rank(members: Array) -> RankedRows:
            positions = np.flatnonzero(members)
            scores, order = sorted_with_order(self.scores.take(positions))
            return RankedRows(scores, positions.take(order))

        return ByClass(*in_parallel(rank, (self.truth, ~self.truth), len(self.truth)))

    def ranking(self) -> Ranking:
        """Of just these rows. `by_class` gives other values to go with it."""
        if self._only_scores:
            positive, negative = rank_classes(*map(UnsortedClass, self.by_class(self.scores)))
            return Ranking(positive, negative)
        return self._ranking_of(self.ranked, None if self.clusters is None else count_clusters([self.clusters]))

    def by_class(self, values: Array) -> ByClass[Array]:
        """From a value for each row. They are in the order of `ranking`, unless its rows are all alike anyway."""
        if self._only_scores:
            return ByClass(values.compress(self.truth), values.compress(~self.truth))
        return ByClass(*(values.take(side.positions) for side in self.ranked))

    def for_each_row(self, of_scores: Callable[[Ranking], ByClass[Array]]) -> Array:
        """From a function that gives a value for each of a ranking's scores. The rows' order is not kept in memory."""
        ranked = self._rank() if self._only_scores else self.ranked
        values = np.empty(len(self.truth))
        for side, found in zip(ranked, of_scores(self._ranking_of(ranked)), strict=True):
            values[side.positions] = found
        return values

    @property
    def _only_scores(self) -> bool:
        return self.weights is None and self.counts is None and self.clusters is None

    def _ranking_of(self, ranked: ByClass[RankedRows], clusters: int | None = None) -> Ranking:
        def summed(side: RankedRows) -> ClassScores:
            columns = (self.weights, None, self.counts, self.clusters)
            rows = UnsortedClass(side.scores, *(None if each is None else each[side.positions] for each in columns))
            return with_sums(rows, rows.rows)

        positive, negative = map(summed, ranked)
        return Ranking(positive, negative, clusters=clusters)

    def flagged(self, cut: float) -> Array:
        """For each row, whether `cut` flags it."""
        return np.asarray(self.scores >= self.scores.dtype.type(cut))

    def cell(self, name: str, cut: float, nearest: bool = False) -> Listing:
        """The rows in "tp", "fp", "fn" or "tn": the farthest from the cut first, or the nearest."""
        side = self.ranked.positive if name in ("tp", "fn") else self.ranked.negative
        unflagged, flagged = np.split(side.positions, [side.index(cut)])
        outwards = flagged if name in ("tp", "fp") else unflagged[::-1]
        return Listing((outwards if nearest else outwards[::-1],))

    def flipped(self, cut: float, pinned: float, nearest: bool = False) -> Listing:
        """The rows that one cut flags and the other does not: positives, then negatives, each ordered as in `cell`."""
        ascending = nearest == (cut < pinned)
        runs = []
        for side in self.ranked:
            start, stop = sorted((side.index(cut), side.index(pinned)))
            run = side.positions[start:stop]
            runs.append(run if ascending else run[::-1])
        return Listing(tuple(runs))

    def moved_into(self, name: str, cut: float, earlier: float, nearest: bool = False) -> Listing:
        """The rows of a cell that were not in it at an earlier cut, ordered as in `cell`."""
        (outwards,) = self.cell(name, cut, nearest=True).runs
        gained = max(len(outwards) - len(self.cell(name, earlier)), 0)
        return Listing((outwards[:gained] if nearest else outwards[:gained][::-1],))

    def costliest(self, listing: Listing) -> Listing:
        """The same rows, from the highest cost down. Unlike the other orders, this one takes a sort."""
        assert self.costs is not None
        positions = listing.page(0, len(listing))
        order = sorted_with_order(-self.costs.take(positions))[1]
        return Listing((positions.take(order),))
