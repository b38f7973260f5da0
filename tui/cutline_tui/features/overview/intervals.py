"""How sure the listed metrics are, worked out in the background, since with clusters that takes a pass."""

from functools import partial
from typing import NamedTuple

from cutline.base.progress import Progress
from cutline.evaluation import Evaluation
from cutline.metrics.metric import Metric
from cutline.metrics.point import Point
from cutline.statistics.shares import Interval
from cutline_tui.state.expectation import expectation
from cutline_tui.state.results import Need
from cutline_tui.state.view import View

Intervals = dict[str, Interval | None]

_PATIENCE = 0.01


class Estimates(NamedTuple):
    """The figures that say most about future rows. Either dictionary is None until it has arrived."""

    title: str | None
    """What sets them apart from the plain figures, if they are not those."""
    values: dict[str, float | None] | None
    intervals: Intervals | None


def need(view: View, metrics: list[Metric]) -> Need[Intervals] | None:
    """None where a goal's expectation brings its own intervals, or there can be none."""
    if view.holdout is not None:
        return _of(view.holdout, view.held_out, metrics) if view.held_out else None
    if expectation(view) is not None or view.model.uncertainty.obstacle:
        return None
    return _of(view.model, view.point, metrics)


def _of(model: Evaluation, point: Point, metrics: list[Metric]) -> Need[Intervals]:
    inputs = (model, point.threshold, *(metric.name for metric in metrics))
    return Need("intervals", inputs, partial(_measure, model, point, metrics), _PATIENCE)


def _measure(model: Evaluation, point: Point, metrics: list[Metric], progress: Progress) -> Intervals:
    return model.intervals_of(metrics, point)


def estimates(view: View, metrics: list[Metric]) -> Estimates | None:
    """The holdout's, or else those expected on new data once a goal has chosen, or else the plain ones."""
    if wanted := need(view, metrics):
        intervals = view.results.of(wanted)
        if view.held_out is None:
            return Estimates(None, None, intervals)
        return Estimates("holdout", {metric.name: view.held_out.value(metric) for metric in metrics}, intervals)
    if view.holdout is None and (after_a_goal := expectation(view)):
        expected = view.results.of(after_a_goal)
        return Estimates("new data", expected.metrics if expected else None, expected.intervals if expected else None)
    return None
