"""Whether scores mean what they say."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise, zip_longest
from typing import NamedTuple

import numpy as np

from cutline.base.threads import in_parallel
from cutline.metrics.deployment import Deployment
from cutline.ranking.ranking import ByClass, ClassScores, Ranking
from cutline.statistics.isotonic import IsotonicFit, fit_isotonic

BINS = 10
_JUST_UNDER = 1 - 1e-12  # So that rounding cannot move a bin's edge on by a score.
_FEWEST_NEIGHBOURS = 20
_CHUNK = 1 << 16


@dataclass(frozen=True)
class Bin:
    """A range of scores, and how many of its rows are positive."""

    low: float
    high: float
    """The lowest and highest score in it, in the user's units."""
    size: float
    positives: float
    mean_score: float | None

    @property
    def rate(self) -> float:
        """The share of the bin that is positive."""
        return self.positives / self.size if self.size else 0


@dataclass(frozen=True)
class Calibration:
    """The observed rate along the scores and, where they are probabilities, how far off they are."""

    bins: tuple[Bin, ...]
    """From the least to the most positive scores."""
    isotonic: IsotonicFit = field(compare=False, repr=False)
    brier: float | None = None
    log_loss: float | None = None
    ece: float | None = None
    miscalibration: float | None = None
    """How much lower the Brier score would be if each score were replaced by its isotonic fit."""
    discrimination: float | None = None
    """How much lower that fit's Brier score is than `uncertainty`."""
    uncertainty: float | None = None
    """The Brier score of giving every row the overall share of positives."""


def calibrate(ranking: Ranking, deployment: Deployment) -> Calibration:
    """Up to ten bins of equal mass, with tied scores kept together, and the isotonic fit."""
    cuts = _bin_cuts(ranking, deployment.scales)
    bins = [_bin(ranking, deployment.scales, start, stop) for start, stop in zip_longest(cuts, cuts[1:])]
    isotonic = fit_isotonic(ranking, deployment.scales)
    # Inside an engine's band the scores themselves are unknown.
    if not ranking.probabilities or ranking.bands is not None or not ranking.mass:
        return Calibration(tuple(bins), isotonic)
    sums = _sums_by_bin(ranking, deployment.scales, cuts)
    total = _rescaled_mass(ranking, deployment.scales)
    with_means = []
    gaps = []
    for each, summed in zip(bins, sums, strict=True):
        mean_score = summed.score / each.size if each.size else None
        with_means.append(replace(each, mean_score=mean_score))
        gaps.append(abs(summed.score - each.positives))
    brier = math.fsum(summed.squared_error for summed in sums) / total
    discrimination, uncertainty = _variances(isotonic)
    return Calibration(
        tuple(with_means),
        isotonic,
        brier=brier,
        log_loss=math.fsum(summed.log_loss for summed in sums) / total,
        ece=math.fsum(gaps) / total,
        miscalibration=max(brier + discrimination - uncertainty, 0.0),  # A perfect fit can round to just below.
        discrimination=discrimination,
        uncertainty=uncertainty,
    )


def _variances(isotonic: IsotonicFit) -> tuple[float, float]:
    """That of the fitted rates, and that of the labels."""
    total = isotonic.sizes.sum()
    overall = isotonic.positives.sum() / total
    of_rates = (isotonic.sizes * (isotonic.rates - overall) ** 2).sum() / total
    return float(of_rates), float(overall * (1 - overall))


def step_bin(ranking: Ranking, deployment: Deployment, isotonic: IsotonicFit, index: int) -> Bin:
    """One step of the fit, with its ends in the user's units."""
    start, *later = isotonic.cuts[index : index + 2].tolist()
    return _bin(ranking, deployment.scales, start, later[0] if later else None)


def neighbourhood(ranking: Ranking, deployment: Deployment, cut: float) -> Bin:
    """The rows scored nearest to a cut. Where positives are rare, a tenth of all rows is too wide to say anything."""
    rows = ranking.positive.rows + ranking.negative.rows
    rows_each_side = max(_FEWEST_NEIGHBOURS, math.sqrt(rows) / 2)
    reach = ranking.mass * rows_each_side / rows
    flagged = sum(side.mass_at_least(cut) for side in ranking.classes)
    lowest = ranking.cut_flagging(flagged + reach)
    highest = ranking.cut_flagging(max(flagged - reach, 0))
    stop = ranking.above(highest)
    return _bin(ranking, deployment.scales, lowest, None if stop == math.inf else stop)


