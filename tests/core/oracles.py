"""What every figure should be, worked out row by row with scikit-learn, SciPy or plain NumPy.

Nothing here calls cutline's arithmetic. A new metric or summary needs an entry in `METRICS` or `SUMMARIES`.
"""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, stats
from sklearn import metrics
from sklearn.isotonic import IsotonicRegression

import cutline
from tests.data import naive_counts


@dataclass(frozen=True)
class Case:
    """Rows, and the options with which to evaluate them."""

    truth: np.ndarray
    scores: np.ndarray
    weight: np.ndarray | None = None
    prevalence: float | None = None
    cost_fp: float | np.ndarray = 2
    cost_fn: float | np.ndarray = 7

    def evaluate(self, **options):
        given = {name: getattr(self, name) for name in ("weight", "prevalence", "cost_fp", "cost_fn")}
        return cutline.evaluate(self.truth, self.scores, **given, **options)

    def take(self, rows):
        """The case with only these rows, in this order."""
        return Case(**{name: value[rows] if np.ndim(value) else value for name, value in vars(self).items()})

    @property
    def masses(self):
        """What each row counts for, after its weight and the prevalence."""
        masses = np.ones(len(self.truth)) if self.weight is None else self.weight.astype(float)
        if self.prevalence is None:
            return masses
        seen = np.average(self.truth, weights=masses)
        return masses * np.where(self.truth, self.prevalence / seen, (1 - self.prevalence) / (1 - seen))

    def calls(self, threshold):
        return (self.scores >= threshold).astype(int)

    def cells(self, threshold):
        return naive_counts(self.truth, self.scores, threshold, self.masses)


def _of_calls(score, **options):
    return lambda case, threshold: score(case.truth, case.calls(threshold), sample_weight=case.masses, **options)


def _of_scores(score, **options):
    return lambda case: score(case.truth, case.scores, sample_weight=case.masses, **options)


def _rate(actual, called):
    def rate(case, threshold):
        members = case.truth == actual
        return np.average(case.calls(threshold)[members] == called, weights=case.masses[members])

    return rate


def _cost(case, threshold):
    wrong = case.calls(threshold) != case.truth
    return case.masses @ (wrong * np.where(case.truth, case.cost_fn, case.cost_fp))


def _lift(case, threshold):
    return METRICS["precision"](case, threshold) / np.average(case.truth, weights=case.masses)


def _net_benefit(case, threshold):
    worth_of_a_flag = np.where(case.truth, 1, -threshold / (1 - threshold))
    return np.average(worth_of_a_flag * case.calls(threshold), weights=case.masses)


def _likelihood_ratio(case, threshold, called):
    of_negatives = _rate(0, called)(case, threshold)
    return _rate(1, called)(case, threshold) / of_negatives if of_negatives else None


METRICS = {
    "precision": _of_calls(metrics.precision_score),
    "recall": _of_calls(metrics.recall_score),
    "f1": _of_calls(metrics.f1_score),
    "cost": _cost,
    "accuracy": _of_calls(metrics.accuracy_score),
    "specificity": _of_calls(metrics.recall_score, pos_label=0),
    "fpr": _rate(actual=0, called=1),
    "f0.5": _of_calls(metrics.fbeta_score, beta=0.5),
    "f2": _of_calls(metrics.fbeta_score, beta=2),
    "mcc": _of_calls(metrics.matthews_corrcoef),
    "npv": _of_calls(metrics.precision_score, pos_label=0),
    "fnr": _rate(actual=1, called=0),
    "balanced_accuracy": _of_calls(metrics.balanced_accuracy_score),
    "kappa": _of_calls(metrics.cohen_kappa_score),
    "youden": _of_calls(metrics.balanced_accuracy_score, adjusted=True),
    "flagged": lambda case, threshold: case.masses @ case.calls(threshold),
    "flag_rate": lambda case, threshold: np.average(case.calls(threshold), weights=case.masses),
    "lift": _lift,
    "net_benefit": _net_benefit,
    "lr+": lambda case, threshold: _likelihood_ratio(case, threshold, called=1),
    "lr-": lambda case, threshold: _likelihood_ratio(case, threshold, called=0),
}


def _trapezoid_pr_area(case):
    precision, recall, _ = metrics.precision_recall_curve(case.truth, case.scores, sample_weight=case.masses)
    return metrics.auc(recall, precision)


