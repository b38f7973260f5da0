"""The reliability diagram: the isotonic fit of the share of positives, along the scores."""

import math

import numpy as np

from cutline.evaluation import Evaluation
from cutline.ranking.sorting import Array
from cutline.report.figure import Axis, Figure, Marker, Scale, Series
from cutline.report.figures.score_axis import score_axis, spaced_by_rank

_MOST_OF_THE_UNIT = 0.5
_CROWDED_WITHIN = 0.1  # The share of an even axis that the middle half of the steps would take.
_RARE_BELOW = 0.01
_MOST_DECADES = 8
_POINTS_OF_PERFECT = 201


def calibration_figure(model: Evaluation) -> Figure:
    """The fit's steps and, for probabilities, the line that perfect ones would follow."""
    scores = score_axis(model)
    steps = _steps(model, scores)
    x_axis = _spaced_for(steps, scores)
    series = (_perfect(x_axis), steps) if model.ranking.probabilities else (steps,)
    top = max(float(each.ys.max()) for each in series)
    return Figure(x_axis, _share_axis(model, top), series)


def threshold_marker(model: Evaluation, threshold: float) -> Marker:
    """The point of the fit at a threshold."""
    fit = model.calibration.isotonic
    step = fit.step_at(model.ranking.cut(threshold))
    return Marker(threshold, float(fit.positives[step] / fit.sizes[step]))


def _steps(model: Evaluation, axis: Axis) -> Series:
    """Each step runs on to the start of the next. Infinite scores sit at the ends of the axis."""
    fit = model.calibration.isotonic
    edges: Array = model.ranking.sign * np.append(fit.cuts, model.ranking.highest).astype(np.float64)
    edges = edges.clip(axis.low, axis.high)
    return Series(edges.repeat(2)[1:-1], fit.rates.repeat(2))


def _spaced_for(steps: Series, axis: Axis) -> Axis:
    """By rank only if the steps are bunched too. A confident model's scores are at both ends, and its steps between."""
    quarter = len(steps.xs) // 4
    middle_half = abs(steps.xs[-1 - quarter] - steps.xs[quarter])
    if spaced_by_rank(axis) and middle_half < _CROWDED_WITHIN * (axis.high - axis.low):
        return axis._replace(title="Score by rank")
    return axis._replace(title="Score", knots=(axis.low, axis.high))


def _perfect(axis: Axis) -> Series:
    """Through many points, since it bends where either axis is uneven."""
    knots = len(axis.knots)
    scores = np.interp(np.linspace(0, knots - 1, _POINTS_OF_PERFECT), np.arange(knots), axis.knots)
    return Series(scores, scores.clip(0, 1), colour=None)


def _share_axis(model: Evaluation, top: float) -> Axis:
    """By decades where positives are rare, or most steps would lie along the bottom."""
    fit = model.calibration.isotonic
    prevalence = fit.positives.sum() / fit.sizes.sum()
    if 0 < prevalence < _RARE_BELOW:
        decades = min(1 - math.floor(math.log10(prevalence)), _MOST_DECADES)
        return Axis("Share", Scale.LOGARITHMIC, low=10.0**-decades)
    if top > _MOST_OF_THE_UNIT:
        return Axis("Share")
    return Axis("Share", Scale.LINEAR, high=top)
