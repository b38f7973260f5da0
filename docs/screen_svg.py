"""Screens of the app as one self-contained SVG, which plays if there are several.

Bars, frames and braille are drawn as shapes, because the reader's font may lack them or give them another width.
"""

import html
import re
import unicodedata
from collections.abc import Iterator, Sequence

from rich.segment import Segment
from rich.style import Style

Screen = Sequence[Sequence[Segment]]

WIDTH = 8
HEIGHT = 16
BASELINE = 12
MARGIN = 8
FRAMES_A_SECOND = 8

PIECE = re.compile(r"(?P<words>[!-~]+(?: [!-~]+)*)|(?P<dots>[⠀-⣿]+)|(?P<symbol>\S)(?P=symbol)*")
FIRST_BRAILLE = 0x2800
DOT_OF_EACH_BIT = ((2, 2), (2, 6), (2, 10), (6, 2), (6, 6), (6, 10), (2, 14), (6, 14))

# Each block's top and bottom, in eighths of the cell.
BLOCKS = {block: (7 - index, 8) for index, block in enumerate("▁▂▃▄▅▆▇█")} | {"▀": (0, 4), "▔": (0, 1)}
ACROSS = "─━"
# From the cell's top left corner.
STROKES = {
    "│": "m4 0v16",
    "┃": "m4 0v16",
    "╭": "m4 16v-4q0-4 4-4",
    "╮": "m4 16v-4q0-4-4-4",
    "╰": "m4 0v4q0 4 4 4",
    "╯": "m4 0v4q0 4-4 4",
    "┤": "m4 0v16m0-8h-4",
    "├": "m4 0v16m0-8h4",
    "╸": "m0 8h4",
    "╺": "m4 8h4",
}

STYLES = (
    'text{font:13.3px "DejaVu Sans Mono",Menlo,Consolas,monospace;fill:currentColor}.bold text{font-weight:bold}'
    "rect{fill:currentColor;shape-rendering:crispEdges}path{fill:none;stroke:currentColor}"
    ".heavy{stroke-width:2.5}.dots{stroke-width:2.4;stroke-linecap:round}"
)


def as_svg(screens: Sequence[Screen]) -> str:
    """The screens lie one below another, and a window steps down them. A line that recurs is stored once."""
    width = WIDTH * Segment.get_line_length(list(screens[0][0]))
    height = HEIGHT * len(screens[0])
    paper = _colours(screens[0][-1][-1].style)[1]

    ids: dict[str, str] = {}
    uses = []
    for row, line in enumerate(line for screen in screens for line in screen):
        name = ids.setdefault(_line(line, paper), f"l{len(ids)}")
        uses.append(f'<use href="#{name}" y="{row * HEIGHT}"/>')

    outer = f'width="{width + 2 * MARGIN}" height="{height + 2 * MARGIN}"'
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {outer} viewBox="0 0 {width + 2 * MARGIN} {height + 2 * MARGIN}">',
        f"<style>{STYLES}{_animation(len(screens), height)}</style><defs>",
        *(f'<g id="{name}">{drawing}</g>' for drawing, name in ids.items()),
        f'</defs><rect {outer} rx="{MARGIN}" color="{paper}"/>',
        f'<svg x="{MARGIN}" y="{MARGIN}" width="{width}" height="{height}"><g id="film">',
        "".join(uses),
        "</g></svg></svg>\n",
    ]
    return "\n".join(parts)


def _animation(frames: int, height: int) -> str:
    if frames == 1:
        return ""
    return (
        f"@keyframes play{{to{{transform:translateY(-{frames * height}px)}}}}"
        f"#film{{animation:play {frames / FRAMES_A_SECOND}s steps({frames}) infinite}}"
    )


def _colours(style: Style) -> tuple[str, str]:
    ink, paper = style.color.get_truecolor().hex, style.bgcolor.get_truecolor().hex
    return (paper, ink) if style.reverse else (ink, paper)


def _line(segments: Sequence[Segment], screen_paper: str) -> str:
    elements = []
    left = 0
    for segment in Segment.simplify(segments):
        ink, paper = _colours(segment.style)
        width = WIDTH * segment.cell_length
        if paper != screen_paper:
            elements.append(f'<rect x="{left}" width="{width}" height="{HEIGHT}" color="{paper}"/>')
        if shapes := "".join(_shapes(segment.text, left)):
            weight = ' class="bold"' if segment.style.bold else ""
            elements.append(f'<g color="{ink}"{weight}>{shapes}</g>')
        left += width
    return "".join(elements)


def _shapes(text: str, start: int) -> Iterator[str]:
    for piece in PIECE.finditer(text):
        left = start + WIDTH * piece.start()
        width = WIDTH * len(piece.group())
        if piece["dots"]:
            yield _dots(piece["dots"], left)
        elif piece["words"]:
            yield f'<text x="{left}" y="{BASELINE}" textLength="{width}">{html.escape(piece["words"])}</text>'
        else:
            yield _symbols(piece["symbol"], left, width)


def _dots(braille: str, left: int) -> str:
    moves = []
    for index, character in enumerate(braille):
        bits = ord(character) - FIRST_BRAILLE
        for bit, (x, y) in enumerate(DOT_OF_EACH_BIT):
            if bits >> bit & 1:
                moves.append(f"M{left + WIDTH * index + x} {y}h.1")
    return f'<path class="dots" d="{"".join(moves)}"/>'


def _symbols(symbol: str, left: int, width: int) -> str:
    """A run of one symbol."""
    if symbol in BLOCKS:
        top, bottom = (eighths * HEIGHT // 8 for eighths in BLOCKS[symbol])
        return f'<rect x="{left}" y="{top}" width="{width}" height="{bottom - top}"/>'
    weight = ' class="heavy"' if "HEAVY" in unicodedata.name(symbol) else ""
    if symbol in ACROSS:
        return f'<path{weight} d="M{left} {HEIGHT // 2}h{width}"/>'
    cells = range(left, left + width, WIDTH)
    if symbol in STROKES:
        return "".join(f'<path{weight} d="M{x} 0{STROKES[symbol]}"/>' for x in cells)
    return "".join(f'<text x="{x}" y="{BASELINE}">{symbol}</text>' for x in cells)
