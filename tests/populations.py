"""Populations whose true precision and recall are known at every threshold."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, ndtr

import cutline


@dataclass(frozen=True)
class Binormal:
    """Two normal classes. Scores are calibrated probabilities if the positives' `spread` is 1."""

    prevalence: float
    distance: float
    spread: float = 1

    @property
    def _offset(self):
        return logit(self.prevalence) - self.distance**2 / 2

    def draw(self, random, rows):
        truth = random.random(rows) < self.prevalence
        values = random.normal(self.distance * truth, np.where(truth, self.spread, 1))
        return truth, expit(self.distance * values + self._offset)

    def precision_and_recall(self, threshold):
        value = (logit(np.clip(threshold, 0, 1)) - self._offset) / self.distance
        recall = ndtr((self.distance - value) / self.spread)
        hits = self.prevalence * recall
        return hits / (hits + (1 - self.prevalence) * ndtr(-value)), recall


@dataclass(frozen=True)
class Stepped:
    """Even scores from 0 to 1. From the top down, each step is a share of the rows and their rate of positives."""

    steps: tuple[tuple[float, float], ...]
    levels: int | None = None
    """How many distinct scores there are, if they tie."""

    def _hits(self, flagged):
        shares, rates = np.transpose(self.steps)
        return np.interp(flagged, np.cumsum([0, *shares]), np.cumsum([0, *(shares * rates)]))

    def draw(self, random, rows):
        shares, rates = np.transpose(self.steps)
        scores = random.random(rows)
        truth = random.random(rows) < rates[shares.cumsum()[:-1].searchsorted(1 - scores)]
        if self.levels:
            scores = np.floor(scores * self.levels) / self.levels
        return truth, scores

    def precision_and_recall(self, threshold):
        if self.levels:
            threshold = np.ceil(round(threshold * self.levels, 9)) / self.levels
        flagged = 1 - max(threshold, 0)
        return self._hits(flagged) / flagged, self._hits(flagged) / self._hits(1)


JUST_UNDER = 0.799
HARD_FOR_80_PERCENT = {
    "Flat at 79.9%": Stepped(((1, JUST_UNDER),)),
    "The same, with 10 distinct scores": Stepped(((1, JUST_UNDER),), levels=10),
    "79.9% in the top 5%, and no other positive": Stepped(((0.05, JUST_UNDER), (0.95, 0))),
    "Perfect in the top 10%, then flat at 79.9% from 12.5%": Stepped(((0.1, 1), (0.0252, 0), (0.8748, JUST_UNDER))),
    "Wrong in the top 2%, then flat at 79.9% from 10%": Stepped(((0.02, 0), (0.0795, 1), (0.9005, JUST_UNDER))),
    "85% in the top 30%, and no other positive": Stepped(((0.3, 0.85), (0.7, 0))),
    "Swinging between 78% and 82%": Stepped(((0.1, 0.82), (0.1, 0.74), (0.2, 0.86), (0.4, 0.74), (0.2, 0.98))),
}


def chosen_threshold(truth, scores, goal):
    """The threshold that meets a goal, or None."""
    try:
        return cutline.evaluate(truth, scores).choose(goal).threshold
    except cutline.UnmetGoal:
        return None


def recall_and_failures(population, thresholds, floor):
    """The mean true recall, which is 0 without a threshold, and the share of runs with true precision under `floor`."""
    found = [population.precision_and_recall(threshold) for threshold in thresholds if threshold is not None]
    recall = sum(recall for _, recall in found)
    failures = sum(precision < floor for precision, _ in found)
    return recall / len(thresholds), failures / len(thresholds)
