"""The functions that scripts and notebooks call."""

import json
import os
from collections.abc import Mapping, Sequence, Sized
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.text import listed
from cutline.datasets.alignment import aligned, share_a_key
from cutline.datasets.arrays import frame_source, source_of
from cutline.datasets.foreign import as_array, is_pandas
from cutline.datasets.holding import Holding
from cutline.decision.goals import UnmetGoal
from cutline.metrics.point import Point
from cutline.report.notebook import Evaluation
from cutline.study import decision as decisions
from cutline.study.opening import open_study
from cutline.study.request import Request
from cutline.tables.source import Source

__all__ = ["Evaluation", "Point", "UnmetGoal", "decide", "evaluate", "load", "load_all", "request_for_arrays"]

_NOT_FOR_LOADING = ("threshold", "goal", "holdout", "by", "review", "baseline", "decision")
_MAY_BE_PER_ROW = ("weight", "count", "cluster", "cost_fp", "cost_fn")


def evaluate(
    y_true: object,
    y_score: object,
    *,
    positive: object = None,
    weight: object = None,
    count: object = None,
    cluster: object = None,
    lower_is_positive: bool = False,
    cost_fp: object = None,
    cost_fn: object = None,
    prevalence: float | None = None,
    by: object = None,
) -> Evaluation:
    """Evaluate scores against the truth.

    Columns may be lists, NumPy arrays, tensors, or pandas or Polars series, and are paired by position. pandas series
    that hold the same rows in different orders are paired by index, or refused if that could be wrong. Rows with a
    missing or masked label or score are skipped and counted.

    Args:
        y_true: Each row's true class, or a one-hot row.
        y_score: Each row's score. A row is flagged when this is at or above the threshold. It may also have a
            column of probabilities or logits for each class, in sorted order, as `predict_proba` gives.
        positive: The class to detect. It is needed unless convention says, as for 1 and 0 or yes and no.
        weight: Each row's weight.
        count: How many rows each one stands for, as after a GROUP BY.
        cluster: Each row's subject, such as a patient. Intervals and tests allow for its rows being alike.
        lower_is_positive: Flag scores at or below the threshold, as for p-values.
        cost_fp: What a false positive costs: a number, or one for each row. It goes with `cost_fn`.
        cost_fn: What a false negative costs.
        prevalence: The real share of positives, if these rows have another.
        by: Each row's group, for `Evaluation.slices("by")`.

    Raises:
        CutlineError: The columns cannot be read as labels and scores.

    >>> evaluate([0, 0, 1, 1], [0.1, 0.4, 0.35, 0.8]).roc_auc
    0.75
    """
    request = request_for_arrays(
        y_true,
        y_score,
        positive=positive,
        weight=weight,
        count=count,
        cluster=cluster,
        lower_is_positive=lower_is_positive,
        cost_fp=cost_fp,
        cost_fn=cost_fn,
        prevalence=prevalence,
        by=by,
    )
    return Evaluation._of(open_study(request).models[0])


def request_for_arrays(y_true: object, y_score: object, by: object = None, **keywords: object) -> Request:
    """What `evaluate` opens, for the app to open too."""
    if y_true is None or y_score is None:
        raise CutlineError("Both the labels and the scores are needed.")
    arrays = {"label": y_true, "score": y_score}
    for name in _MAY_BE_PER_ROW:
        if isinstance(keywords.get(name), Sized):
            values = keywords[name]
            if getattr(values, "ndim", None) == 0:
                keywords[name] = as_array(name, values).item()
            else:
                arrays[name] = values
    # Each array becomes a column that is named after its option.
    options = _as_options(keywords | {name: name for name in arrays})
    if by is not None:
        arrays["by"] = by
    return Request((source_of(arrays, options.positive),), options)


def load(*sources: object, **options: object) -> Evaluation:
    """Open one model from a file, a folder, a database URL, a pandas or Polars frame, or a dict of columns.

    The keywords are the command line's options, such as `label=`, `score=`, `positive=` and `where=`.
    `labels_file=` may be a frame too.

    Raises:
        CutlineError: The source cannot be read, does not say which column is which, or holds several models.
    """
    models = load_all(*sources, **options)
    if len(models) > 1:
        names = listed(model.name for model in models)
        raise CutlineError(f"There are {len(models)} models: {names}. Pass score=, or call cutline.load_all.")
    return models[0]


