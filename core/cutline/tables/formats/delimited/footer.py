"""What reports and database shells print below the data: totals, remarks and blank lines."""

import re
from dataclasses import dataclass

from cutline.tables.formats.delimited.blocks import Block
from cutline.tables.formats.delimited.spans import PADDING

_TOTALS = re.compile(
    rb"(grand |sub)?"
    rb"(totals?|sum|average|mean|median|min|max|count|std|stdev|sd)\b"
    rb"[ :]*(\(.*\)|rows|count)?",
    re.IGNORECASE,
)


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


def find_footer(block: Block, separator: bytes, width: int) -> Footer:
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
            if width == 1 or start == 0 or not _is_footer(text, line, cell, separator):
                break
            number = block.first_line + text.count(b"\n", 0, start)
            lines.append(FooterLine(number, cell.decode(errors="replace"), _is_totals(cell)))
        end = start
    return Footer(end, lines)


def _first_filled_cell(line: bytes, separator: bytes) -> bytes:
    cells = (cell.strip(PADDING) for cell in line.split(separator))
    return next(filter(None, cells), b"")


def _is_footer(text: bytes, line: bytes, cell: bytes, separator: bytes) -> bool:
    if not _is_totals(cell) and not _is_remark(line, cell, separator):
        return False
    # Words that occur above too are one of the column's values.
    return text.count(cell) == 1


def _is_totals(cell: bytes) -> bool:
    return _TOTALS.fullmatch(cell) is not None


def _is_remark(line: bytes, cell: bytes, separator: bytes) -> bool:
    """A comment, or a phrase alone on its line. A lone word or number may be a row that was cut short."""
    if cell[:1].isdigit():
        return False
    words = len(cell.split())
    if line.startswith(b"#"):
        return words > 0
    is_alone = separator not in line.rstrip(separator + b"\r\n")
    return is_alone and words > 1
