"""Samples from known populations, to count how often a 95% interval holds the truth."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.special import expit, ndtri

import cutline

POPULATION = 1_000_000


@dataclass(frozen=True)
class Study:
    """Subjects with normal scores, of whom so many are positive and negative on average."""

    positives: int
    negatives: int
    auc: float
    rows_each: int = 1
    likeness: float = 0.6
    """The share of a score's variance that is its subject's."""
    uneven: bool = False
    """Some subjects have many more rows than others."""
    mixed: bool = False
    """A subject has rows of both classes."""
    spread: float = 1
    """Of the positives' scores, against the negatives'."""
    levels: bool = False
    """Scores are whole numbers, so most are tied."""
    weights: str | None = None
    prevalence: float | None = None
    cut: float = 0.5
    """Where the threshold lies between the classes' means."""
    goal: str | None = None

    @property
    def shift(self):
        return float(ndtri(self.auc) * np.hypot(1, self.spread))

    def rows(self, random):
        subjects = self.positives + self.negatives
        sizes = random.geometric(1 / self.rows_each, subjects) if self.uneven else self.rows_each
        subject = np.repeat(np.arange(subjects), sizes)
        chance = random.random(len(subject)) if self.mixed else random.random(subjects)[subject]
        labels = chance < self.positives / subjects
        if min(labels.sum(), (~labels).sum()) < 2:
            return self.rows(random)
        return labels, self.scores(labels, subject, random), subject

    def scores(self, labels, subject, random):
        shared = random.normal(size=subject[-1] + 1)[subject]
        noise = self.likeness**0.5 * shared + (1 - self.likeness) ** 0.5 * random.normal(size=len(subject))
        scores = np.where(labels, self.shift + self.spread * noise, noise)
        return scores.round() if self.levels else scores

    def sample(self, random, by=False):
        labels, scores, subject = self.rows(random)
        chances = self.chances_of_being_kept(labels, scores, random)
        kept = random.random(len(labels)) < chances
        return cutline.evaluate(
            labels[kept],
            scores[kept],
            weight=1 / chances[kept] if self.weights else None,
            cluster=subject[kept] if self.rows_each > 1 else None,
            prevalence=self.prevalence,
            by=self.groups(subject, by, random)[kept] if by else None,
        )

    def groups(self, subject, kind, random):
        return subject % 4 if kind == "of subjects" else random.integers(0, 4, len(subject))

    def chances_of_being_kept(self, labels, scores, random):
        match self.weights:
            case "negatives sampled":
                return np.where(labels, 1, 0.05)
            case "high scores reviewed":
                return np.maximum(expit(3 * (scores - self.shift)), 0.05)
            case "survey":
                return np.minimum(0.2 * random.lognormal(0, 0.8, len(labels)), 1)
        return np.ones(len(labels))

    @cached_property
    def population(self):
        growth = POPULATION // (self.positives + self.negatives)
        everyone = replace(self, positives=growth * self.positives, negatives=growth * self.negatives)
        return replace(everyone, rows_each=1, uneven=False, weights=None).sample(np.random.default_rng(1))


@dataclass(frozen=True)
class Coverage:
    held: float
    """The share of intervals that held the truth."""
    bias: float
    width: float
    """Against the spread of the estimates."""


def coverage(study, runs, names):
    """For each figure that has intervals."""
    random = np.random.default_rng(0)
    found = defaultdict(list)
    for _ in range(runs):
        for name, (value, interval, truth) in _one_run(study, study.sample(random), names).items():
            if interval is not None and truth is not None:
                found[name].append((value - truth, interval[0] <= truth <= interval[1], interval[1] - interval[0]))
    judged = {}
    for name, results in found.items():
        errors, held, widths = np.transpose(results)
        judged[name] = Coverage(held.mean(), errors.mean(), widths.mean() / np.ptp(np.quantile(errors, [0.025, 0.975])))
    return judged


def _one_run(study, sample, names):
    if study.goal:
        try:
            threshold, expected = sample.choose(study.goal).threshold, sample.on_new_data(study.goal)
        except cutline.UnmetGoal:
            return {}
        values, intervals = expected.metrics, expected.intervals
    else:
        threshold = study.cut * study.shift
        values, intervals = _figures(sample, threshold, names), sample.intervals(sample.at(threshold))
    truths = _figures(study.population, threshold, names)
    return {name: (values[name], intervals[name], truths[name]) for name in names if name in values}


def _figures(model, threshold, names):
    point = model.at(threshold)
    return {name: getattr(model, name) if name in ("roc_auc", "average_precision") else point[name] for name in names}


def broken_promises(study, runs, metric, floor):
    """How often a goal's condition on `metric` is false of the population, and how often the goal is met at all."""
    random = np.random.default_rng(0)
    other = "specificity" if metric == "recall" else "recall"
    truths = []
    for _ in range(runs):
        with suppress(cutline.UnmetGoal):
            chosen = study.sample(random).choose(f"max {other} where {metric} >= {floor} with 95% confidence")
            truths.append(study.population.at(chosen.threshold)[metric])
    return sum(truth is not None and truth < floor for truth in truths) / runs, len(truths) / runs


def false_marks(study, runs, by):
    """How often any of four slices that are alike is marked as different."""
    random = np.random.default_rng(0)
    threshold = study.cut * study.shift
    marked = 0
    for _ in range(runs):
        model = study.sample(random, by)
        whole = model.tally(threshold)
        marked += any(part.differences(threshold, whole, 4) for part in model.slices("by").values())
    return marked / runs


def false_differences(study, runs):
    """How often the paired test tells apart two models that are equally good."""
    random = np.random.default_rng(0)
    found = 0
    for _ in range(runs):
        labels, first, subject = study.rows(random)
        chances = study.chances_of_being_kept(labels, first, random)
        columns = {"label": labels, "a": first, "b": study.scores(labels, subject, random), "patient": subject}
        columns["w"] = 1 / chances
        kept = random.random(len(labels)) < chances
        columns = {name: values[kept] for name, values in columns.items()}
        a, b = cutline.load_all(columns, score=["a", "b"], weight="w" if study.weights else None)
        found += a.compare(b).p < 0.05
    return found / runs
