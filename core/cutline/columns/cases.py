"""Which columns could tell one case from another, so that two tables' rows can be matched by them."""

import polars as pl

from cutline.columns.column import Column
from cutline.columns.reading import Reading
from cutline.columns.rules.subjects import closeness
from cutline.tables.names import name_of
from cutline.tables.numbers import as_text
from cutline.tables.table import HEAD_ROWS, Table

_ROW_NUMBER = frozenset({"row", "rowid", "index", "idx", "unnamed"})
_LAST_NUMBER = r"(\d+)\D*$"
_GLIMPSE = 100
_MOST_ROWS_A_CASE = 10
"""A case may have several rows, of which a filter keeps one. A column that repeats more than this holds categories."""


def case_columns(table: Table, reading: Reading) -> list[str]:
    """Going by the first rows, the likeliest first: named ids, then other text, then what may only number the rows."""
    taken = {reading.label, *reading.numeric_columns}
    columns = [Column(name, table.head[name]) for name in table.columns if name not in taken]
    found = [column for column in columns if _could_name_cases(column)]
    return [column.name for column in sorted(found, key=_unlikeliness)]


def _could_name_cases(column: Column) -> bool:
    """Numbers need a name that says so, because ranks and amounts can be distinct too."""
    if column.values.dtype.is_nested():
        return False
    if not _named_as_id(column) and _starts_with_numbers(column):
        return False
    return _MOST_ROWS_A_CASE * len(column.distinct) >= len(column.values) and not column.fractional


def _starts_with_numbers(column: Column) -> bool:
    """Reading all the numbers of every feature in a wide table would be slow."""
    return column.values.dtype.is_numeric() or Column(column.name, column.values.head(_GLIMPSE)).numbers is not None


def _named_as_id(column: Column) -> bool:
    return column.title.says_id or column.title.made_up or closeness(column.title) is not None


def _unlikeliness(column: Column) -> tuple[bool, bool, bool, int, str]:
    only_counts = count_rows(column.values)
    return says_row_number(column.name), not _named_as_id(column), only_counts, -len(column.distinct), column.name


def says_row_number(column: str) -> bool:
    name = name_of(column)
    return name.made_up or name.has(_ROW_NUMBER)


def count_rows(ids: pl.Series) -> bool:
    """Whether ids mostly go up by one step, as 1, 2, 3 and case_10, case_20, case_30 do. Any table can have those."""
    numbers = as_text(ids.head(HEAD_ROWS)).str.extract(_LAST_NUMBER).cast(pl.Int64, strict=False)
    steps = numbers.diff().slice(1)
    rises = steps.filter(steps > 0)
    return 2 * max(rises.unique_counts(), default=0) >= len(steps)
