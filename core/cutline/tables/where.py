"""`--where`: an SQL condition over columns that may still be text."""

import re
from enum import Enum, auto
from itertools import islice, product

import numpy as np
import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.text import quoted
from cutline.ranking.sorting import Array
from cutline.tables.numbers import NumberReader, as_text, is_missing
from cutline.tables.table import Batch, Table

MAX_LENGTH = 20_000
MAX_BRACKETS = 200
_MAX_ATTEMPTS = 256

# These would be worked out for each batch, and not for the table.
_AGGREGATE = re.compile(
    r"\b(avg|min|max|sum|count|median|std\w*|var\w*|quantile\w*|first\w*|last\w*|corr|covar\w*|\w+_agg|over)\s*\("
    r"|\bselect\b",
    re.IGNORECASE,
)
_QUOTED = re.compile(r"'[^']*'|\"[^\"]*\"")
_ORDERING = r'"?\s*(<(?!>)|>|(not\s+)?between\b)'
_YEAR_FIRST_DATE = r"^\d{4}-\d\d-\d\d"
_YEAR_LAST_DATE = r"^\d\d?[-/.]\d\d?[-/.]\d{2,4}\b"
# A T and a space between date and time mean the same, but do not sort so. Both sides are given the space.
_T_IN_CONDITION = re.compile(r"('\d{4}-\d\d-\d\d)T")
_T_IN_VALUE = r"^(.{10})T"

_EXAMPLE = "Write SQL such as region = 'north' and amount > 100, with text in single quotes and odd names in double."


def sql_name(name: str) -> str:
    """A column's name, quoted for use in a condition."""
    escaped = name.replace('"', '""')
    return f'"{escaped}"'


def sql_text(value: str) -> str:
    """A text value, quoted for use in a condition."""
    escaped = value.replace("'", "''")
    return f"'{escaped}'"


def trimmed(values: pl.Series) -> pl.Series:
    """Text without padding, and null where that leaves nothing."""
    return as_text(values).str.strip_chars().replace("", None)


class _Kind(Enum):
    """What a column's values are compared as."""

    STORED = auto()
    TEXT = auto()
    NUMBER = auto()
    BOOLEAN = auto()
    DATE = auto()
    DATE_AS_TEXT = auto()


class RowFilter:
    """A condition, checked against a table's first rows. With no condition, every row passes."""

    def __init__(self, table: Table, condition: str | None) -> None:
        self.table = table
        self.condition = (condition or "").strip()
        self.columns: dict[str, str] = {}
        """The table's column for each name in the condition."""
        if self.condition:
            self._expression = _parsed(self.condition)
            self.columns = self._find_columns()
            self._readers = {name: NumberReader() for name in self.columns}
            self._kinds = self._choose_kinds()

    def mask(self, batch: Batch) -> Array:
        """Which rows pass. As in SQL, one for which the condition is null does not."""
        if not self.condition:
            return np.ones(batch.size, bool)
        passing = self._evaluate(batch, self._kinds)
        if passing is None:
            raise self._misfit()
        return passing

    def apply(self, batch: Batch) -> Batch:
        """The rows that pass."""
        if not self.condition:
            return batch
        return batch.keep(self.mask(batch))

    def _find_columns(self) -> dict[str, str]:
        names = self._expression.meta.root_names()
        try:
            return {name: self.table.find(name, "--where") for name in names}
        except CutlineError as error:
            raise CutlineError(f"{error} Text goes in single quotes.") from None

    def _choose_kinds(self) -> dict[str, _Kind]:
        """Read each column as the first kind that its values allow and the condition accepts."""
        head = self.table.head
        allowed = [self._allowed_kinds(name, head[column]) for name, column in self.columns.items()]
        for combination in islice(product(*allowed), _MAX_ATTEMPTS):
            kinds = dict(zip(self.columns, combination, strict=True))
            if self._evaluate(head, kinds) is not None:
                return kinds
        raise self._misfit()

    def _allowed_kinds(self, name: str, values: pl.Series) -> list[_Kind]:
        """Numbers, and dates that do not start with the year, have no useful order as text."""
        kinds = _possible_kinds(values)
        is_ordered = re.search(re.escape(name) + _ORDERING, self.condition, re.IGNORECASE)
        if not is_ordered:
            return kinds
        if trimmed(values).str.contains(_YEAR_LAST_DATE).any():
            raise CutlineError(
                f"--where cannot order the dates in {quoted(name)}, whose day and month could be either way round. "
                "Save them as YYYY-MM-DD."
            )
        likeliest = kinds[0]
        if likeliest is _Kind.NUMBER or values.dtype.is_numeric():
            return [likeliest]
        return kinds

    def _evaluate(self, batch: Batch, kinds: dict[str, _Kind]) -> Array | None:
        """None if, with columns of these kinds, the condition fails or is not true or false."""
        try:
            columns = {name: self._as_kind(batch, name, kind) for name, kind in kinds.items()}
            result = pl.DataFrame(columns).select(self._expression).to_series()
        except pl.exceptions.PolarsError:
            return None
        if result.dtype != pl.Boolean:
            return None
        # A condition that names no column has one answer for all rows.
        return np.broadcast_to(result.fill_null(False).to_numpy(), batch.size)

    def _as_kind(self, batch: Batch, name: str, kind: _Kind) -> pl.Series:
        column = self.columns[name]
        if kind is _Kind.STORED:
            return _nan_as_null(batch[column])
        if kind is _Kind.NUMBER:
            numbers = self.table.numbers(batch, column, self._readers[name])
            return _nan_as_null(pl.Series(numbers))
        return _from_text(trimmed(batch[column]), kind)

    def _misfit(self) -> CutlineError:
        return CutlineError(f"--where {quoted(self.condition)} does not fit the values of its columns. {_EXAMPLE}")


