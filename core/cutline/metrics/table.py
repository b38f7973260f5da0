"""The one table of metrics. Panels, explanations, plots, goals and reports all read it."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from cutline.base.errors import CutlineError
from cutline.base.text import amount, fixed, quoted, suggestion

CELLS = ("tp", "fp", "fn", "tn")


@dataclass(frozen=True, repr=False)
class Counts:
    """An operating point, or many: each field is a number or an array."""

    tp: Any
    fp: Any
    fn: Any
    tn: Any
    fp_cost: Any = math.nan
    fn_cost: Any = math.nan
    probability: Any = math.nan
    """The threshold, where scores are probabilities."""

    def sum(self, cells: tuple[str, ...] = CELLS) -> Any:
        return sum(getattr(self, cell) for cell in cells)


@dataclass(frozen=True)
class Metric:
    """Goals rely on each formula being monotone in TP and in FP when the other is held still."""

    name: str
    label: str
    compute: Callable[[Counts], Any]
    formula: str
    meaning: str
    """A plain sentence about {positive} and {negative}."""
    undefined: str = "there are no rows"
    above: tuple[str, ...] = CELLS
    below: tuple[str, ...] = CELLS
    aliases: tuple[str, ...] = ()
    kind: Literal["share", "index", "ratio", "amount"] = "index"
    """A share is `above` out of `below`, and so has a binomial interval. Shares and indexes are at most 1."""

    def values(self, counts: Counts) -> Any:
        """NaN where undefined."""
        with np.errstate(all="ignore"):
            values = self.compute(counts)
            return values + 0 * values  # Infinity times zero is NaN.

    def show(self, value: float | None) -> str:
        return amount(value) if self.kind == "amount" else fixed(value)

    def working(self, point: "Point") -> str:
        """The formula with the point's counts in it."""
        if self.kind == "share":
            return f"{amount(point.counts.sum(self.above))} / {amount(point.counts.sum(self.below))}"
        if self.name == "cost":
            return f"{amount(point.counts.fp_cost)} + {amount(point.counts.fn_cost)}"
        names = {cell.upper(): cell for cell in CELLS} | {"recall": "recall", "specificity": "specificity"}

        def value(word: re.Match[str]) -> str:
            if word[0] == "all":
                return amount(point.counts.sum())
            metric = find_metric(names.get(word[0], word[0]))
            return metric.show(point.value(metric))

        return re.sub(r"\b(TP|FP|FN|TN|all|recall|specificity|precision)\b", value, self.formula)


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
           "what the mistakes cost in total", "no costs are set", ("fp", "fn"), (), ("total_cost",), "amount"),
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
           "it needs probabilities and a threshold from 0 to below 1", ("tp", "fp")),
)}
# fmt: on


def _cell(name: str, alias: str) -> Metric:
    return Metric(name, name.upper(), lambda c: c.sum((name,)), name.upper(), "", aliases=(alias,), kind="amount")


_CELL_METRICS = map(_cell, CELLS, ("true_positives", "false_positives", "false_negatives", "true_negatives"))
METRIC_NAMES = {
    name: metric for metric in (*METRICS.values(), *_CELL_METRICS) for name in (metric.name, *metric.aliases)
}


def normal_name(name: str) -> str:
    return re.sub(r"[\s_-]+", "_", name.strip().lower().replace("'", ""))


def find_metric(name: str) -> Metric:
    key = normal_name(name)
    if key in METRIC_NAMES:
        return METRIC_NAMES[key]
    if (match := re.fullmatch(r"f_?(?:beta_?)?(\d{0,3}\.?\d{1,6})(?:_score)?", key)) and float(match[1]) > 0:
        return f_beta(float(match[1]))
    raise CutlineError(
        f"There is no metric called {quoted(name.strip())}.{suggestion(key, METRIC_NAMES)} "
        f"The metrics are {', '.join(METRICS)}."
    )


@dataclass(frozen=True, repr=False)
class Point:
    """One threshold, with every cell and metric as an attribute. An undefined metric is None."""

    threshold: float
    counts: Counts
    whole: bool
    """The cells count rows, and are not sums of weights or rescaled."""

    def value(self, metric: Metric) -> float | None:
        value = metric.values(self.counts)
        if math.isnan(value):
            return None
        return int(value) if self.whole and metric.kind == "amount" and metric.name != "cost" else float(value)

    def __getitem__(self, name: str) -> float | None:
        return self.value(find_metric(name))

    def __getattr__(self, name: str) -> Any:
        if name not in METRIC_NAMES:
            raise AttributeError(name)
        return self[name]

    def __dir__(self) -> list[str]:
        return ["threshold", *CELLS, *filter(str.isidentifier, METRICS)]

    def __repr__(self) -> str:
        return f"Point(threshold={self.threshold!r}, {', '.join(f'{cell}={self[cell]}' for cell in CELLS)})"
