"""The functions that scripts and notebooks call."""

import os
from dataclasses import fields
from typing import Any

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.text import listed
from cutline.decision.goals import UnmetGoal
from cutline.evaluation import Evaluation
from cutline.metrics.point import Point
from cutline.study.study import Request, open_study

__all__ = ["Evaluation", "Point", "UnmetGoal", "evaluate", "load", "load_all"]

_NOT_FOR_LOADING = ("threshold", "goal", "holdout", "by")


def evaluate(
    y_true: Any, y_score: Any, *, positive: object = None, weight: Any = None, lower_is_positive: bool = False,
    cost_fp: Any = None, cost_fn: Any = None, prevalence: float | None = None, by: Any = None,
) -> Evaluation:  # fmt: skip
    """Evaluate scores against labels, given as lists, NumPy arrays, or pandas or Polars columns.

    A cost is a number, or one for each row. `by` gives each row a group, for `Evaluation.slices("by")`.
    """
    request = request_for_arrays(
        y_true, y_score, positive=positive, weight=weight, lower_is_positive=lower_is_positive,
        cost_fp=cost_fp, cost_fn=cost_fn, prevalence=prevalence, by=by,
    )  # fmt: skip
    return open_study(request).models[0]


def request_for_arrays(y_true: Any, y_score: Any, by: Any = None, **given: Any) -> Request:
    from cutline.datasets.in_memory import source_of

    if y_true is None or y_score is None:
        raise CutlineError("Both the labels and the scores are needed.")
    per_row = {name: given[name] for name in ("weight", "cost_fp", "cost_fn") if hasattr(given.get(name), "__len__")}
    options = _options({**given, **{name: name for name in per_row}, "label": "label", "score": "score"})
    return Request((source_of(label=y_true, score=y_score, by=by, **per_row),), options)


def load(*sources: str | os.PathLike[str], **options: Any) -> Evaluation:
    """Open one model. The keywords are the command line's options, such as `label=` and `where=`."""
    models = load_all(*sources, **options)
    if len(models) > 1:
        raise CutlineError(
            f"There are {len(models)} models: {listed(model.name for model in models)}. "
            "Pass score=, or call cutline.load_all."
        )
    return models[0]


def load_all(*sources: str | os.PathLike[str], **options: Any) -> list[Evaluation]:
    """Open every model in the sources."""
    if wrong := [name for name in _NOT_FOR_LOADING if name in options]:
        raise TypeError(f"{wrong[0]} is not an option for loading. See Evaluation.at, .choose and .slices.")
    return list(open_study(Request.of(sources, _options(options))).models)


def _options(given: dict[str, Any]) -> Options:
    """Python values as the command line would give them."""
    defaults = {field.name: field.default for field in fields(Options)}
    typed: dict[str, Any] = {}
    for name, value in given.items():
        if value is not None and isinstance(defaults.get(name), tuple):
            typed[name] = tuple(map(str, value if isinstance(value, list | tuple) else [value]))
        elif value is not None:
            typed[name] = bool(value) if isinstance(defaults.get(name), bool) else str(value)
    return Options(**typed)
