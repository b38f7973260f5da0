"""How each class is spread along the score."""

import math

import numpy as np

from cutline.evaluation import Evaluation
from cutline.ranking.ranking import ByClass
from cutline.ranking.sorting import Array
from cutline.report.figure import Axis
from cutline.report.figures.score_axis import score_at

_FEWEST_BARS = 10
_MOST_BARS = 50
_BARS_AT_A_TIME = 10  # So that on an axis from 0 to 1, round thresholds fall between two bars.
_BARS_FOR_EACH_ROOT_OF_ROWS = 1.5


def masses_between(model: Evaluation, scores: Array) -> ByClass[Array]:
    """How much of each class lies before the first of these ascending scores, between each two, and after the last."""
    ranking = model.ranking
    in_ranking_order = slice(None, None, ranking.sign)
    cuts = ranking.sign * scores[in_ranking_order]
    masses = []
    for side in ranking.classes:
        with np.errstate(over="ignore"):
            above = side.mass_at_least(cuts)
        within = -np.diff(above, prepend=side.mass, append=0)
        masses.append(np.maximum(within, 0)[in_ranking_order])
    return ByClass(*masses)


def histogram(model: Evaluation, axis: Axis) -> tuple[Array, ByClass[Array]]:
    """The edges of bars that are equally wide on the axis, and the share of each class in each bar."""
    wanted = _BARS_FOR_EACH_ROOT_OF_ROWS * math.sqrt(model.rows)
    bars = min(max(round(wanted / _BARS_AT_A_TIME) * _BARS_AT_A_TIME, _FEWEST_BARS), _MOST_BARS)
    edges = score_at(axis, np.arange(bars + 1) / bars)
    shares = (masses / (masses.sum() or 1) for masses in masses_between(model, edges[1:-1]))
    return edges, ByClass(*shares)
