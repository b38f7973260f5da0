"""What a metric is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from cutline.base.text import amount, fixed
from cutline.metrics.counts import CELLS, Counts


@dataclass(frozen=True)
class Metric:
    """Goals rely on each formula being monotone in TP and in FP when the other is held still."""

    name: str
    label: str
    compute: Callable[[Counts], Any]
    formula: str
    meaning: str
    """A plain sentence about {positive} and {negative}."""
    undefined: str = "there are no rows"
    above: tuple[str, ...] = CELLS
    below: tuple[str, ...] = CELLS
    aliases: tuple[str, ...] = ()
    kind: Literal["share", "index", "ratio", "amount"] = "index"
    """A share is `above` out of `below`, and so has a binomial interval. Shares and indexes are at most 1."""
    needs_costs: bool = False
    needs_probabilities: bool = False

    def values(self, counts: Counts) -> Any:
        """NaN where undefined."""
        with np.errstate(all="ignore"):
            values = self.compute(counts)
            return values + 0 * values  # Infinity times zero is NaN.

    def show(self, value: float | None) -> str:
        return amount(value) if self.kind == "amount" else fixed(value)
