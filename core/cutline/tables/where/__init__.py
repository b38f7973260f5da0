"""`--where`: an SQL condition over columns that may still be text.

cutline parses it, and works it out one step at a time. Polars' own SQL would compare dates as text, give Python's
operators other meanings, and take minutes to plan a long condition.
"""

import numpy as np
import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.text import quoted
from cutline.ranking.sorting import Array
from cutline.tables.batch import Batch
from cutline.tables.table import Table
from cutline.tables.where.evaluating import Evaluator
from cutline.tables.where.syntax import parse
from cutline.tables.where.tree import Misfit, column_names, names_used_as_written
from cutline.tables.where.values import Kind, Origin, trimmed

__all__ = ["RowFilter", "sql_name", "sql_text", "trimmed"]


def sql_name(name: str) -> str:
    """A column's name, quoted for use in a condition."""
    escaped = name.replace('"', '""')
    return f'"{escaped}"'


def sql_text(value: str) -> str:
    """A text value, quoted for use in a condition."""
    escaped = value.replace("'", "''")
    return f"'{escaped}'"


class RowFilter:
    """A condition, checked against a table's first rows. With no condition, every row passes."""

    def __init__(self, table: Table, condition: str | None) -> None:
        self.table = table
        self.condition = (condition or "").strip()
        self.columns: dict[str, str] = {}
        """The table's column for each name in the condition."""
        self.numeric: set[str] = set()
        """The columns whose spelling cannot matter, so that a format may parse them as it reads."""
        if self.condition:
            self._tree = parse(self.condition)
            self.columns = self._find_columns()
            self._origins = {name: Origin(table, column) for name, column in self.columns.items()}
            spelled = {self.columns[name] for name in names_used_as_written(self._tree)}
            self.numeric = {each.column for each in self._origins.values() if each.head.looks is Kind.NUMBER} - spelled
            self.mask(table.head)

    def mask(self, batch: Batch) -> Array:
        """Which rows pass. As in SQL, one for which the condition is null does not."""
        if not self.condition or not batch.size:
            return np.ones(batch.size, bool)
        try:
            passing = Evaluator(self._origins, batch).truth(self._tree)
        except Misfit as misfit:
            raise self._refusal(str(misfit)) from None
        except pl.exceptions.PolarsError:
            raise self._refusal("Check the arguments of its functions, and that text is in single quotes.") from None
        # A condition that names no column has one answer for all rows.
        return np.broadcast_to(passing.fill_null(False).to_numpy(), batch.size)

    def apply(self, batch: Batch) -> Batch:
        """The rows that pass."""
        if not self.condition:
            return batch
        return batch.keep(self.mask(batch))

    def _find_columns(self) -> dict[str, str]:
        try:
            return {name: self.table.find(name, "--where") for name in column_names(self._tree)}
        except CutlineError as error:
            raise CutlineError(f"{error} Text goes in single quotes.") from None

    def _refusal(self, why: str) -> CutlineError:
        return CutlineError(f"--where {quoted(self.condition)} does not fit the values of its columns. {why}")
