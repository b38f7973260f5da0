"""Rewrites the pictures and the key table: `python docs/make_assets.py`."""

import asyncio
import html
import re
from pathlib import Path

from cutline.base.options import Options
from cutline.study.request import Request
from cutline_tui.app import CutlineApp
from cutline_tui.features.registry import KEY_GROUPS
from cutline_tui.terminal.look import Look

DOCS = Path(__file__).parent
SCREEN_SIZE = (110, 36)
CELL_WIDTH = 12.2  # The width that Rich gives a character.

KEY_TABLE = re.compile(r"\| Keys \| Action \|\n(\|.*\n)*")
WEB_FONT = re.compile(r"@font-face \{.*?\}", re.DOTALL)
TEXT_RUN = re.compile(r'<text class="([^"]*)" x="([\d.]+)" y="([\d.]+)" textLength[^>]*>([^<]*)</text>')
WORD_OR_SYMBOL = re.compile(r"[!-~]+|─{1,4}|━{1,4}|\S")


def key_table() -> str:
    """Every key, in Markdown."""
    rows = ["| Keys | Action |", "| --- | --- |"]
    for group, keys in KEY_GROUPS.items():
        rows.append(f"| **{group}** | |")
        for key in keys:
            caps = " ".join(f"`{cap}`" for cap in key.caps)
            rows.append(f"| {caps} | {key.description} |")
    return "\n".join(rows) + "\n"


def held_in_place(run: re.Match[str]) -> str:
    """Each word and symbol at its own cell, so that the picture holds in any font."""
    style, x, y, text = run.groups()
    elements = []
    for piece in WORD_OR_SYMBOL.finditer(html.unescape(text)):
        left = float(x) + CELL_WIDTH * piece.start()
        elements.append(f'<text class="{style}" x="{left:.1f}" y="{y}">{html.escape(piece.group())}</text>')
    return "".join(elements)


async def save_picture(name: str, options: Options, keys: str) -> None:
    """The real app, after some keys."""
    app = CutlineApp(Request.of([], options), Look())
    async with app.run_test(size=SCREEN_SIZE) as pilot:
        await pilot.pause(1)
        await pilot.press(*keys)
        await pilot.pause(1)
        svg = app.export_screenshot(title="cutline", simplify=True)
    svg = WEB_FONT.sub("", svg)  # So that the picture loads nothing from elsewhere.
    svg = TEXT_RUN.sub(held_in_place, svg)
    (DOCS / name).write_text(svg, encoding="utf-8")


def save_key_table(page: Path) -> None:
    """Replace the table of keys on a page."""
    text = page.read_text(encoding="utf-8")
    page.write_text(KEY_TABLE.sub(lambda _: key_table(), text), encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(save_picture("overview.svg", Options(sample="cats-and-lions"), "j"))
    asyncio.run(save_picture("compare.svg", Options(sample="fraud", goal="max recall where fpr <= 1%"), "5z"))
    save_key_table(DOCS / "app.md")
