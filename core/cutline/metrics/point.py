"""One threshold, and everything that is measured there."""

import math
import re
from dataclasses import dataclass
from typing import Any

from cutline.base.text import amount
from cutline.metrics.counts import CELLS, Counts
from cutline.metrics.lookup import METRIC_NAMES, find_metric
from cutline.metrics.metric import Metric
from cutline.metrics.table import METRICS


@dataclass(frozen=True, repr=False)
class Point:
    """One threshold, with every cell and metric as an attribute: `point.tp`, `point.recall`.

    A name that is no identifier goes in brackets, as in `point["f0.5"]`. An undefined metric is None.
    """

    threshold: float
    counts: Counts
    whole: bool
    """The cells count rows, and are not sums of weights or rescaled."""

    def value(self, metric: Metric) -> float | None:
        """The metric at this point: an `int` if it counts rows, and None if it is undefined."""
        value = metric.values(self.counts)
        if math.isnan(value):
            return None
        counts_rows = self.whole and metric.kind == "amount" and not metric.needs_costs
        return int(value) if counts_rows else float(value)

    def working(self, metric: Metric) -> str:
        """The metric's formula, with this point's values in it."""
        counts = self.counts
        if metric.kind == "share":
            return f"{amount(counts.sum(metric.above))} / {amount(counts.sum(metric.below))}"
        if metric.needs_costs:
            return f"{amount(counts.fp_cost)} + {amount(counts.fn_cost)}"
        return re.sub(r"\w+", self._value_of_word, metric.formula)

    def _value_of_word(self, match: re.Match[str]) -> str:
        word = match.group()
        if word == "all":
            return amount(self.counts.sum())
        if metric := METRIC_NAMES.get(word.lower()):
            return metric.show(self.value(metric))
        return word

    def __getitem__(self, name: str) -> float | None:
        return self.value(find_metric(name))

    # Any, so that a user's `point.recall > 0.9` needs no check for None to satisfy a type checker.
    def __getattr__(self, name: str) -> Any:
        if name not in METRIC_NAMES:
            raise AttributeError(name)
        return self[name]

    def __dir__(self) -> list[str]:
        return ["threshold", *CELLS, *filter(str.isidentifier, METRICS)]

    def __repr__(self) -> str:
        cells = ", ".join(f"{cell}={self[cell]}" for cell in CELLS)
        return f"Point(threshold={self.threshold!r}, {cells})"
