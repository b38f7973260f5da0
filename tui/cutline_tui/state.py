"""Everything that the screen shows, as one frozen value. A key replaces it, and panels are functions of it."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, replace
from functools import cached_property

from cutline.base.options import Options
from cutline.datasets.dataset import Dataset
from cutline.decision.rule import Rule
from cutline.evaluation import Evaluation
from cutline.metrics.metric import Metric
from cutline.metrics.point import Point
from cutline.metrics.table import METRICS
from cutline.study.decision import Decision
from cutline.study.study import Study


@dataclass(frozen=True)
class View:
    decision: Decision
    anchors: tuple[float, ...]
    """For each model, the last threshold that was not reached by stops. It is an extra stop."""
    pins: tuple[float, ...] | None = None
    active: int = 0
    tab: int = 0
    zoom: bool = False
    metric: str = "precision"
    plot: int = 0
    cell: str = "fn"
    row_order: str = "confident"
    row: int = 0
    first_column: int = 0
    slice_order: int = 0
    slice_name: str | None = None
    wider: tuple[str | None, ...] = ()
    """The filters from before each narrowing to a slice."""

    @classmethod
    def of(cls, decision: Decision) -> "View":
        return cls(decision, decision.thresholds)

    @property
    def study(self) -> Study:
        return self.decision.study

    @property
    def options(self) -> Options:
        return self.study.request.options

    @property
    def model(self) -> Evaluation:
        return self.study.models[self.active]

    @property
    def dataset(self) -> Dataset:
        return self.study.datasets[self.active]

    @property
    def threshold(self) -> float:
        return self.decision.thresholds[self.active]

    @property
    def cut(self) -> float:
        return self.model.ranking.cut(self.threshold)

    @cached_property
    def point(self) -> Point:
        return self.model.at(self.threshold)

    @cached_property
    def pinned(self) -> Point | None:
        return self.model.at(self.pins[self.active]) if self.pins else None

    @cached_property
    def held_out(self) -> Point | None:
        if not self.study.holdouts:
            return None
        holdout = self.study.holdouts[self.active]
        # Inside one of an engine's bands it would take a query, which a key press must not wait for.
        return holdout.at(self.threshold) if holdout.has_counts_at(self.threshold) else None

    @property
    def metrics(self) -> list[Metric]:
        return [metric for metric in METRICS.values() if not metric.needs_costs or self.options.cost_fp is not None]

    @property
    def selected_metric(self) -> Metric:
        return next((metric for metric in self.metrics if metric.name == self.metric), self.metrics[0])

    def rules_at(self, thresholds: tuple[float, ...]) -> tuple[Rule, ...]:
        return tuple(model.rule_at(each) for model, each in zip(self.study.models, thresholds, strict=True))

    def decided(self, decision: Decision) -> "View":
        return replace(self, decision=decision, anchors=decision.thresholds)

    def at(self, threshold: float, anchor: bool = True) -> "View":
        def with_threshold(values: tuple[float, ...]) -> tuple[float, ...]:
            return (*values[: self.active], threshold, *values[self.active + 1 :])

        decision = Decision(self.study, self.rules_at(with_threshold(self.decision.thresholds)))
        return replace(self, decision=decision, anchors=with_threshold(self.anchors) if anchor else self.anchors)

    def at_cut(self, cut: float, anchor: bool = True) -> "View":
        """Go to the threshold that flags the same rows as `cut`, which is the anchor's own if that does."""
        cut = self.model.ranking.at_or_above(cut)
        if cut == self._lowest_flagged(self.threshold):
            return self
        own = self.anchors[self.active]
        return self.at(own if cut == self._lowest_flagged(own) else self.model.threshold_for(cut), anchor)

    def _lowest_flagged(self, threshold: float) -> float:
        return self.model.ranking.at_or_above(self.model.ranking.cut(threshold))

    def moved_by_stops(self, steps: int) -> "View":
        """Positive steps raise the threshold."""
        steps *= self.model.ranking.sign
        ladder = sorted({*self.model.stops, self._lowest_flagged(self.anchors[self.active])})
        here = self._lowest_flagged(self.threshold)
        index = (bisect_right(ladder, here) - 1 if steps > 0 else bisect_left(ladder, here)) + steps
        return self.at_cut(ladder[min(max(index, 0), len(ladder) - 1)], anchor=False)

    def moved_by_score(self, step: int) -> "View":
        ranking, here = self.model.ranking, self._lowest_flagged(self.threshold)
        cut = ranking.above(here) if step * ranking.sign > 0 else ranking.below(here)
        return self if cut is None else self.at_cut(cut)

    def at_end(self, flag_everything: bool) -> "View":
        return self.at_cut(-math.inf if flag_everything else math.inf, anchor=False)

    def with_pin_toggled(self) -> "View":
        return replace(self, pins=None if self.pins == self.decision.thresholds else self.decision.thresholds)

    def with_model(self, step: int) -> "View":
        return replace(self, active=(self.active + step) % len(self.study.models), row=0)
