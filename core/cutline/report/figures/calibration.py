"""The reliability diagram: the share of positives that was observed in each bin of scores."""

import numpy as np

from cutline.report.figure import Axis, Figure, Mark, Marker, Scale, Series
from cutline.statistics.calibration import Calibration

_MOST_OF_THE_UNIT = 0.5


def has_mean_scores(calibration: Calibration) -> bool:
    """Whether the scores are known probabilities, so that a bin's mean can be set against its rate."""
    return calibration.ece is not None


def bin_markers(calibration: Calibration) -> list[Marker]:
    """Each bin's rate, at its mean score or else at its number."""
    if has_mean_scores(calibration):
        return [Marker(each.mean_score, each.rate, Mark.OBSERVED) for each in calibration.bins]
    numbered = enumerate(calibration.bins, start=1)
    return [Marker(number, each.rate, Mark.OBSERVED) for number, each in numbered]


def calibration_figure(calibration: Calibration) -> Figure:
    """A line through the bins, over the diagonal that perfect probabilities would follow."""
    markers = bin_markers(calibration)
    xs = np.array([marker.x for marker in markers], np.float64)
    ys = np.array([marker.y for marker in markers], np.float64)
    observed = Series(xs, ys)
    if not has_mean_scores(calibration):
        x_axis = Axis("score band", Scale.LINEAR, high=len(markers))
        y_axis = Axis("observed", Scale.LINEAR, high=float(ys.max()))
        return Figure(x_axis, y_axis, (observed,))

    diagonal = np.array([0.0, 1.0])
    perfect = Series(diagonal, diagonal, colour=None)
    top = float(max(xs.max(), ys.max()))
    return Figure(_up_to(top, "mean score"), _up_to(top, "observed"), (perfect, observed))


def _up_to(top: float, title: str) -> Axis:
    """Where positives are rare, every bin would sit in one corner of the unit square."""
    if top > _MOST_OF_THE_UNIT:
        return Axis(title)
    return Axis(title, Scale.LINEAR, high=top)