def _rescaled_mass(ranking: Ranking, scales: ByClass[float]) -> float:
    """Rescaling holds the total of all rows fixed, but not that of a slice."""
    return scales.positive * ranking.positive.mass + scales.negative * ranking.negative.mass


def _bin_cuts(ranking: Ranking, scales: ByClass[float]) -> list[float]:
    """The lowest score of each bin, ascending."""
    cuts = {ranking.lowest}
    for bins_above in range(1, BINS):
        mass = _rescaled_mass(ranking, scales) * bins_above / BINS * _JUST_UNDER
        cuts.add(ranking.cut_flagging(mass, scales))
    return sorted(cuts)


def _bin(ranking: Ranking, scales: ByClass[float], start: float, stop: float | None) -> Bin:
    """The scores from `start` up to, and not including, `stop`. With no `stop`, it runs to the top."""
    positives = scales.positive * _mass_between(ranking.positive, start, stop)
    negatives = scales.negative * _mass_between(ranking.negative, start, stop)
    top = ranking.highest if stop is None else ranking.top_unflagged(stop)
    low, high = sorted((_as_written(ranking, start), _as_written(ranking, top)))
    return Bin(low, high, size=positives + negatives, positives=positives, mean_score=None)


def _mass_between(side: ClassScores, start: float, stop: float | None) -> float:
    above = 0 if stop is None else side.mass_at_least(stop)
    return float(side.mass_at_least(start) - above)


def _as_written(ranking: Ranking, score: float) -> float:
    """The score as the user knows it. Going through text keeps a 32-bit 0.1 from becoming 0.10000000149."""
    return float(str(ranking.dtype.type(ranking.sign * score)))


class _Sums(NamedTuple):
    score: float
    squared_error: float
    log_loss: float


@dataclass(frozen=True)
class _Chunk:
    """Some of one class's scores, all in one bin."""

    side: ClassScores
    is_positive: bool
    scale: float
    bin_index: int
    start: int
    stop: int

    def sums(self) -> _Sums:
        start, stop = self.start, self.stop
        epsilon = float(np.finfo(self.side.scores.dtype).eps)
        scores = self.side.scores[start:stop].astype(np.float64, copy=False)
        likelihood = scores if self.is_positive else 1 - scores
        squared_error = (1 - likelihood) ** 2
        log_loss = -np.log(likelihood.clip(epsilon, 1 - epsilon))
        terms = [scores, squared_error, log_loss]
        if (tail := self.side.tail) is not None:
            weights = tail[start:stop] - tail[start + 1 : stop + 1]
            terms = [term * weights for term in terms]
        return _Sums(*(self.scale * float(term.sum()) for term in terms))


def _sums_by_bin(ranking: Ranking, scales: ByClass[float], cuts: list[float]) -> list[_Sums]:
    chunks = [
        *_chunks(ranking.positive, cuts, scales.positive, is_positive=True),
        *_chunks(ranking.negative, cuts, scales.negative, is_positive=False),
    ]
    totals = np.zeros((len(cuts), len(_Sums._fields)))
    rows = sum(len(side.scores) for side in ranking.classes)
    for chunk, sums in zip(chunks, in_parallel(_Chunk.sums, chunks, rows), strict=True):
        totals[chunk.bin_index] += sums
    return [_Sums(*total) for total in totals.tolist()]


def _chunks(side: ClassScores, cuts: list[float], scale: float, is_positive: bool) -> Iterator[_Chunk]:
    edges = [*side.index(cuts).tolist(), len(side.scores)]
    for bin_index, (first, end) in enumerate(pairwise(edges)):
        for start in range(first, end, _CHUNK):
            stop = min(start + _CHUNK, end)
            yield _Chunk(side, is_positive, scale, bin_index, start, stop)
