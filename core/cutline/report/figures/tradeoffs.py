"""Figures of what is gained and lost as the threshold moves."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cutline.evaluation import Evaluation
from cutline.metrics.point import Point
from cutline.metrics.table import METRICS
from cutline.ranking.sorting import Array
from cutline.report.figure import Axis, Figure, Mark, Marker, Scale, Series
from cutline.report.figures.curves import diagonal, down_to_one_in, level, prevalence_of, traced, undefined_without
from cutline.report.figures.score_axis import score_axis

TREAT_ALL_LETTER = "A"

_RARE_BELOW = 0.05
_ROOM_ABOVE_THE_CHEAPER_END = 1.5
_ROOM_ABOVE_THE_LEAST_COST = 4
_HIGHEST_PROBABILITY = 0.995  # At 1 the odds are infinite.
_NET_BENEFIT_POINTS = 200
_PARTS_ABOVE_ZERO_FOR_ONE_BELOW = 5


class Tradeoff(NamedTuple):
    """Some metrics against the threshold, or against the share of rows that is flagged."""

    metrics: tuple[str, ...]
    by_share: bool = False
    name: str = ""
    """What the field calls this plot, where that is not the metric's name."""

    def xs(self, model: Evaluation) -> Array:
        """Where each point of the model's trace lies across the figure."""
        if self.by_share:
            return traced(model, "flag_rate")
        cuts, _ = model.trace
        return model.ranking.sign * cuts.astype(np.float64)

    def x_of(self, point: Point) -> float | None:
        """Where an operating point lies across the figure."""
        return point["flag_rate"] if self.by_share else point.threshold

    def markers(self, point: Point, mark: Mark = Mark.CURRENT) -> list[Marker]:
        """An operating point on each of the lines."""
        return [Marker(self.x_of(point), point[metric], mark) for metric in self.metrics]


RATES = Tradeoff(("precision", "recall", "f1"))
COST = Tradeoff(("cost",))
GAIN = Tradeoff(("recall",), by_share=True, name="Cumulative gain")
LIFT = Tradeoff(("lift",), by_share=True)
NET_BENEFIT = Tradeoff(("net_benefit",))


def tradeoff_figure(tradeoff: Tradeoff, model: Evaluation, zoom: bool = False) -> Figure:
    """One line for each metric, lettered if there are several. `zoom` switches the spacing of the flag rate."""
    if tradeoff is NET_BENEFIT:
        return _decision_curve(model)
    x_axis = _flag_rate_axis(model, zoom) if tradeoff.by_share else score_axis(model, "Threshold")
    values = {metric: traced(model, metric) for metric in tradeoff.metrics}
    all_values = np.concatenate(list(values.values()))
    if np.isnan(all_values).all():
        return Figure(x_axis, Axis(), why_empty=undefined_without(model.positive))

    xs = tradeoff.xs(model)
    series = _chance(tradeoff, x_axis)
    for colour, (metric, ys) in enumerate(values.items()):
        initial = METRICS[metric].label[0] if len(values) > 1 else ""
        series.append(Series(xs, ys, colour, initial))
    return Figure(x_axis, _y_axis(tradeoff, all_values), tuple(series))


def _flag_rate_axis(model: Evaluation, zoom: bool) -> Axis:
    """With rare positives it starts by decades, or every useful threshold would lie on the y axis."""
    even = Axis(METRICS["flag_rate"].label)
    starts_by_decades = prevalence_of(model) < _RARE_BELOW
    return even if zoom == starts_by_decades else down_to_one_in(model.rows, even)


def _chance(tradeoff: Tradeoff, x_axis: Axis) -> list[Series]:
    if tradeoff is GAIN:
        return [diagonal(x_axis)]
    if tradeoff is LIFT:
        return [level(1)]
    return []


def _y_axis(tradeoff: Tradeoff, values: Array) -> Axis:
    if tradeoff is COST:
        return Axis("Cost", Scale.LINEAR, high=_highest_cost_worth_showing(values))
    if tradeoff is LIFT:
        return Axis("Lift", Scale.LINEAR, high=float(np.nanmax(values)))
    return Axis("Recall" if tradeoff is GAIN else "Rate")


def _highest_cost_worth_showing(costs: Array) -> float:
    """One end can cost a thousand times the least, and would flatten the part that matters."""
    least = float(np.nanmin(costs))
    cheaper_end, dearer_end = sorted((float(costs[0]), float(costs[-1])))
    if cheaper_end > least:
        return min(dearer_end, _ROOM_ABOVE_THE_CHEAPER_END * cheaper_end)
    if least:
        return min(dearer_end, _ROOM_ABOVE_THE_LEAST_COST * least)
    return dearer_end


def _decision_curve(model: Evaluation) -> Figure:
    """The model's net benefit, beside that of treating everyone and of treating no one."""
    net_benefit = METRICS["net_benefit"]
    thresholds = np.linspace(0, _HIGHEST_PROBABILITY, _NET_BENEFIT_POINTS)
    treat_all = net_benefit.values(replace(model.counts(0.0), probability=thresholds))
    top = float(treat_all[0]) or 1
    bottom = -top / _PARTS_ABOVE_ZERO_FOR_ONE_BELOW
    in_view = treat_all > bottom
    series = (
        level(0),
        Series(
            thresholds[in_view],
            treat_all[in_view],
            colour=1,
            letter=TREAT_ALL_LETTER,
        ),
        Series(thresholds, net_benefit.values(model.counts(thresholds))),
    )
    return Figure(
        Axis("Threshold"),
        Axis(net_benefit.label, Scale.LINEAR, bottom, top),
        series,
    )
