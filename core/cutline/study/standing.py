"""What a gate or a baseline needs to know of some rows under a rule, whether they are at hand or only on record."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from cutline.evaluation import SUMMARIES, Evaluation
from cutline.metrics.counts import CELLS, Counts
from cutline.metrics.metric import Metric
from cutline.metrics.point import Point
from cutline.statistics.shares import Interval
from cutline.study.saved import Part

SIZES = ("rows", "positives", "skipped")


class Standing(ABC):
    """How some rows stand under one threshold."""

    @property
    @abstractmethod
    def point(self) -> Point: ...

    @abstractmethod
    def overall(self, name: str) -> float | None:
        """A summary, or one of `SIZES`."""

    @abstractmethod
    def intervals_of(self, metrics: Iterable[Metric]) -> dict[str, Interval | None]: ...

    @abstractmethod
    def slices(self, column: str) -> "dict[str, Standing]":
        """Empty if they are not known."""


@dataclass(frozen=True)
class Measured(Standing):
    model: Evaluation
    threshold: float

    @cached_property
    def point(self) -> Point:
        return self.model.at(self.threshold)

    def overall(self, name: str) -> float | None:
        return int(getattr(self.model, name)) if name in SIZES else SUMMARIES[name].measure(self.model)

    def intervals_of(self, metrics: Iterable[Metric]) -> dict[str, Interval | None]:
        return self.model.intervals_of(metrics, self.point)

    def slices(self, column: str) -> dict[str, Standing]:
        return {name: Measured(part.evaluation, self.threshold) for name, part in self.model.slices(column).items()}


@dataclass(frozen=True, eq=False)
class Recorded(Standing):
    """The results of a model, or of one of its slices, in a saved record."""

    results: Part
    threshold: float

    @cached_property
    def point(self) -> Point:
        saved, metrics = self.results.part("counts"), self.results.part("metrics")
        tp, fp, fn, tn = cells = [saved.number(cell) for cell in CELLS]
        for cell, count in zip(CELLS, cells, strict=True):
            if not 0 <= count < math.inf:
                raise saved.damaged(cell)
        probability = math.nan if metrics.members.get("net_benefit") is None else self.threshold
        counts = Counts(tp, fp, fn, tn, fp_cost=metrics.number_or_nan("cost"), fn_cost=0, probability=probability)
        return Point(self.threshold, counts, whole=all(isinstance(saved.members[cell], int) for cell in CELLS))

    def overall(self, name: str) -> float | None:
        value = (self.results if name in SIZES else self.results.part("summary")).number_or_nan(name)
        return None if math.isnan(value) else value

    def intervals_of(self, metrics: Iterable[Metric]) -> dict[str, Interval | None]:
        saved = self.results.part("intervals")

        def interval(name: str) -> Interval | None:
            if saved.get(name, list) is None:
                return None
            return saved.items(name).number("0"), saved.items(name).number("1")

        return {metric.name: interval(metric.name) for metric in metrics}

    def slices(self, column: str) -> dict[str, Standing]:
        if (self.results.get("by", str) or "").casefold() != column.casefold():
            return {}
        saved = self.results.part("slices")
        return {name: Recorded(saved.part(name), self.threshold) for name in saved.members}
