"""Styled lines, and the few ways to lay them out. Widths are in terminal cells, so wide characters line up."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from rich.cells import cell_len, chop_cells, set_cell_size

from cutline.base.text import inert

Span = tuple[str, str]
"""Text, and its role in the palette."""
Line = tuple[Span, ...]


cells = lru_cache(4096)(cell_len)


def width_of(line: Iterable[Span]) -> int:
    return sum([cells(text) for text, _ in line])


def plain(line: Line) -> str:
    return "".join([text for text, _ in line])


@lru_cache(4096)
def clip(text: str, width: int) -> str:
    text = inert(text[: 4 * max(width, 0) + 4])
    return text if cells(text) <= width else set_cell_size(text, width - 1) + "…" if width > 0 else ""


def left(text: str, width: int) -> str:
    text = clip(text, width)
    return text + " " * (width - cells(text))


def right(text: str, width: int) -> str:
    text = clip(text, width)
    return " " * (width - cells(text)) + text


def centre(text: str, width: int) -> str:
    text = clip(text, width)
    return left(" " * ((width - cells(text)) // 2) + text, width)


@lru_cache(4096)
def fit(line: Line, width: int, fill: Span = (" ", "text")) -> Line:
    """Exactly `width` cells. Every line passes through here, so this is where text is made inert."""
    fitted, room = [], width
    for text, role in line:
        if room <= 0:
            break
        if text := clip(text, room):
            fitted.append((text, role))
            room -= cells(text)
    return (*fitted, (fill[0] * room, fill[1])) if room > 0 else tuple(fitted)


def spread(start: Line, end: Line, width: int, fill: Span = (" ", "text")) -> Line:
    """One part at each side. The start gives way."""
    end = end if width_of(end) <= width else ()
    return (*fit(start, width - width_of(end), fill), *end)


def wrap(text: str, width: int) -> list[str]:
    rows, width = [""], max(width, 2)
    for word in inert(text).split(" "):
        if rows[-1] and cells(rows[-1]) + 1 + cells(word) <= width:
            rows[-1] += f" {word}"
        else:
            rows[len(rows) - (not rows[-1]) :] = chop_cells(word, width) or [""]
    return rows


def paragraph(text: str, width: int, role: str = "text", most: int | None = None) -> list[Line]:
    rows = wrap(text, width - 2)
    if most is not None and len(rows) > most:
        rows[most - 1 :] = [clip(" ".join(rows[most - 1 :]), width - 2)]
    return [((" ", "text"), (row, role)) for row in rows]


def border(corners: str, start: Line, end: Line, width: int) -> Line:
    def spaced(label: Line) -> Line:
        return ((" ", "frame"), *label, (" ", "frame")) if label else ()

    end = end if width_of(start) + width_of(end) + 9 <= width else ()
    inner = spread(spaced(start), spaced(end), width - 4, ("─", "frame"))
    return ((f"{corners[0]}─", "frame"), *inner, (f"─{corners[1]}", "frame"))


def box(body: Sequence[Line], width: int, height: int, title: str, corner: str = "", foot: str = "") -> list[Line]:
    side = ("│", "frame")
    rows = [*body, *[()] * height][: max(height - 2, 0)]
    return [
        border("╭╮", ((title, "strong"),), ((corner, "muted"),) if corner else (), width),
        *((side, *fit(row, width - 2), side) for row in rows),
        border("╰╯", (), ((foot, "muted"),) if foot else (), width),
    ]


def message(text: str, width: int, height: int, role: str = "muted") -> list[Line]:
    """Text in the middle of an otherwise empty space."""
    rows = [row for part in text.split("\n") for row in wrap(part, min(width - 4, 72))]
    return [*[()] * max((height - len(rows)) // 2, 0), *(((centre(row, width), role),) for row in rows)]


def bar(share: float | None, width: int) -> str:
    halves = round(2 * width * min(max(share or 0, 0), 1))
    return left("━" * (halves // 2) + "╸" * (halves % 2), width)


def window(selected: int, count: int, room: int) -> range:
    """The rows to show so that the selected one is in view."""
    start = max(0, min(selected - room + 2 if room > 2 else selected, count - room))
    return range(start, min(count, start + max(room, 0)))


def aligned(rows: Sequence[Sequence[str]], gap: int = 2) -> list[list[str]]:
    """Cells padded into columns: the first to the left, and the others to the right."""
    widths = [max(cells(inert(cell)) for cell in column) for column in zip(*rows, strict=True)]
    return [
        [left(row[0], widths[0]), *(right(c, w + gap) for c, w in zip(row[1:], widths[1:], strict=True))]
        for row in rows
    ]


def table(rows: Sequence[Sequence[str]], selected: int, width: int) -> list[Line]:
    """A header and rows, spaced as widely as fits. A cell that starts with a triangle stands out."""
    tight = 1 + sum(map(cells, aligned(rows, 0)[0]))
    gap = min(max((width - 1 - tight) // max(len(rows[0]) - 1, 1), 1), 4)
    lines = []
    for index, row in enumerate(aligned(rows, gap)):
        role = "selected" if index == selected else "text" if index else "muted"
        spans = ((text, f"{role} warning" if text.lstrip().startswith(("▲", "▼")) else role) for text in row)
        lines.append(fit((("▸" if index == selected else " ", role), *spans), width, (" ", role)))
    return lines
