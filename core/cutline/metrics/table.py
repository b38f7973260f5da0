"""The one table of metrics. Panels, explanations, plots, goals and reports all read it."""

from typing import Any

import numpy as np

from cutline.metrics.counts import CELLS, Counts
from cutline.metrics.metric import Metric


def _share(name: str, label: str, above: str, below: str, meaning: str, undefined: str, aliases: str = "") -> Metric:
    top, bottom = tuple(above.split()), tuple(below.split())

    def written(cells: tuple[str, ...]) -> str:
        text = " + ".join(cells).upper()
        return "all" if len(cells) == len(CELLS) else f"({text})" if len(cells) > 1 else text

    return Metric(
        name, label, lambda c: np.divide(c.sum(top), c.sum(bottom)), f"{written(top)} / {written(bottom)}",
        meaning, undefined, top, bottom, tuple(aliases.split()), "share",
    )  # fmt: skip


def f_beta(beta: float) -> Metric:
    b2 = beta * beta
    balance = "counting both alike" if beta == 1 else f"favouring {'recall' if beta > 1 else 'precision'}"
    return Metric(
        f"f{beta:g}", f"F{beta:g}",
        lambda c: np.divide((1 + b2) * c.tp, (1 + b2) * c.tp + b2 * c.fn + c.fp),
        f"{1 + b2:g}·TP / ({1 + b2:g}·TP + FP + {'' if beta == 1 else f'{b2:g}·'}FN)",
        f"the harmonic mean of precision and recall, {balance}",
        "there is no {positive} and nothing is flagged", ("tp",), ("tp", "fp", "fn"),
    )  # fmt: skip


def _agreement(c: Counts) -> Any:
    # One division of exact products keeps equal values equal, which ties between thresholds need.
    return np.multiply(c.tp, c.tn) - np.multiply(c.fp, c.fn)


def _pairs(c: Counts) -> Any:
    return (c.tp + c.fn) * (c.fp + c.tn)


_ALL = " ".join(CELLS)
_NO_FLAGS, _NO_ROWS, _ONE_CLASS = "nothing is flagged", "there are no rows", "there is only one class"
_NO_POSITIVES, _NO_NEGATIVES = "there is no actual {positive}", "there is no actual {negative}"

# fmt: off
METRICS = {metric.name: metric for metric in (
    _share("precision", "Precision", "tp", "tp fp", "the share of flagged rows that really are {positive}",
           _NO_FLAGS, "ppv positive_predictive_value"),
    _share("recall", "Recall", "tp", "tp fn", "the share of actual {positive} that is caught",
           _NO_POSITIVES, "sensitivity sens tpr true_positive_rate hit_rate"),
    f_beta(1),
    Metric("cost", "Cost", lambda c: c.fp_cost + c.fn_cost, "cost of FP + cost of FN",
           "what the mistakes cost in total", "no costs are set", ("fp", "fn"), (), ("total_cost",), "amount",
           needs_costs=True),
    _share("accuracy", "Accuracy", "tp tn", _ALL, "the share of all rows that are called right", _NO_ROWS, "acc"),
    _share("specificity", "Specificity", "tn", "tn fp", "the share of actual {negative} that is left alone",
           _NO_NEGATIVES, "spec tnr true_negative_rate selectivity"),
    _share("fpr", "FPR", "fp", "fp tn", "the share of actual {negative} that is wrongly flagged",
           _NO_NEGATIVES, "false_positive_rate fallout fall_out"),
    f_beta(0.5),
    f_beta(2),
    Metric("mcc", "MCC", lambda c: _agreement(c) / np.sqrt(_pairs(c) * ((c.tp + c.fp) * (c.tn + c.fn))),
           "(TP·TN − FP·FN) / √(product of the margins)", "the correlation of call and truth, where 0 is chance",
           "a row or column of the matrix is empty", ("tp", "tn"), aliases=("matthews", "phi")),
    _share("npv", "NPV", "tn", "tn fn", "the share of unflagged rows that really are {negative}",
           "everything is flagged", "negative_predictive_value"),
    _share("fnr", "FNR", "fn", "fn tp", "the share of actual {positive} that is missed",
           _NO_POSITIVES, "false_negative_rate miss_rate"),
    Metric("balanced_accuracy", "Balanced acc", lambda c: (_agreement(c) + _pairs(c)) / (2 * _pairs(c)),
           "(recall + specificity) / 2", "accuracy if {positive} and {negative} were equally common",
           _ONE_CLASS, ("tp", "tn"), aliases=("balanced_acc", "bacc")),
    Metric("kappa", "Kappa",
           lambda c: 2 * _agreement(c) / ((c.tp + c.fp) * (c.fp + c.tn) + (c.tp + c.fn) * (c.fn + c.tn)),
           "2·(TP·TN − FP·FN) / ((TP+FP)(FP+TN) + (TP+FN)(FN+TN))", "agreement with the truth beyond chance",
           "call and truth are the same single class", ("tp", "tn"), aliases=("cohen_kappa", "cohens_kappa")),
    Metric("youden", "Youden's J", lambda c: _agreement(c) / _pairs(c), "recall + specificity − 1",
           "how far the ROC point stands above chance", _ONE_CLASS, ("tp", "tn"),
           aliases=("j", "youden_j", "youdens_j", "informedness")),
    Metric("flagged", "Flagged", lambda c: c.tp + c.fp, "TP + FP", "the rows that are called {positive}",
           _NO_ROWS, ("tp", "fp"), (), ("alerts", "reviews"), "amount"),
    _share("flag_rate", "Flag rate", "tp fp", _ALL, "the share of all rows that are called {positive}",
           _NO_ROWS, "flagged_share flagged_rate"),
    Metric("lift", "Lift", lambda c: np.divide(c.tp * c.sum(), (c.tp + c.fp) * (c.tp + c.fn)),
           "precision / ((TP + FN) / all)", "how much richer in {positive} the flagged rows are than all rows",
           "nothing is flagged, or there is no {positive}", ("tp",), kind="ratio"),
    Metric("net_benefit", "Net benefit",
           lambda c: (c.tp - c.fp * np.divide(c.probability, 1 - c.probability)) / c.sum(),
           "(TP − FP·t/(1−t)) / all", "catches per row, less false alarms at the odds of the threshold t",
           "it needs probabilities and a threshold from 0 to below 1", ("tp", "fp"), needs_probabilities=True),
)}
# fmt: on
