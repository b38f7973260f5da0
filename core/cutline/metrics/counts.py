"""The confusion matrix, from which every metric is computed."""

import math
from dataclasses import dataclass

from cutline.ranking.sorting import Numbers

Cells = tuple[str, ...]

CELLS = ("tp", "fp", "fn", "tn")
POSITIVES = ("tp", "fn")
NEGATIVES = ("fp", "tn")
FLAGGED = ("tp", "fp")
RIGHT = ("tp", "tn")
MEANINGS = {"tp": "caught", "fp": "false alarm", "fn": "missed", "tn": "left alone"}


def class_of(cell: str) -> Cells:
    """Both cells of the same actual class."""
    return POSITIVES if cell in POSITIVES else NEGATIVES


@dataclass(frozen=True, repr=False)
class Counts:
    """An operating point, or many: each field is a number or an array."""

    tp: Numbers
    fp: Numbers
    fn: Numbers
    tn: Numbers
    fp_cost: Numbers = math.nan
    """What all the false positives cost together, where costs are set."""
    fn_cost: Numbers = math.nan
    probability: Numbers = math.nan
    """The threshold, where scores are probabilities."""

    @property
    def positives(self) -> Numbers:
        return self.tp + self.fn

    @property
    def negatives(self) -> Numbers:
        return self.fp + self.tn

    @property
    def flagged(self) -> Numbers:
        return self.tp + self.fp

    @property
    def unflagged(self) -> Numbers:
        return self.fn + self.tn

    def share_of_class(self, cell: str) -> float:
        """At one point, and 0 for a class with no rows."""
        total = self.sum(class_of(cell))
        return float(getattr(self, cell) / total) if total else 0.0

    def sum(self, cells: Cells = CELLS) -> Numbers:
        """The total of the named cells, or of all four."""
        return sum(getattr(self, cell) for cell in cells)
