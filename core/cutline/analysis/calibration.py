"""Whether scores mean what they say."""

import math
from dataclasses import dataclass

import numpy as np

from cutline.deployment import Deployment
from cutline.ranking import Ranking
from cutline.threads import in_parallel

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
        return self.positives / self.size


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
    edges = [[*side.index(cuts).tolist(), len(side.scores)] for side in ranking.classes]
    sizes = [
        -scale * np.diff(side.mass_from(at)) for scale, side, at in zip(scales, ranking.classes, edges, strict=True)
    ]
    # Inside an engine's band the scores themselves are unknown.
    scored = ranking.probabilities and ranking.bands is None
    sums = _sum_losses(ranking, scales, edges) if scored else None

    bins = []
    for index, cut in enumerate(cuts):
        below_next = ranking.below(cuts[index + 1]) if index + 1 < len(cuts) else None
        top = (
            ranking.highest
            if below_next is None
            else ranking.bands.ceiling(below_next)
            if ranking.bands
            else below_next
        )
        low, high = sorted(float(str(ranking.dtype.type(ranking.sign * end))) for end in (cut, top))
        size = float(sizes[0][index] + sizes[1][index])
        if size > 0:
            mean = None if sums is None else float(sums[index, 0]) / size
            bins.append(Bin(low, high, size, float(sizes[0][index]), mean))
    if sums is None:
        return Calibration(tuple(bins))
    ece = math.fsum(abs(sums[:, 0] - sizes[0])) / total
    return Calibration(tuple(bins), math.fsum(sums[:, 1]) / total, math.fsum(sums[:, 2]) / total, ece)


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
