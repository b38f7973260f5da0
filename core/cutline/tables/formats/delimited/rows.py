"""A block's rows, under the one way of quoting that fits them all."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from cutline.tables.batch import Batch
from cutline.tables.formats.delimited.asides import Aside, without_asides
from cutline.tables.formats.delimited.blocks import Block
from cutline.tables.formats.delimited.grid import CellKind, Row
from cutline.tables.formats.delimited.layout import Layout
from cutline.tables.formats.delimited.parsing import MalformedRow, Parsed
from cutline.tables.formats.delimited.quoting import Quoting, has_backslashed_quotes, requoted
from cutline.tables.formats.delimited.spans import RowSpans

Parse = Callable[[Block], Parsed]

_SELDOM_QUOTED = "\t\x01"
_LONG_ROWS_CHECKED = 20
_LINES_CHECKED = 50
_ROWS_OR_VALUE = (
    "a quote opens here, and the lines up to the next quote could be rows or one value. "
    'If they are rows, put each such value in quotes and write its own quote as "". If not, save the table as Parquet.'
)


@dataclass(frozen=True)
class BlockRows:
    batch: Batch
    asides: list[Aside]
    has_stray_quotes: bool = False


def rows_of(block: Block, layout: Layout, parse: Parse) -> BlockRows:
    """Parse a block as it is or, where its quotes cannot be standard, in the first other way that fits."""
    if has_backslashed_quotes(block.text, layout.separator):
        with suppress(MalformedRow):
            return _read(block, layout, parse, Quoting.BACKSLASHES)
    try:
        return _read(block, layout, parse)
    except _SwallowedRows:
        rival = _first_that_fits(block, layout, parse, [Quoting.ON_ONE_LINE, Quoting.NEVER])
        if rival and layout.separator in _SELDOM_QUOTED:
            return rival
        raise
    except MalformedRow:
        if b'"' not in block.text or _is_cut_inside_quotes(block.text):
            raise
        ways = [way for way in Quoting if way is not Quoting.BACKSLASHES or b'\\"' in block.text]
        if rows := _first_that_fits(block, layout, parse, ways):
            return rows
        raise


class _SwallowedRows(MalformedRow):
    """Two quotes enclose what look like rows."""


def _first_that_fits(block: Block, layout: Layout, parse: Parse, ways: list[Quoting]) -> BlockRows | None:
    for quoting in ways:
        with suppress(MalformedRow):
            rows = _read(block, layout, parse, quoting)
            return replace(rows, has_stray_quotes=quoting is not Quoting.BACKSLASHES)
    return None


def _read(block: Block, layout: Layout, parse: Parse, quoting: Quoting | None = None) -> BlockRows:
    if quoting:
        block = replace(block, text=requoted(block.text, layout.separator, quoting))
    block, asides = without_asides(block, layout)
    batch, spans = parse(block)
    if spans and b'"' in block.text:
        _check_long_rows(block, layout, spans)
    if asides:
        # In a single column, a blank line is a row.
        batch = batch.keep(~np.isin(batch.places, [aside.line for aside in asides]))
    return BlockRows(batch, asides)


def _check_long_rows(block: Block, layout: Layout, spans: RowSpans) -> None:
    """A writer that quotes line breaks leaves values that are nothing like rows. Two stray quotes do not."""
    starts = spans.lines()
    long_rows = np.flatnonzero(np.diff(starts, append=block.count_lines()) > 1)[:_LONG_ROWS_CHECKED].tolist()
    swallowing = [row for row in long_rows if _holds_rows(spans.text(row), layout)]
    if len(swallowing) > len(long_rows) / 2:
        raise _SwallowedRows(block.first_line + int(starts[swallowing[0]]), _ROWS_OR_VALUE)


def _holds_rows(text: bytes, layout: Layout) -> bool:
    lines = [line for line in text.split(b"\n", _LINES_CHECKED)[:_LINES_CHECKED] if line.strip()]
    rows = sum(_could_be_row(line, layout) for line in lines)
    return rows > max(1, len(lines) / 2)


def _could_be_row(line: bytes, layout: Layout) -> bool:
    row = Row.of(line.replace(b'"', b""), layout.separator)
    if row.width != len(layout.names) or row.width == 1:
        return False
    kinds = layout.kinds_in_numeric_columns(row)
    if not kinds:
        return layout.separator in _SELDOM_QUOTED
    return CellKind.NUMBER in kinds and CellKind.TEXT not in kinds


def _is_cut_inside_quotes(text: bytes) -> bool:
    """The file ends in the middle of a value, as "0.93 would be if it had been "0.935"."""
    _, _, unended_line = text.rpartition(b"\n")
    _, _, after_quote = unended_line.rpartition(b'"')
    return unended_line.count(b'"') % 2 == 1 and after_quote.replace(b".", b"").isdigit()
