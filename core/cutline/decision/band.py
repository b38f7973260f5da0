"""The rows between two cuts, which go to review."""

from typing import NamedTuple

from cutline.metrics.point import Point


class ReviewBand(NamedTuple):
    strict: Point
    """At the threshold."""
    loose: Point
    """At the review cut, where reviewed rows count as flagged."""

    @property
    def positives(self) -> float:
        return self._between("tp")

    @property
    def negatives(self) -> float:
        return self._between("fp")

    @property
    def size(self) -> float:
        return self.positives + self.negatives

    @property
    def share(self) -> float:
        """Of all rows."""
        return self.size / float(self.strict.counts.sum())

    def _between(self, cell: str) -> float:
        return (self.loose[cell] or 0) - (self.strict[cell] or 0)
