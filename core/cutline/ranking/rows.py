"""The rows behind the counts. Only this and paired tests need to know which row is which."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cutline.base.threads import in_parallel
from cutline.ranking.sorting import Array, sorted_with_order


@dataclass(frozen=True, eq=False)
class Listing:
    """Rows in reading order, as runs of positions, so that making one copies nothing."""

    runs: tuple[Array, ...]

    def __len__(self) -> int:
        return sum(map(len, self.runs))

    def page(self, start: int, stop: int) -> Array:
        pieces = []
        for run in self.runs:
            pieces.append(run[max(start, 0) : max(stop, 0)])
            start, stop = start - len(run), stop - len(run)
        return np.concatenate(pieces)


@dataclass(frozen=True, eq=False)
class ScoredRows:
    """One model's rows, in the file's order."""

    places: Array
    """Where each row is in its table."""
    truth: Array
    scores: Array
    """Oriented as in the ranking."""
    keys: Array
    """What identifies a row across models: its place, or its join key."""
    costs: Array | None = None

    def subset(self, positions: Array) -> "ScoredRows":
        return ScoredRows(*(each[positions] for each in (self.places, self.truth, self.scores, self.keys)))

    @cached_property
    def ranked(self) -> list[tuple[Array, Array]]:
        """For positives and for negatives: the sorted scores, and the position of each."""

        def rank(members: Array) -> tuple[Array, Array]:
            positions = np.flatnonzero(members)
            scores, order = sorted_with_order(self.scores.take(positions))
            return scores, positions.take(order)

        return list(in_parallel(rank, (self.truth, ~self.truth)))

    def flagged(self, cut: float) -> Array:
        return np.asarray(self.scores >= self.scores.dtype.type(cut))

    def _split(self, which: int, cut: float) -> int:
        scores = self.ranked[which][0]
        return int(scores.searchsorted(scores.dtype.type(cut)))

    def cell(self, name: str, cut: float, nearest: bool = False) -> Listing:
        """The rows in "tp", "fp", "fn" or "tn": the most confident first, or the nearest to the cut."""
        which, flagged = name in ("fp", "tn"), name in ("tp", "fp")
        positions, split = self.ranked[which][1], self._split(which, cut)
        run = positions[split:] if flagged else positions[:split][::-1]
        return Listing((run if nearest else run[::-1],))

    def flipped(self, cut: float, pinned: float, nearest: bool = False) -> Listing:
        """The rows that one cut flags and the other does not: positives, then negatives."""
        runs = []
        for which in (0, 1):
            start, stop = sorted((self._split(which, cut), self._split(which, pinned)))
            run = self.ranked[which][1][start:stop]
            runs.append(run if nearest == (cut < pinned) else run[::-1])
        return Listing(tuple(runs))

    def costliest(self, listing: Listing) -> Listing:
        """Unlike the other orders, this one takes a sort."""
        assert self.costs is not None
        positions = listing.page(0, len(listing))
        return Listing((positions.take(sorted_with_order(-self.costs.take(positions))[1]),))
