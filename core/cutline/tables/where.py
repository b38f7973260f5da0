"""`--where`: an SQL condition over columns that may still be text."""

import re
from itertools import islice, product

import numpy as np
import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.text import quoted
from cutline.ranking.sorting import Array
from cutline.tables.numbers import NumberReader, as_text, is_missing
from cutline.tables.table import Batch, Table

MAX_LENGTH = 20_000
# These would be worked out for each batch, and not for the table.
_AGGREGATE = re.compile(
    r"\b(avg|min|max|sum|count|median|std\w*|var\w*|quantile\w*|first\w*|last\w*|corr|covar\w*|\w+_agg|over)\s*\(|\bselect\b",
    re.IGNORECASE,
)
_EXAMPLE = (
    """Write SQL such as region = 'north' and amount > 100, with text in single quotes and odd names in double."""
)


def sql_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def sql_text(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


class RowFilter:
    def __init__(self, table: Table, condition: str | None) -> None:
        self.table, self.condition = table, (condition or "").strip()
        self.columns: dict[str, str] = {}
        if not self.condition:
            return
        if len(self.condition) > MAX_LENGTH or self.condition.count("(") > 200:
            raise CutlineError(f"--where can have at most {MAX_LENGTH:,} characters and 200 brackets.")
        try:
            # The brackets stop a stray last word from being read as an alias.
            self._expression = pl.sql_expr("(" + re.sub(r"('\d{4}-\d\d-\d\d)T", r"\1 ", self.condition) + ")")
        except pl.exceptions.PolarsError:
            raise CutlineError(f"Cannot read --where {quoted(self.condition)}. {_EXAMPLE}") from None
        if _AGGREGATE.search(re.sub(r"'[^']*'|\"[^\"]*\"", "", self.condition)):
            raise CutlineError(f"--where {quoted(self.condition)} must look at one row at a time, with no aggregates.")
        try:
            self.columns = {name: table.find(name, "--where") for name in self._expression.meta.root_names()}
        except CutlineError as error:
            raise CutlineError(f"{error} Text goes in single quotes.") from None
        self._readers = {name: NumberReader() for name in self.columns}
        self._kinds = self._choose_kinds()

    def _choose_kinds(self) -> dict[str, str]:
        """Read each column as the first type that its values allow and the condition accepts."""
        head = self.table.head
        allowed = [self._allowed_kinds(name, head[column]) for name, column in self.columns.items()]
        for kinds in islice(product(*allowed), 256):
            chosen = dict(zip(self.columns, kinds, strict=True))
            try:
                self._evaluate(head, chosen)
            except pl.exceptions.PolarsError:
                continue
            return chosen
        raise self._misfit()

    def _allowed_kinds(self, name: str, values: pl.Series) -> list[str]:
        """Numbers, and dates that do not start with the year, have no useful order as text."""
        kinds = _possible_kinds(values)
        if not re.search(rf'{re.escape(name)}"?\s*(<(?!>)|>|(not\s+)?between\b)', self.condition, re.IGNORECASE):
            return kinds
        if trimmed(values).str.contains(r"^\d\d?[-/.]\d\d?[-/.]\d{2,4}\b").any():
            raise CutlineError(
                f"--where cannot order the dates in {quoted(name)}, whose day and month could be either way round. "
                "Save them as YYYY-MM-DD."
            )
        return kinds[:1] if kinds[0] == "number" or values.dtype.is_numeric() else kinds

    def _misfit(self) -> CutlineError:
        return CutlineError(f"--where {quoted(self.condition)} does not fit the values of its columns. {_EXAMPLE}")

    def mask(self, batch: Batch) -> Array:
        if not self.condition:
            return np.ones(batch.size, bool)
        try:
            return self._evaluate(batch, self._kinds)
        except pl.exceptions.PolarsError:
            raise self._misfit() from None

    def apply(self, batch: Batch) -> Batch:
        return batch.keep(self.mask(batch)) if self.condition else batch

    def _evaluate(self, batch: Batch, kinds: dict[str, str]) -> Array:
        frame = pl.DataFrame({name: self._typed(batch, name, kind) for name, kind in kinds.items()})
        result = frame.select(self._expression).to_series()
        if result.dtype != pl.Boolean:
            raise pl.exceptions.SchemaError("not a condition")
        return np.broadcast_to(result.fill_null(False).to_numpy(), batch.size)

    def _typed(self, batch: Batch, name: str, kind: str) -> pl.Series:
        values = batch[self.columns[name]]
        if kind == "own":
            return values.fill_nan(None) if values.dtype.is_float() else values
        if kind == "number":
            return pl.Series(self.table.numbers(batch, self.columns[name], self._readers[name])).fill_nan(None)
        text = trimmed(values)
        if kind == "iso":  # A T and a space between date and time are the same, but do not sort so.
            return text.str.replace(r"^(.{10})T", "${1} ")
        if kind == "date":
            return text.str.to_datetime()
        return (text.str.to_lowercase() == "true").set(is_missing(text), None) if kind == "boolean" else text


def trimmed(values: pl.Series) -> pl.Series:
    """Text without padding, and null where that leaves nothing."""
    return as_text(values).str.strip_chars().replace("", None)


def _possible_kinds(values: pl.Series) -> list[str]:
    if values.dtype not in (pl.String, pl.Categorical, pl.Enum):
        return ["own", "iso" if values.dtype.is_temporal() else "text"]
    text = trimmed(values)
    present = text.filter(~is_missing(text))
    if present.len() and present.str.to_lowercase().is_in(["true", "false"]).all():
        return ["boolean", "text"]
    if not present.len():
        return ["text", "number"]
    if present.str.contains(r"^\d{4}-\d\d-\d\d").all():
        return ["iso", "date"]
    unread = len(NumberReader().read(present)[1])
    return ["text"] if unread > present.len() / 2 else ["text", "number"] if unread else ["number", "text"]
