"""One block as a batch. Polars does the parsing, but pads short rows and knows no line numbers, so it is checked."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from cutline.base.text import plural
from cutline.ranking.sorting import Array
from cutline.tables.batch import Batch
from cutline.tables.formats.delimited.blocks import Block
from cutline.tables.formats.delimited.spans import RowSpans

_MAX_NEEDLESS_COLUMNS = 20
_STRAY_QUOTE = (
    'a quote is out of place or never closed. Put the whole value in quotes, and write a quote inside it as "".'
)


@dataclass
class MalformedRow(Exception):
    """The table that catches this knows the file's name, and words the error."""

    line: int
    problem: str


class Parsed(NamedTuple):
    batch: Batch
    spans: RowSpans | None
    """If they were needed, as they are wherever a row runs over several lines."""


class BlockParser:
    def __init__(self, block: Block, separator: str, columns: Sequence[str]) -> None:
        """`columns` are all of the table's, in order."""
        self._block = block
        self._separator = separator
        self._columns = columns
        self._found_spans: RowSpans | None = None

    def parse(self, wanted: Sequence[str], floats: Collection[str] = (), decimal_comma: bool = False) -> Parsed:
        """The rows that are not blank. Columns are text, except `floats` if all of their values are plain numbers."""
        # Polars notices extra fields only when it parses every column. In a wide table, counting them is quicker.
        is_wide = len(self._columns) - len(wanted) > _MAX_NEEDLESS_COLUMNS
        fields_counted = is_wide and self._spans.all_have(len(self._columns))
        parsed = self._positions(wanted if fields_counted else self._columns)
        selection = list(parsed.values()) if fields_counted else None
        frame = self._frame(selection, floats, decimal_comma)

        by_name = dict(zip(parsed, frame.get_columns(), strict=True))
        columns = {name: by_name[name] for name in wanted}
        numbering = self._numbering(frame.height, fields_counted)
        batch = Batch(columns, frame.height, numbering, self._block.fraction)

        # In a single column an empty line is a missing value, and dropping it would shift the rows below.
        # Otherwise a blank row and a short one both leave a gap in the last column.
        if len(self._columns) > 1 and _has_gaps(frame.to_series(-1)):
            batch = batch.keep(~self._blank_rows(frame, fields_counted))
        return Parsed(batch, self._found_spans)

    @property
    def _spans(self) -> RowSpans:
        # Not a cached_property, whose lock in Python 3.11 would make the parsing threads take turns.
        if self._found_spans is None:
            self._found_spans = RowSpans(self._block.text, self._separator)
        return self._found_spans

    def _positions(self, names: Sequence[str]) -> dict[str, int]:
        chosen = set(names)
        return {name: position for position, name in enumerate(self._columns) if name in chosen}

    def _frame(self, selection: list[int] | None, floats: Collection[str], decimal_comma: bool) -> pl.DataFrame:
        schema = {}
        for position, name in enumerate(self._columns):
            schema[str(position)] = pl.Float64 if name in floats else pl.String
        try:
            return pl.read_csv(
                self._block.text,
                has_header=False,
                separator=self._separator,
                schema=schema,
                columns=selection,
                missing_columns="insert",
                decimal_comma=decimal_comma,
            )
        except pl.exceptions.PolarsError:
            if not floats:
                raise self._first_fault() from None
        return self._frame(selection, floats=(), decimal_comma=False)

    def _numbering(self, rows: int, fields_counted: bool) -> int | Array:
        """Rows and lines go in step, unless a quoted value holds a line break."""
        block = self._block
        if b'"' not in block.text:
            return block.first_line
        if not fields_counted and block.count_lines() == rows:
            return block.first_line
        lines = block.first_line + self._spans.lines()
        # Stray quotes that pair up across lines would swallow the rows between them.
        if len(lines) != rows or (not fields_counted and self._spans.stray_quote() is not None):
            raise self._first_fault()
        return lines

    def _blank_rows(self, frame: pl.DataFrame, fields_counted: bool) -> Array:
        """Which rows hold nothing. Any other row must have every field."""
        blank = _rows_without_values(frame)
        if fields_counted:
            # The columns that were not parsed may hold something.
            suspects = np.flatnonzero(blank).tolist()
            blank[suspects] = [self._spans.is_blank(row) for row in suspects]
            return blank
        fields = self._spans.field_counts()
        if len(fields) != frame.height or (fields[~blank] != frame.width).any():
            raise self._first_fault()
        return blank

    def _first_fault(self) -> MalformedRow:
        spans = self._spans
        width = len(self._columns)
        quote_line = spans.stray_quote()
        lines = spans.lines()
        fields = spans.field_counts()
        for row in np.flatnonzero(fields != width).tolist():
            if quote_line is not None and lines[row] >= quote_line:
                break  # From here on the counts mean nothing.
            if fields[row] > width or not spans.is_blank(row):
                line = self._block.first_line + int(lines[row])
                return MalformedRow(line, _wrong_width(int(fields[row]), width))
        return MalformedRow(self._block.first_line + (quote_line or 0), _STRAY_QUOTE)


def _wrong_width(fields: int, width: int) -> str:
    problem = f"the row has {plural(fields, 'field')} where the table has {width}."
    if fields > width:
        return f"{problem} Put quotes round a value that holds the separator."
    return f"{problem} Complete or remove it."


def _has_gaps(values: pl.Series) -> bool:
    if values.has_nulls():
        return True
    return values.dtype == pl.String and (values == "").any()


def _rows_without_values(frame: pl.DataFrame) -> Array:
    """Each column is looked at only in the rows that are still in doubt, which are soon none."""
    empty = np.ones(frame.height, bool)
    for column in reversed(frame.get_columns()):
        suspects = np.flatnonzero(empty)
        if not len(suspects):
            break
        empty[suspects] = _is_empty(column.gather(suspects)).to_numpy()
    return empty


def _is_empty(values: pl.Series) -> pl.Series:
    if values.dtype == pl.String:
        return (values.str.strip_chars() == "").fill_null(True)
    return values.is_null()
