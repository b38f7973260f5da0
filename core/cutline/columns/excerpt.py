"""The rows on which columns are chosen: the first few thousand and, when those cannot settle it, the telling ones."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property

import polars as pl

from cutline.base.progress import Progress
from cutline.columns.column import Column
from cutline.columns.question import ColumnPreview
from cutline.tables.batch import Batch, concatenated
from cutline.tables.numbers import as_text
from cutline.tables.table import HEAD_ROWS, Table
from cutline.tables.where import RowFilter

Census = Counter[tuple[str | None, ...]]
"""How many rows have each combination of some columns' values, in order of first appearance."""


class Excerpt:
    def __init__(self, table: Table, rows: Batch, row_filter: RowFilter, progress: Progress, complete: bool) -> None:
        """`complete` says that no other row of the table could change a conclusion."""
        self.table = table
        self.rows = rows
        self.row_filter = row_filter
        self.progress = progress
        self.complete = complete
        self.columns = {name: Column(name, rows[name]) for name in table.columns}
        self._kept = row_filter.mask(rows)

    @classmethod
    def head(cls, table: Table, where: str | None, progress: Progress) -> "Excerpt":
        return cls(table, table.head, RowFilter(table, where), progress, complete=table.head.size <= HEAD_ROWS)

    @property
    def is_whole_table(self) -> bool:
        return self.table.head.size <= HEAD_ROWS

    @cached_property
    def previews(self) -> tuple[ColumnPreview, ...]:
        return tuple(column.preview for column in self.columns.values())

    def filtered(self, column: Column) -> Column:
        """The column with the rows that the filter leaves out made missing, unless that is all of them."""
        if self._kept.all() or not self._kept.any():
            return column
        kept = pl.when(pl.Series(self._kept)).then(column.values)
        return Column(column.name, pl.select(kept).to_series().alias("value"))

    def census(self, columns: Sequence[str]) -> Census:
        """Count every row of the table that passes the filter, and not only those of the excerpt."""
        counts = Census()
        for batch in self.table.read([*columns, *self.row_filter.columns.values()], self.progress, doing="Checking"):
            kept = self.row_filter.apply(batch)
            frame = pl.DataFrame({str(index): as_text(kept[name]) for index, name in enumerate(columns)})
            for *values, rows in frame.group_by(frame.columns, maintain_order=True).len().rows():
                counts[tuple(values)] += rows
        return counts

    def whole_cases(self, ids: str, others: Sequence[str]) -> list[Column]:
        """These columns, for every row of the table that has one of a few thousand ids."""
        one_in = 1 + self.table.expected_rows // HEAD_ROWS
        columns = [ids, *others]
        batches = self.table.read(columns, self.progress, doing="Checking")
        drawn = (batch.keep((as_text(batch[ids]).hash() % one_in == 0).to_numpy()) for batch in batches)
        rows = concatenated(drawn, columns)
        return [Column(name, rows[name]) for name in columns]
