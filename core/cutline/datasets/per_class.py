"""Labels and scores that come with a column for each class."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.text import listed, quoted
from cutline.columns.classes import as_classes, class_key, classes_of, conventional, synonyms
from cutline.ranking.sorting import Array
from cutline.tables.names import name_of

_SUM_TOLERANCE = 0.02
_PERCENT = 100


def from_one_hot(matrix: Array, names: Sequence[str]) -> pl.Series:
    """The name of the column that is set in each row. A row in which none is has no label."""
    cells = np.nan_to_num(_floats("label", matrix))
    set_in_row = cells.sum(axis=1)
    if not np.isin(cells, (0, 1)).all() or (set_in_row > 1).any():
        raise CutlineError(f"label has the shape {matrix.shape}, and is not one-hot. Pass one class for each row.")
    labels = pl.Series(names).gather(cells.argmax(axis=1))
    return labels.set(pl.Series(set_in_row == 0), None)


def classes_of_columns(labels: pl.Series, width: int, names: Sequence[str], one_hot: Sequence[str]) -> list[str]:
    """Each column's class: by its name, or in the order of `one_hot` labels, or sorted as in scikit-learn."""
    if labels.dtype == pl.Enum:
        labels = labels.cast(pl.String)  # Or it would sort in the order of its categories.
    keys = list(classes_of(labels.unique().drop_nulls().sort().to_list()))
    named = _classes_named(names, keys)
    if keys and all(named.count(key) == 1 for key in keys):
        return [key or name for key, name in zip(named, names, strict=True)]
    in_order = [class_key(name) or name for name in one_hot] if len(one_hot) == width else _sorted_classes(keys, width)
    for name, said, assumed in zip(names, named, in_order, strict=False):
        if said not in (None, assumed):
            raise CutlineError(
                f"score's column {quoted(name)} is where class {quoted(assumed)} belongs by the labels' order. "
                "Pass the positive class's column alone."
            )
    return in_order


def _classes_named(names: Sequence[str], keys: list[str]) -> list[str | None]:
    """The class in each name, as in prob_cat or p1. The numbers that a frame gives to bare columns name none."""
    if all(name.removeprefix("column_") == str(number) for number, name in enumerate(names)):
        return [None] * len(names)
    spellings = {_spaced(word): key for word, key in synonyms(keys).items()} | {_spaced(key): key for key in keys}
    found = []
    for name in names:
        # The longest wins, since prob_not_fraud also holds fraud.
        longest = max((spelling for spelling in spellings if spelling in _spaced(name)), key=len, default="")
        found.append(spellings.get(longest))
    return found


def _spaced(text: str) -> str:
    return f" {' '.join(name_of(text).words) or text} "


def _sorted_classes(keys: list[str], width: int) -> list[str]:
    if len(keys) == width:
        return keys
    pair = conventional(keys)
    if pair and width == len(pair):
        return sorted(pair)
    numbered = [str(number) for number in range(width)]
    # Without a 0, the classes could as well be numbered from 1.
    if "0" in keys and set(keys) <= set(numbered):
        return numbered
    raise CutlineError(
        f"score has {width:,} columns, and label has {len(keys):,} classes, so which column is which cannot be told. "
        "Pass the positive class's column alone."
    )


def positive_scores(matrix: Array, classes: Sequence[str], positive: str | None) -> Array:
    """The positive class's probability or, from logits, its log-odds against the rest."""
    scores = _floats("score", matrix)
    column = _positive_column(classes, positive)
    own = scores[:, column]
    if _are_probabilities(scores):
        return own
    if not (scores < 0).any():
        raise CutlineError(
            f"score has {len(classes):,} columns that are neither probabilities nor logits. "
            "Pass one score for each row."
        )
    others = np.delete(scores, column, axis=1).astype(np.float64)
    with np.errstate(invalid="ignore"):
        log_odds: Array = own - np.logaddexp.reduce(others, axis=1)
    return log_odds


def _positive_column(classes: Sequence[str], positive: str | None) -> int:
    if positive is None:
        if pair := conventional(classes):
            return classes.index(pair.positive)
        raise CutlineError(f"Which class is positive, {listed(classes, 'or')}? Pass it as positive=.")
    key = class_key(positive) or ""
    meant = as_classes([key], classes)
    if meant is None:
        raise CutlineError(f"label has no class {quoted(positive)}. Its classes are {listed(classes)}.")
    return classes.index(meant[key])


def _are_probabilities(scores: Array) -> bool:
    """Those of many classes need not add up, since each may be against the rest. Two that do not may be two models."""
    if (scores < 0).any():
        return False
    if scores.shape[1] > 2 and not (scores > 1 + _SUM_TOLERANCE).any():
        return True
    totals = scores.sum(axis=1)
    totals = totals[~np.isnan(totals)]
    return any(np.allclose(totals, whole, rtol=_SUM_TOLERANCE) for whole in (1, _PERCENT))


def _floats(name: str, matrix: Array) -> Array:
    """NaN where it is masked."""
    try:
        floats = matrix if matrix.dtype.kind == "f" else matrix.astype(np.float64)
    except (TypeError, ValueError):
        raise CutlineError(f"{name} has the shape {matrix.shape}, and does not hold only numbers.") from None
    return np.asarray(np.ma.filled(floats, np.nan))
