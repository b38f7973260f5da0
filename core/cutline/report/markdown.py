"""The decision record as Markdown, in which users' text cannot become markup."""

import re

from cutline.base.text import inert
from cutline.report.outline import outline
from cutline.report.record import Record


def as_markdown(record: Record) -> str:
    blocks = ["# Threshold decision"]
    for section in outline(record):
        if section.title:
            blocks.append(f"## {_escaped(section.title)}")
        if section.sentences:
            blocks.append("\n".join(f"- {_escaped(sentence)}" for sentence in section.sentences))
        if section.table:
            header, *rows = ([_escaped(cell) for cell in row] for row in section.table)
            rule = ["---", *["---:"] * (len(header) - 1)]
            blocks.append("\n".join(f"| {' | '.join(row)} |" for row in (header, rule, *rows)))
    blocks.append(f"Made by cutline {record['version']}.")
    if record["command"]:
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", record["command"]))])
        blocks.append(f"{fence}sh\n{record['command']}\n{fence}")
    return "\n\n".join(blocks) + "\n"


def _escaped(text: str) -> str:
    # An underscore inside a word and the signs of a rule mean nothing to Markdown, and read better bare.
    return re.sub(
        r"[\\`*\[\]|~#&$@!]|(?<![^\W_])_|_(?![^\W_])|<(?![= ])|^[>+-](?= )|:(?=//)|(?<=www)\.", r"\\\g<0>", inert(text)
    )
