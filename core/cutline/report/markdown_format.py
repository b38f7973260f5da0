"""The decision record as Markdown, in which users' text cannot become markup."""

import re

from cutline.base.text import inert
from cutline.report.record import Record
from cutline.report.section import Row
from cutline.report.sections import sections_of

# An underscore inside a word and the signs of a rule mean nothing to Markdown, and read better bare.
_MARKUP = re.compile(
    r"""
      [\\`*\[\]|~\#&$@!]
    | (?<![^\W_])_ | _(?![^\W_])  # an underscore at the edge of a word
    | <(?![=\ ])                  # the start of a tag
    | ^[>+-](?=\ )                # the start of a quotation or a list
    | :(?=//) | (?<=www)\.        # what would become a link
    """,
    re.VERBOSE,
)


def as_markdown(record: Record) -> str:
    blocks = ["# Threshold decision"]
    for section in sections_of(record):
        if section.title:
            blocks.append(f"## {_escaped(section.title)}")
        if section.sentences:
            blocks.append("\n".join(f"- {_escaped(sentence)}" for sentence in section.sentences))
        if section.table:
            blocks.append(_table(section.table))
    blocks.append(f"Made by cutline {record.version}.")
    if record.command:
        blocks.append(_fenced(record.command))
    return "\n\n".join(blocks) + "\n"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", inert(text))


def _table(rows: tuple[Row, ...]) -> str:
    header, *body = [[_escaped(cell) for cell in row] for row in rows]
    alignment = ["---"] + ["---:"] * (len(header) - 1)
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, alignment, *body))


def _fenced(command: str) -> str:
    """The fence is longer than any run of backticks inside it."""
    longest_run = max(map(len, re.findall("`+", command)), default=0)
    fence = "`" * max(3, longest_run + 1)
    return f"{fence}sh\n{command}\n{fence}"
