"""What a metric is. The metrics themselves are in `table`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from cutline.base.text import amount, change, ends, rate, rate_span, rough, span
from cutline.metrics.counts import CELLS, Cells, Counts
from cutline.ranking.sorting import Numbers

_WHOLE_FROM = 5
"""The width of an amount's interval from which fractions say nothing."""


@dataclass(frozen=True, kw_only=True)
class Metric:
    """A number that the confusion matrix gives, with the words that explain it."""

    name: str
    """As it is typed in goals and keyed in reports."""
    label: str
    aliases: tuple[str, ...] = ()
    kind: Literal["share", "index", "ratio", "amount"] = "index"
    """A share is `above` out of `below`, and so has a binomial interval. Shares and indexes are at most 1."""
    compute: Callable[[Counts], Numbers]
    """Must take arrays too. Goals rely on it being monotone in TP and in FP when the other is held still."""
    formula: str
    """For people. `Point.working` puts values in place of the cells, "all" and the names of other metrics."""
    meaning: str
    """A plain sentence about {positive} and {negative}."""
    undefined: str = "there are no rows"
    """When it has no value."""
    above: Cells = CELLS
    """The cells in the numerator."""
    below: Cells = CELLS
    """The cells in the denominator."""
    needs_costs: bool = False
    needs_probabilities: bool = False
    """It reads the threshold as a probability, so its values at two thresholds do not compare."""
    as_share: str | None = None
    """The metric that is meant when this amount is bounded by a percentage."""

    def values(self, counts: Counts) -> Numbers:
        """The metric at each of the counts, and NaN where it is undefined."""
        with np.errstate(all="ignore"):
            values = self.compute(counts)
            return values + 0 * values  # Infinity times zero is NaN.

    @property
    def is_rate(self) -> bool:
        """Whether it is at most 1."""
        return self.kind in ("share", "index")

    def show(self, value: float | None) -> str:
        """A value of this metric, rounded for people."""
        return amount(value) if self.kind == "amount" else self.show_estimate(value)

    def show_estimate(self, value: float | None) -> str:
        """A value that is expected and was not counted, so that an amount's last digits would say nothing."""
        return rate(value) if self.is_rate else rough(value)

    def show_span(
        self, interval: tuple[float, float] | None, value: float | None, most_places: int | None = None
    ) -> str:
        """The interval of a value of this metric, or nothing if there is none."""
        if interval is None or self.is_rate:
            return rate_span(interval, value, most_places)
        low, high = interval
        if self.kind == "amount" and high - low >= _WHOLE_FROM:
            return span(interval, 0)
        return ends(interval, rough)

    def show_change_span(self, interval: tuple[float, float] | None) -> str:
        """The interval of a change in this metric, whose ends have signs."""
        if interval is None:
            return ""
        return " to ".join(change(end, 0, self.show_estimate) for end in interval)

    def is_share_of(self, cells: Cells) -> bool:
        """Whether it is a share, out of exactly these cells."""
        return self.kind == "share" and set(self.below) == set(cells)


def share(
    *, name: str, label: str, above: Cells, below: Cells, meaning: str, undefined: str, aliases: tuple[str, ...] = ()
) -> Metric:
    """The metric that is the cells `above` out of the cells `below`."""
    return Metric(
        name=name,
        label=label,
        aliases=aliases,
        kind="share",
        compute=lambda counts: np.divide(counts.sum(above), counts.sum(below)),
        formula=f"{_written(above)} / {_written(below)}",
        meaning=meaning,
        undefined=undefined,
        above=above,
        below=below,
    )


def _written(cells: Cells) -> str:
    if len(cells) == len(CELLS):
        return "all"
    text = " + ".join(cells).upper()
    return f"({text})" if len(cells) > 1 else text
