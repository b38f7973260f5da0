"""From a ranking to counts as they would be in use: at the real base rate, and with a price on each mistake."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from cutline.base.errors import CutlineError
from cutline.metrics.counts import Counts
from cutline.ranking.ranking import ClassScores, Ranking


@dataclass(frozen=True)
class Deployment:
    cost_fp: float | None = None
    cost_fn: float | None = None
    """The cost of each mistake, or 1 where the ranking carries each row's own."""
    prevalence: float | None = None
    scales: tuple[float, float] = (1.0, 1.0)
    """What one positive and one negative count for at that prevalence."""

    @classmethod
    def of(cls, ranking: Ranking, costs: tuple[float | None, float | None], prevalence: float | None) -> "Deployment":
        if prevalence is None:
            return cls(*costs)
        if not (ranking.positive.mass and ranking.negative.mass):
            raise CutlineError("--prevalence needs rows of both classes, and there is only one.")
        total = ranking.mass
        scales = prevalence * total / ranking.positive.mass, (1 - prevalence) * total / ranking.negative.mass
        return cls(*costs, prevalence, scales)

    @property
    def odds_shift(self) -> float:
        return self.scales[1] / self.scales[0]

    def counts(self, ranking: Ranking, cuts: Any) -> Counts:
        return self.counts_from(ranking, ranking.positive.index(cuts), ranking.negative.index(cuts), cuts)

    def counts_from(self, ranking: Ranking, first_positive: Any, first_negative: Any, cuts: Any = math.nan) -> Counts:
        """The counts when each class is flagged from these places in its sorted scores."""
        positive, negative = ranking.classes
        tp, fp = positive.mass_from(first_positive), negative.mass_from(first_negative)
        up, down = self.scales
        fp_cost = fn_cost = math.nan
        if self.cost_fp is not None and self.cost_fn is not None:
            fp_cost = self.cost_fp * down * _cost_from(negative, first_negative)
            fn_cost = self.cost_fn * up * (_cost_from(positive, 0) - _cost_from(positive, first_positive))
        probability = np.where((cuts >= 0) & (cuts < 1), cuts, np.nan)[()] if ranking.probabilities else math.nan
        fn, tn = positive.mass - tp, negative.mass - fp
        return Counts(up * tp, down * fp, up * fn, down * tn, fp_cost, fn_cost, probability)


def _cost_from(side: ClassScores, index: Any) -> Any:
    return side.mass_from(index) if side.tail_cost is None else side.tail_cost[index]
