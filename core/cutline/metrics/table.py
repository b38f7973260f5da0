"""The one table of metrics. Panels, explanations, plots, goals and reports all read it, in this order.

To add a metric, add one entry: a `share` if it is some cells out of others, and otherwise a `Metric`.
"""

import numpy as np

from cutline.metrics.counts import CELLS, Counts
from cutline.metrics.metric import Metric, share
from cutline.ranking.sorting import Numbers


def f_beta(beta: float) -> Metric:
    """The F-score for which recall matters `beta` times as much as precision."""
    fn_weight = beta * beta
    tp_weight = 1 + fn_weight
    if beta == 1:
        misses = "FN"
        balance = "counting both alike"
    else:
        misses = f"{fn_weight:g}·FN"
        balance = "favouring recall" if beta > 1 else "favouring precision"
    return Metric(
        name=f"f{beta:g}",
        label=f"F{beta:g}",
        compute=lambda c: np.divide(tp_weight * c.tp, tp_weight * c.tp + fn_weight * c.fn + c.fp),
        formula=f"{tp_weight:g}·TP / ({tp_weight:g}·TP + FP + {misses})",
        meaning=f"the harmonic mean of precision and recall, {balance}",
        undefined="there is no {positive} and nothing is flagged",
        above=("tp",),
        below=("tp", "fp", "fn"),
    )


def _agreement(c: Counts) -> Numbers:
    # One division of exact products keeps equal values equal, which ties between thresholds need.
    return np.multiply(c.tp, c.tn) - np.multiply(c.fp, c.fn)


def _pairs(c: Counts) -> Numbers:
    return c.positives * c.negatives


def _odds(probability: Numbers) -> Numbers:
    return np.divide(probability, 1 - probability)