def bins(case):
    """The members of each calibration bin, from the lowest scores up."""
    order = np.argsort(-case.scores)
    flagged = np.cumsum(case.masses[order]) / case.masses.sum()
    edges = {case.scores[order][np.argmax(flagged >= tenths / 10 - 1e-10)] for tenths in range(1, 10)}
    numbers = np.digitize(case.scores, sorted(edges))
    return [numbers == number for number in np.unique(numbers)]


def _ece(case):
    errors = case.masses * (case.scores - case.truth)
    return sum(abs(errors[members].sum()) for members in bins(case)) / case.masses.sum()


def isotonic(case):
    """Each row's fitted rate. Ranks stand in for the scores, which scikit-learn needs finite and well apart."""
    ranks = stats.rankdata(case.scores)
    return IsotonicRegression(out_of_bounds="clip").fit(ranks, case.truth, case.masses).predict(ranks)


def _brier(case, forecasts):
    return np.average((forecasts - case.truth) ** 2, weights=case.masses)


def _uncertainty(case):
    return _brier(case, np.average(case.truth, weights=case.masses))


def _eer(case):
    fpr, tpr, _ = metrics.roc_curve(case.truth, case.scores, sample_weight=case.masses)
    return np.interp(0, fpr - (1 - tpr), fpr)


SUMMARIES = {
    "roc_auc": _of_scores(metrics.roc_auc_score),
    "average_precision": _of_scores(metrics.average_precision_score),
    "pr_auc_trapezoid": _trapezoid_pr_area,
    "partial_auc": _of_scores(metrics.roc_auc_score, max_fpr=0.1),
    "eer": _eer,
    "brier": _of_scores(metrics.brier_score_loss),
    "miscalibration": lambda case: _brier(case, case.scores) - _brier(case, isotonic(case)),
    "discrimination": lambda case: _uncertainty(case) - _brier(case, isotonic(case)),
    "uncertainty": _uncertainty,
    "log_loss": _of_scores(metrics.log_loss),
    "ece": _ece,
}


def figure(name, case, threshold):
    """A metric at the threshold, or a summary."""
    if name in SUMMARIES:
        return SUMMARIES[name](case)
    return METRICS[name](case, threshold)


def shares(tp, fp, fn, tn):
    """The hits and trials of every metric that is a share."""
    everything = tp + fp + fn + tn
    return {
        "precision": (tp, tp + fp),
        "recall": (tp, tp + fn),
        "accuracy": (tp + tn, everything),
        "specificity": (tn, tn + fp),
        "fpr": (fp, tn + fp),
        "npv": (tn, tn + fn),
        "fnr": (fn, tp + fn),
        "flag_rate": (tp + fp, everything),
    }


def wilson(hits, trials, level=0.95):
    return tuple(stats.binomtest(int(hits), int(trials)).proportion_ci(level, method="wilson"))


def wins(truth, scores):
    """For each positive against each negative: 1 if it is ranked higher, and a half for a tie."""
    positive = scores[truth == 1, np.newaxis]
    negative = scores[truth == 0]
    return (positive > negative) + 0.5 * (positive == negative)


def delong_variance(pairs):
    positives, negatives = pairs.shape
    return pairs.mean(axis=1).var(ddof=1) / positives + pairs.mean(axis=0).var(ddof=1) / negatives


def auc_interval(truth, scores):
    pairs = wins(truth, scores)
    positives, negatives = pairs.shape
    auc = pairs.mean()

    def newcombe(area):
        others = (positives + negatives) / 2 - 1
        return area * (1 - area) * (1 + others * ((1 - area) / (2 - area) + area / (1 + area))) / pairs.size

    def gap(area):
        return (area - auc) ** 2 - stats.norm.ppf(0.975) ** 2 * excess * newcombe(area)

    excess = max(1, delong_variance(pairs) / newcombe(auc)) if 0 < auc < 1 else 1
    low = optimize.brentq(gap, 0, auc - 1e-9) if auc else 0
    high = optimize.brentq(gap, auc + 1e-9, 1) if auc < 1 else 1
    return low, high


def delong_interval(truth, scores):
    pairs = wins(truth, scores)
    half = stats.norm.ppf(0.975) * np.sqrt(delong_variance(pairs))
    return tuple(np.clip([pairs.mean() - half, pairs.mean() + half], 0, 1))


def paired_test(truth, first, second):
    gaps = wins(truth, first) - wins(truth, second)
    error = np.sqrt(delong_variance(gaps))
    z = gaps.mean() / error
    low, high = stats.norm.interval(0.95, gaps.mean(), error)
    return {"difference": gaps.mean(), "z": z, "p": 2 * stats.norm.sf(abs(z)), "low": low, "high": high}
