"""Finding the cut at which a model made the calls that are saved beside its scores."""

import math
from dataclasses import dataclass

import numpy as np

from cutline.ranking.sorting import Array


@dataclass
class OwnCut:
    """The gap between the scores that were called positive and those that were not, oriented as in a ranking."""

    highest_uncalled: float = -math.inf
    lowest_called: float = math.inf

    def add(self, scores: Array, called: Array) -> None:
        if len(scores) and self.highest_uncalled <= self.lowest_called:
            self.lowest_called = min(self.lowest_called, float(np.where(called, scores, np.inf).min()))
            self.highest_uncalled = max(self.highest_uncalled, float(np.where(called, -np.inf, scores).max()))

    @property
    def cut(self) -> float | None:
        """None unless one cut gives every call, and both classes were called. Rounded scores may tie across it."""
        if -math.inf < self.highest_uncalled <= self.lowest_called < math.inf:
            return self.lowest_called
        return None