def _parsed(condition: str) -> pl.Expr:
    if len(condition) > MAX_LENGTH or condition.count("(") > MAX_BRACKETS:
        raise CutlineError(f"--where can have at most {MAX_LENGTH:,} characters and {MAX_BRACKETS} brackets.")
    sql = _T_IN_CONDITION.sub(r"\1 ", condition)
    try:
        # The brackets stop a stray last word from being read as an alias.
        expression = pl.sql_expr(f"({sql})")
    except pl.exceptions.PolarsError:
        raise CutlineError(f"Cannot read --where {quoted(condition)}. {_EXAMPLE}") from None
    if _AGGREGATE.search(_QUOTED.sub("", condition)):
        raise CutlineError(f"--where {quoted(condition)} must look at one row at a time, with no aggregates.")
    return expression


def _possible_kinds(values: pl.Series) -> list[_Kind]:
    """The likeliest first."""
    if values.dtype in (pl.String, pl.Categorical, pl.Enum):
        text = trimmed(values)
        return _kinds_of_text(text.filter(~is_missing(text)))
    if values.dtype.is_temporal():
        return [_Kind.STORED, _Kind.DATE_AS_TEXT]
    return [_Kind.STORED, _Kind.TEXT]


def _kinds_of_text(present: pl.Series) -> list[_Kind]:
    if present.is_empty():
        return [_Kind.TEXT, _Kind.NUMBER]
    if present.str.to_lowercase().is_in(["true", "false"]).all():
        return [_Kind.BOOLEAN, _Kind.TEXT]
    if present.str.contains(_YEAR_FIRST_DATE).all():
        return [_Kind.DATE_AS_TEXT, _Kind.DATE]
    not_numbers = len(NumberReader().read(present).unread)
    if not not_numbers:
        return [_Kind.NUMBER, _Kind.TEXT]
    if not_numbers > len(present) / 2:
        return [_Kind.TEXT]
    return [_Kind.TEXT, _Kind.NUMBER]


def _from_text(text: pl.Series, kind: _Kind) -> pl.Series:
    if kind is _Kind.DATE_AS_TEXT:
        return text.str.replace(_T_IN_VALUE, "${1} ")
    if kind is _Kind.DATE:
        return text.str.to_datetime()
    if kind is _Kind.BOOLEAN:
        is_true = text.str.to_lowercase() == "true"
        return is_true.set(is_missing(text), None)
    return text


def _nan_as_null(values: pl.Series) -> pl.Series:
    """Polars holds NaN to be greater than every number."""
    if values.dtype.is_float():
        return values.fill_nan(None)
    return values
