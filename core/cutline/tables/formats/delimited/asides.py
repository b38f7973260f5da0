"""Lines among the rows that are not data: comments, rules, and the header again where files were joined."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from cutline.tables.formats.delimited.blocks import Block
from cutline.tables.formats.delimited.grid import RULE, CellKind, Row
from cutline.tables.formats.delimited.layout import Layout

_COMMENT_MARK = rb"#(?:[-#=*!]|[ \t]+(?![\d \t])|\r?$)"


@dataclass(frozen=True)
class Aside:
    line: int
    kind: str


def without_asides(block: Block, layout: Layout) -> tuple[Block, list[Aside]]:
    """The block with those lines made blank, so that the others keep their numbers."""
    text = block.text
    kept = []
    asides = []
    kept_until = counted_until = quotes = 0
    line = block.first_line
    for found in _suspects(text, layout):
        start, end = found.span()
        quotes += text.count(b'"', counted_until, start)
        line += text.count(b"\n", counted_until, start)
        counted_until = start
        touches_quoted_value = quotes % 2 or found[0].count(b'"') % 2
        if touches_quoted_value or (found.lastgroup == "comment" and not _is_comment(found[0], layout)):
            continue
        asides.append(Aside(line, str(found.lastgroup).replace("_", " ")))
        kept.append(text[kept_until:start])
        kept_until = end
    if not asides:
        return block, []
    return replace(block, text=b"".join([*kept, text[kept_until:]])), asides


def _suspects(text: bytes, layout: Layout) -> Iterator[re.Match[bytes]]:
    """Most blocks lack some byte that each kind needs, and that is much quicker to learn than to search."""
    patterns = []
    header = layout.header_line
    if header and all(byte in text for byte in set(header)) and header in text:
        patterns.append(rb"(?P<repeated_header>(?:%b)?%b)" % (codecs.BOM_UTF8, re.escape(header)))
    if layout.has_rules:
        patterns.append(rb"(?P<ruled_line>%b)" % RULE.encode())
    if b"#" in text and (text.startswith(b"#") or b"\n#" in text):
        alone = rb"#[^\d\n%b][^\n%b]*+$" % ((re.escape(layout.separator.encode()),) * 2)
        patterns.append(rb"(?P<comment>(?=%b|%b).*)" % (_COMMENT_MARK, alone))
    if patterns:
        yield from re.finditer(rb"^(?:%b)\r*$" % b"|".join(patterns), text, re.MULTILINE)


def _is_comment(line: bytes, layout: Layout) -> bool:
    """An id may start with # too, and then its line fits the table."""
    row = Row.of(line, layout.separator)
    if row.width != len(layout.names):
        return True
    return CellKind.TEXT in layout.kinds_in_numeric_columns(row)