def load_all(*sources: object, **options: object) -> list[Evaluation]:
    """Open every model in the sources, in order. The keywords are those of `load`, and `score=` may be a list."""
    for name in _NOT_FOR_LOADING:
        if name in options:
            raise TypeError(
                f"{name} is not an option for loading. See Evaluation.at, .choose and .slices, or cutline.decide."
            )
    request = replace(_request_for_sources(sources, options), holding=Holding())
    return [Evaluation._of(model) for model in open_study(request).models]


def decide(
    *sources: object, require: str | Sequence[str] = (), output: str | os.PathLike[str] | None = None, **options: object
) -> dict[str, Any]:
    """The record that `cutline report --format json` gives, as a dict. Saved with `json.dump`, it opens as `decision=`.

    The keywords are all of the command line's options, such as `goal=`, `review=`, `baseline=` and `decision=`.
    A goal that is not met, or a condition in `require` that fails, raises nothing: see `goal_met` and `requirements`.
    `output` also writes a file, in the format that its suffix names: .json, .md, .csv, .html, .png, .svg or .pdf.
    """
    from cutline.report.files import writing
    from cutline.report.formats import as_bytes, render
    from cutline.report.gates import judge, parse_gates
    from cutline.report.json_format import as_json
    from cutline.report.recording import record_of

    request = _request_for_sources(sources, options)
    gates = parse_gates([require] if isinstance(require, str) else require, request.options)
    path = None if output is None else Path(output).expanduser()
    format = "json" if path is None else _format_for(path, request)
    decision = decisions.decide(open_study(request))
    verdicts = judge(decision, gates)
    if path is not None:
        with writing(path, request.paths) as file:
            file.write(as_bytes(render(decision, format, verdicts, path)))
    record: dict[str, Any] = json.loads(as_json(record_of(decision, verdicts)))
    return record


def _format_for(path: Path, request: Request) -> str:
    """A name that cannot be written is refused before any source is read."""
    from cutline.report.files import check_writable
    from cutline.report.formats import FORMAT_BY_SUFFIX, TEXT, format_of

    check_writable(path, request.paths)
    if (format := format_of(path)) == TEXT:
        raise CutlineError(f"{path} does not say which format to write. End it with {listed(FORMAT_BY_SUFFIX, 'or')}.")
    return format


def _request_for_sources(sources: tuple[object, ...], keywords: dict[str, object]) -> Request:
    labels = keywords.get("labels_file")
    if labels is None or isinstance(labels, str | os.PathLike):
        return Request.of(_named_or_open(sources), _as_options(keywords))
    options = _as_options(keywords | {"labels_file": None})
    if options.join_on is None:
        sources = tuple(_in_order_of(labels, source) for source in sources)
    return replace(Request.of(_named_or_open(sources), options), labels=frame_source("labels", labels))


def _in_order_of(labels: object, source: object) -> object:
    """Frames that share a key are left to be joined as files are."""
    if not (is_pandas(labels) and is_pandas(source)) or share_a_key(labels, source):
        return source
    return aligned({"labels_file": labels, "the frame": source})["the frame"]


def _named_or_open(sources: tuple[object, ...]) -> list[str | os.PathLike[str] | Source]:
    found: list[str | os.PathLike[str] | Source] = []
    for number, source in enumerate(sources, 1):
        if isinstance(source, str | os.PathLike):
            found.append(source)
        else:
            name = "frame" if len(sources) == 1 else f"frame {number}"
            found.append(frame_source(name, source))
    return found


def _as_options(keywords: Mapping[str, object]) -> Options:
    defaults = {option.name: option.default for option in fields(Options)}
    typed = {name: _as_typed(value, defaults.get(name)) for name, value in keywords.items() if value is not None}
    return Options(**typed)  # type: ignore[arg-type]


def _as_typed(value: object, default: object) -> tuple[str, ...] | bool | str:
    """A Python value as the command line would give it to an option with this default."""
    if isinstance(default, bool):
        return bool(value)
    if not isinstance(default, tuple):
        return str(value)
    if isinstance(value, list | tuple):
        return tuple(str(item) for item in value)
    return (str(value),)