_TABLE = (
    share(
        name="precision",
        label="Precision",
        aliases=("ppv", "positive_predictive_value"),
        above=("tp",),
        below=("tp", "fp"),
        meaning="the share of flagged rows that really are {positive}",
        undefined="nothing is flagged",
    ),
    share(
        name="recall",
        label="Recall",
        aliases=("sensitivity", "sens", "tpr", "true_positive_rate", "hit_rate"),
        above=("tp",),
        below=("tp", "fn"),
        meaning="the share of actual {positive} that is caught",
        undefined="there is no actual {positive}",
    ),
    f_beta(1),
    Metric(
        name="cost",
        label="Cost",
        aliases=("total_cost",),
        kind="amount",
        compute=lambda c: c.fp_cost + c.fn_cost,
        formula="cost of FP + cost of FN",
        meaning="what the mistakes cost in total",
        undefined="no costs are set",
        above=("fp", "fn"),
        below=(),
        needs_costs=True,
    ),
    share(
        name="accuracy",
        label="Accuracy",
        aliases=("acc",),
        above=("tp", "tn"),
        below=CELLS,
        meaning="the share of all rows that are called right",
        undefined="there are no rows",
    ),
    share(
        name="specificity",
        label="Specificity",
        aliases=("spec", "tnr", "true_negative_rate", "selectivity"),
        above=("tn",),
        below=("tn", "fp"),
        meaning="the share of actual {negative} that is left alone",
        undefined="there is no actual {negative}",
    ),
    share(
        name="fpr",
        label="FPR",
        aliases=("false_positive_rate", "fallout", "fall_out"),
        above=("fp",),
        below=("fp", "tn"),
        meaning="the share of actual {negative} that is wrongly flagged",
        undefined="there is no actual {negative}",
    ),
    f_beta(0.5),
    f_beta(2),
    Metric(
        name="mcc",
        label="MCC",
        aliases=("matthews", "phi"),
        compute=lambda c: _agreement(c) / np.sqrt(_pairs(c) * (c.flagged * c.unflagged)),
        formula="(TP·TN − FP·FN) / √(product of the margins)",
        meaning="the correlation of call and truth, where 0 is chance",
        undefined="a row or column of the matrix is empty",
        above=("tp", "tn"),
    ),
    share(
        name="npv",
        label="NPV",
        aliases=("negative_predictive_value",),
        above=("tn",),
        below=("tn", "fn"),
        meaning="the share of unflagged rows that really are {negative}",
        undefined="everything is flagged",
    ),
    share(
        name="fnr",
        label="FNR",
        aliases=("false_negative_rate", "miss_rate"),
        above=("fn",),
        below=("fn", "tp"),
        meaning="the share of actual {positive} that is missed",
        undefined="there is no actual {positive}",
    ),
    Metric(
        name="balanced_accuracy",
        label="Balanced acc",
        aliases=("balanced_acc", "bacc"),
        compute=lambda c: (_agreement(c) + _pairs(c)) / (2 * _pairs(c)),
        formula="(recall + specificity) / 2",
        meaning="accuracy if {positive} and {negative} were equally common",
        undefined="there is only one class",
        above=("tp", "tn"),
    ),
    Metric(
        name="kappa",
        label="Kappa",
        aliases=("cohen_kappa", "cohens_kappa"),
        compute=lambda c: 2 * _agreement(c) / (c.flagged * c.negatives + c.positives * c.unflagged),
        formula="2·(TP·TN − FP·FN) / ((TP+FP)(FP+TN) + (TP+FN)(FN+TN))",
        meaning="agreement with the truth beyond chance",
        undefined="call and truth are the same single class",
        above=("tp", "tn"),
    ),
    Metric(
        name="youden",
        label="Youden's J",
        aliases=("j", "youden_j", "youdens_j", "informedness"),
        compute=lambda c: _agreement(c) / _pairs(c),
        formula="recall + specificity − 1",
        meaning="how far the ROC point stands above chance",
        undefined="there is only one class",
        above=("tp", "tn"),
    ),
    Metric(
        name="flagged",
        label="Flagged",
        aliases=("alerts", "reviews"),
        kind="amount",
        compute=lambda c: c.flagged,
        formula="TP + FP",
        meaning="the rows that are called {positive}",
        above=("tp", "fp"),
        below=(),
        as_share="flag_rate",
    ),
    share(
        name="flag_rate",
        label="Flag rate",
        aliases=("flagged_share", "flagged_rate"),
        above=("tp", "fp"),
        below=CELLS,
        meaning="the share of all rows that are called {positive}",
        undefined="there are no rows",
    ),
    Metric(
        name="lift",
        label="Lift",
        kind="ratio",
        compute=lambda c: np.divide(c.tp * c.sum(), c.flagged * c.positives),
        formula="precision / ((TP + FN) / all)",
        meaning="how much richer in {positive} the flagged rows are than all rows",
        undefined="nothing is flagged, or there is no {positive}",
        above=("tp",),
    ),
    Metric(
        name="net_benefit",
        label="Net benefit",
        compute=lambda c: (c.tp - c.fp * _odds(c.probability)) / c.sum(),
        formula="(TP − FP·t/(1−t)) / all",
        meaning="catches per row, less false alarms at the odds of the threshold t",
        undefined="it needs probabilities and a threshold from 0 to below 1",
        above=("tp", "fp"),
        needs_probabilities=True,
    ),
    Metric(
        name="lr+",
        label="LR+",
        aliases=("positive_likelihood_ratio", "plr"),
        kind="ratio",
        compute=lambda c: np.divide(c.tp * c.negatives, c.fp * c.positives),
        formula="recall / FPR",
        meaning="how many times a flag multiplies the odds of {positive}",
        undefined="no actual {negative} is flagged, or there is no {positive}",
        above=("tp",),
        below=("fp",),
    ),
    Metric(
        name="lr-",
        label="LR−",
        aliases=("negative_likelihood_ratio", "nlr"),
        kind="ratio",
        compute=lambda c: np.divide(c.fn * c.negatives, c.tn * c.positives),
        formula="FNR / specificity",
        meaning="how many times the absence of a flag multiplies the odds of {positive}",
        undefined="every actual {negative} is flagged, or there is no {positive}",
        above=("fn",),
        below=("tn",),
    ),
)

METRICS = {metric.name: metric for metric in _TABLE}
