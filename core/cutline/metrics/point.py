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
    """One threshold, with every cell and metric as an attribute. An undefined metric is None."""

    threshold: float
    counts: Counts
    whole: bool
    """The cells count rows, and are not sums of weights or rescaled."""

    def value(self, metric: Metric) -> float | None:
        value = metric.values(self.counts)
        if math.isnan(value):
            return None
        return int(value) if self.whole and metric.kind == "amount" and not metric.needs_costs else float(value)

    def working(self, metric: Metric) -> str:
        """The formula with the point's counts in it."""
        if metric.kind == "share":
            return f"{amount(self.counts.sum(metric.above))} / {amount(self.counts.sum(metric.below))}"
        if metric.needs_costs:
            return f"{amount(self.counts.fp_cost)} + {amount(self.counts.fn_cost)}"
        names = {cell.upper(): cell for cell in CELLS} | {"recall": "recall", "specificity": "specificity"}

        def value(word: re.Match[str]) -> str:
            if word[0] == "all":
                return amount(self.counts.sum())
            named = find_metric(names.get(word[0], word[0]))
            return named.show(self.value(named))

        return re.sub(r"\b(TP|FP|FN|TN|all|recall|specificity|precision)\b", value, metric.formula)

    def __getitem__(self, name: str) -> float | None:
        return self.value(find_metric(name))

    def __getattr__(self, name: str) -> Any:
        if name not in METRIC_NAMES:
            raise AttributeError(name)
        return self[name]

    def __dir__(self) -> list[str]:
        return ["threshold", *CELLS, *filter(str.isidentifier, METRICS)]

    def __repr__(self) -> str:
        return f"Point(threshold={self.threshold!r}, {', '.join(f'{cell}={self[cell]}' for cell in CELLS)})"
