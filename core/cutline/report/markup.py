"""Sections as HTML, in which users' text cannot become markup."""

import html
import re

from cutline.base.text import inert
from cutline.report.section import Row, Section

_VALUE_THEN_INTERVAL = re.compile(r"(.*\d) ([\d.]+–[\d.]+)")


def element(tag: str, text: str, attributes: str = "") -> str:
    """Only `text` may be a user's."""
    opening = f"{tag} {attributes}" if attributes else tag
    return f"<{opening}>{html.escape(inert(text))}</{tag}>"


def section_as_html(section: Section, heading: str = "h2") -> str:
    parts = [element(heading, section.title)] if section.title else []
    if section.is_prose:
        parts.append(element("p", " ".join(section.sentences)))
    elif section.table:
        parts += [element("p", sentence, 'class="legend"') for sentence in section.sentences]
    elif section.sentences:
        parts += ["<ul>", *(element("li", sentence) for sentence in section.sentences), "</ul>"]
    if section.table:
        parts.append(_table(section.table))
    return "\n".join(parts)


def _cell(value: str) -> str:
    """An interval goes under its value, where a narrow column cannot break it in two."""
    if both := _VALUE_THEN_INTERVAL.fullmatch(value):
        return f"<td>{element('span', both[1])} {element('small', both[2])}</td>"
    return element("td", value)


def _table(rows: tuple[Row, ...]) -> str:
    header, *body = rows
    heads = "".join(element("th", cell, 'scope="col"') for cell in header)
    lines = [f'<div class="table"><table>\n<thead><tr>{heads}</tr></thead>\n<tbody>']
    for name, *values in body:
        cells = [element("th", name, 'scope="row"'), *map(_cell, values)]
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return "\n".join([*lines, "</tbody></table></div>"])
