"""What reports and database shells print below the data: totals, remarks and blank lines."""

import re
from dataclasses import dataclass

from cutline.tables.formats.delimited.blocks import Block
from cutline.tables.formats.delimited.grid import RULE, Row
from cutline.tables.formats.delimited.spans import PADDING
from cutline.tables.formats.delimited.totals import is_totals, names_a_statistic

_ROWS_COMPARED = 5_000
_COUNT_OF_ROWS = re.compile(r"\d+ (rows?|records?)\b.*", re.IGNORECASE)


@dataclass(frozen=True)
class FooterLine:
    line: int
    first_cell: str
    is_totals: bool


@dataclass(frozen=True)
class Footer:
    offset: int
    """How many bytes of data lie above it."""
    lines: list[FooterLine]
    """From the bottom up, without blank ones."""


def find_footer(block: Block, separator: str, width: int) -> Footer:
    """Climb from the end of the last block until a line could be data."""
    text = block.text
    end = len(text)
    lines = []
    while end:
        start = text.rfind(b"\n", 0, end - 1) + 1
        line = text[start:end]
        is_part_of_quoted_value = line.count(b'"') % 2 == 1
        if is_part_of_quoted_value:
            break
        if cell := _first_filled_cell(line, separator):
            # In a single column, or with nothing above it, nothing sets a footer apart from data.
            if width == 1 or start == 0 or not _is_footer(text[:start], line, separator, width):
                break
            number = block.first_line + text.count(b"\n", 0, start)
            lines.append(FooterLine(number, cell, names_a_statistic(cell)))
        end = start
    return Footer(end, lines)


def _first_filled_cell(line: bytes, separator: str) -> str:
    cells = (cell.strip(PADDING) for cell in line.split(separator.encode()))
    return next(filter(None, cells), b"").decode(errors="replace")


def _is_footer(above: bytes, line: bytes, separator: str, width: int) -> bool:
    cell = _first_filled_cell(line, separator)
    row = Row.of(line, separator)
    if names_a_statistic(cell):
        lines = above.rsplit(b"\n", _ROWS_COMPARED)[-_ROWS_COMPARED:]
        rows = [Row.of(other, separator) for other in lines]
        return row.width != width or is_totals(row, [other for other in rows if other.width == width])
    # Words that occur above too are one of the column's values.
    return _is_remark(row, cell, width) and (bool(re.fullmatch(RULE, cell)) or cell.encode() not in above)


def _is_remark(row: Row, cell: str, width: int) -> bool:
    """A phrase alone on its line, or a comment. A lone word or number may be a row that was cut short."""
    if any(row.folded[1:]):
        return cell.startswith("#") and row.width != width and not row.has_number
    if re.fullmatch(RULE, cell) or _COUNT_OF_ROWS.fullmatch(cell):
        return True
    if cell.removeprefix("#")[:1].isdigit():
        return False
    return len(cell.split()) > 1 or (cell.startswith("#") and row.width != width)
