"""The ROC and precision-recall figures, for one model or several."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cutline.evaluation import SUMMARIES, Evaluation
from cutline.metrics.point import Point
from cutline.metrics.table import METRICS
from cutline.ranking.sorting import Array
from cutline.report.figure import Axis, Figure, Mark, Marker, Scale, Series

MODEL_LETTERS = "ABCDEF"

_FEWEST_DECADES = 2
_MOST_DECADES = 6
_POINTS_ON_A_BENT_DIAGONAL = 50


class Curve(NamedTuple):
    """One metric against another as the threshold moves, and the summary that is the area under it."""

    name: str
    short_name: str
    x_metric: str
    y_metric: str
    area: str
    area_name: str

    def area_of(self, model: Evaluation) -> float | None:
        """The area under this model's curve, or None if a class is missing."""
        return SUMMARIES[self.area].measure(model)

    def marker(self, point: Point, mark: Mark = Mark.CURRENT, colour: int = 0) -> Marker:
        """Where an operating point lies on the curve."""
        return Marker(point[self.x_metric], point[self.y_metric], mark, colour)


ROC = Curve(
    "ROC",
    "ROC",
    x_metric="fpr",
    y_metric="recall",
    area="roc_auc",
    area_name="AUC",
)
PR = Curve(
    "Precision-recall",
    "PR",
    x_metric="recall",
    y_metric="precision",
    area="average_precision",
    area_name="AP",
)


def traced(model: Evaluation, metric: str) -> Array:
    """A metric's value at each point of the model's trace."""
    _, counts = model.trace
    return np.asarray(METRICS[metric].values(counts))


def undefined_without(class_name: str) -> str:
    """Why a figure is empty when the data has only the other class."""
    return f"Undefined, because there is no actual {class_name}."


def curve_figure(
    curve: Curve,
    models: Sequence[Evaluation],
    zoom: bool = False,
    active: int = 0,
) -> Figure:
    """Each model's curve over what guessing gives, with the active model's on top.

    `zoom` puts the ROC curve's false positive rate on a logarithmic axis.
    """
    model = models[active]
    x_axis = Axis(METRICS[curve.x_metric].label)
    y_axis = Axis(METRICS[curve.y_metric].label)
    if curve.area_of(model) is None:
        absent = model.negative if model.counts(-math.inf).tp else model.positive
        return Figure(x_axis, y_axis, why_empty=undefined_without(absent))
    if curve is ROC and zoom:
        x_axis = down_to_one_in(model.ranking.negative.rows, x_axis)

    series = [level(prevalence_of(model)) if curve is PR else diagonal(x_axis)]
    others = [index for index in range(len(models)) if index != active]
    for index in (*others, active):
        letter = MODEL_LETTERS[index] if others else ""
        xs, ys = _points(curve, models[index])
        series.append(Series(xs, ys, colour=index, letter=letter))
    return Figure(x_axis, y_axis, tuple(series))


def down_to_one_in(rows: int, shares: Axis) -> Axis:
    """An axis of shares by decades, with enough of them to tell one of these rows from none."""
    decades = math.ceil(math.log10(rows + 1))
    decades = min(max(decades, _FEWEST_DECADES), _MOST_DECADES)
    return Axis(f"{shares.title}, log", Scale.LOGARITHMIC, low=10.0**-decades)


def diagonal(x_axis: Axis) -> Series:
    """The line of reference on which the two shares are equal."""
    xs = np.array([0.0, 1.0])
    if x_axis.scale is Scale.LOGARITHMIC:
        xs = np.geomspace(x_axis.low, 1, _POINTS_ON_A_BENT_DIAGONAL)
    return Series(xs, xs, colour=None)


def level(height: float) -> Series:
    """A level line of reference, across an axis of shares."""
    return Series(np.array([0.0, 1.0]), np.full(2, height, np.float64), colour=None)


def prevalence_of(model: Evaluation) -> float:
    """The share of positives, after any weights and rescaling."""
    return float(METRICS["precision"].values(model.counts(-math.inf)))


def _points(curve: Curve, model: Evaluation) -> tuple[Array, Array]:
    xs = traced(model, curve.x_metric)
    ys = traced(model, curve.y_metric)
    if curve is ROC:
        return np.append(0, xs), np.append(0, ys)
    # Steps, as average precision adds them up: a straight line between two points cannot be reached.
    step_starts = np.append(0, xs[:-1])
    return np.column_stack((step_starts, xs)).ravel(), ys.repeat(2)
