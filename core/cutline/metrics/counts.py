"""The confusion matrix, from which every metric is computed."""

import math
from dataclasses import dataclass
from typing import Any

CELLS = ("tp", "fp", "fn", "tn")


@dataclass(frozen=True, repr=False)
class Counts:
    """An operating point, or many: each field is a number or an array."""

    tp: Any
    fp: Any
    fn: Any
    tn: Any
    fp_cost: Any = math.nan
    fn_cost: Any = math.nan
    probability: Any = math.nan
    """The threshold, where scores are probabilities."""

    def sum(self, cells: tuple[str, ...] = CELLS) -> Any:
        return sum(getattr(self, cell) for cell in cells)
