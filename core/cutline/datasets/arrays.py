"""A caller's arrays, or frame, as a source."""

from collections.abc import Mapping

import polars as pl

from cutline.base.errors import CutlineError
from cutline.datasets.alignment import aligned
from cutline.datasets.foreign import Foreign, as_array, as_series, columns_of, is_pandas
from cutline.datasets.per_class import classes_of_columns, from_one_hot, positive_scores
from cutline.ranking.sorting import Array
from cutline.tables.source import TableSource
from cutline.tables.table import MemoryTable, column_names

_NAME = "arrays"


def source_of(arrays: Mapping[str, object], positive: str | None) -> TableSource:
    """A table of "label", "score" and any other columns, each of which is named for its role."""
    given = aligned(arrays)
    true_classes, scores = given.pop("label"), given.pop("score")
    labels, one_hot_classes = _labels(true_classes)
    columns = {"label": labels, "score": _scores(scores, labels, one_hot_classes, positive)}
    columns |= {name: as_series(name, values) for name, values in given.items()}
    table = _table(_NAME, columns)
    table.has_only_given_roles = True
    return TableSource(_NAME, table)


def frame_source(name: str, frame: object) -> TableSource:
    """A pandas, Polars or Arrow frame, or a dict of columns, to be read as a file would be."""
    found = columns_of(frame)
    if found is None:
        kind = type(frame).__name__
        raise CutlineError(f"Cannot load a {kind}. Pass a path, a frame or a dict of columns, or use cutline.evaluate.")
    names = column_names(name, [title for title, _ in found])
    given = aligned(dict(zip(names, (values for _, values in found), strict=True)))
    columns = {title: _frame_column(title, values) for title, values in given.items()}
    return TableSource(name, _table(name, columns))


def _table(name: str, columns: Mapping[str, pl.Series]) -> MemoryTable:
    if len({len(column) for column in columns.values()}) > 1:
        lengths = ", ".join(f"{title} has {len(column):,}" for title, column in columns.items())
        raise CutlineError(f"The arrays differ in length: {lengths}.")
    return MemoryTable.of(name, columns)


def _frame_column(name: str, values: Foreign) -> pl.Series:
    values = _as_array_if_bare(name, values)
    if not _has_many_columns(values):
        return as_series(name, values)
    parts = [as_series(name, part) for part in as_array(name, values).T]
    return pl.select(pl.concat_list(parts)).to_series()


def _labels(values: Foreign) -> tuple[pl.Series, list[str]]:
    """Each row's class and, if they are one-hot, the name of each column."""
    values = _with_shape("label", values)
    if not _has_many_columns(values):
        return as_series("label", values), []
    matrix = as_array("label", values)
    names = _titles(values) or [str(number) for number in range(matrix.shape[1])]
    return from_one_hot(matrix, names), names


def _scores(values: Foreign, labels: pl.Series, one_hot_classes: list[str], positive: str | None) -> pl.Series:
    values = _with_shape("score", values)
    if not _has_many_columns(values):
        return as_series("score", values)
    matrix: Array = as_array("score", values)
    rows, width = matrix.shape
    if rows != len(labels):
        raise CutlineError(f"The arrays differ in length: label has {len(labels):,}, score has {rows:,}.")
    classes = classes_of_columns(labels, width, _titles(values), one_hot_classes)
    return as_series("score", positive_scores(matrix, classes, positive))


def _with_shape(name: str, values: Foreign) -> Foreign:
    """A series that holds a list in each row has a column for each item."""
    values = _as_array_if_bare(name, values)
    if len(values.shape) != 1:
        return values
    series = as_series(name, values)
    if series.dtype in (pl.List, pl.Array):
        return as_array(name, series.to_list())
    return series


def _as_array_if_bare(name: str, values: Foreign) -> Foreign:
    """A list has no shape until it is an array. Series and frames know more than their arrays would."""
    if is_pandas(values) or isinstance(values, pl.Series | pl.DataFrame):
        return values
    return as_array(name, values)


def _has_many_columns(values: Foreign) -> bool:
    return len(values.shape) == 2 and values.shape[1] > 1


def _titles(values: Foreign) -> list[str]:
    return [str(title) for title in getattr(values, "columns", ())]
