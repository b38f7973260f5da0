"""Whether scores mean what they say."""

import math
from dataclasses import dataclass, replace
from itertools import zip_longest

import numpy as np

from cutline.base.threads import in_parallel
from cutline.metrics.deployment import Deployment
from cutline.ranking.ranking import Ranking

BINS = 10
_CHUNK = 1 << 16


@dataclass(frozen=True)
class Bin:
    low: float
    high: float
    """The lowest and highest score in it, in the user's units."""
    size: float
    positives: float
    mean_score: float | None

    @property
    def rate(self) -> float:
        return self.positives / self.size if self.size else 0


@dataclass(frozen=True)
class Calibration:
    bins: tuple[Bin, ...]
    """From the least to the most positive scores."""
    brier: float | None = None
    log_loss: float | None = None
    ece: float | None = None


def calibrate(ranking: Ranking, deployment: Deployment) -> Calibration:
    """Up to ten bins of equal mass, with tied scores kept together."""
    scales, total = deployment.scales, ranking.mass
    tops = (ranking.cut_flagging(total * k / BINS * (1 - 1e-12), scales) for k in range(1, BINS))
    cuts = sorted({ranking.lowest, *tops})
    bins = [_bin(ranking, scales, start, stop) for start, stop in zip_longest(cuts, cuts[1:])]
    # Inside an engine's band the scores themselves are unknown.
    if not ranking.probabilities or ranking.bands is not None:
        return Calibration(tuple(bins))
    sums = _sum_losses(ranking, scales, [[*side.index(cuts).tolist(), len(side.scores)] for side in ranking.classes])
    means = [float(scores) / each.size if each.size else None for each, scores in zip(bins, sums[:, 0], strict=True)]
    return Calibration(
        tuple(replace(each, mean_score=mean) for each, mean in zip(bins, means, strict=True)),
        brier=math.fsum(sums[:, 1]) / total,
        log_loss=math.fsum(sums[:, 2]) / total,
        ece=math.fsum(abs(sums[:, 0] - [each.positives for each in bins])) / total,
    )


def neighbourhood(ranking: Ranking, deployment: Deployment, cut: float) -> Bin:
    """The rows scored nearest to a cut. Where positives are rare, a tenth of all rows is too wide to say anything."""
    rows = ranking.positive.rows + ranking.negative.rows
    reach = ranking.mass * max(20, math.sqrt(rows) / 2) / rows
    flagged = sum(side.mass_at_least(cut) for side in ranking.classes)
    low, high = (ranking.cut_flagging(mass) for mass in (flagged + reach, max(flagged - reach, 0)))
    stop = ranking.above(high)
    return _bin(ranking, deployment.scales, low, None if stop == math.inf else stop)


def _bin(ranking: Ranking, scales: tuple[float, float], start: float, stop: float | None) -> Bin:
    """The scores from `start` up to, and not including, `stop`."""
    positives, negatives = (
        scale * float(side.mass_at_least(start) - (0 if stop is None else side.mass_at_least(stop)))
        for scale, side in zip(scales, ranking.classes, strict=True)
    )
    top = ranking.highest if stop is None else ranking.top_unflagged(stop)
    low, high = sorted(float(str(ranking.dtype.type(ranking.sign * end))) for end in (start, top))
    return Bin(low, high, positives + negatives, positives, None)


def _sum_losses(ranking: Ranking, scales: tuple[float, float], edges: list[list[int]]) -> np.ndarray:
    """For each bin, the sums of score, squared error and log loss."""
    epsilon = float(np.finfo(ranking.dtype).eps)

    def sums(piece: tuple[int, int, int, int]) -> tuple[int, list[float]]:
        which, index, start, stop = piece
        side = ranking.classes[which]
        scores = side.scores[start:stop].astype(np.float64, copy=False)
        right = 1 - scores if which else scores
        terms = [scores, (1 - right) ** 2, -np.log(right.clip(epsilon, 1 - epsilon))]
        if side.tail is not None:
            weights = side.tail[start:stop] - side.tail[start + 1 : stop + 1]
            terms = [term * weights for term in terms]
        return index, [scales[which] * float(term.sum()) for term in terms]

    pieces = [
        (which, index, start, min(start + _CHUNK, at[index + 1]))
        for which, at in enumerate(edges)
        for index in range(len(at) - 1)
        for start in range(at[index], at[index + 1], _CHUNK)
    ]
    totals = np.zeros((len(edges[0]) - 1, 3))
    for index, found in in_parallel(sums, pieces):
        totals[index] += found
    return totals
