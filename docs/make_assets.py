"""Rewrites the pictures and the key table: `python docs/make_assets.py`."""

import asyncio
import html
import re
from pathlib import Path

from cutline.base.options import Options
from cutline.study.request import Request
from cutline_tui.app import CutlineApp
from cutline_tui.keys import ACTIONS

DOCS = Path(__file__).parent
CELL = 12.2  # The width that Rich gives a character.


def key_table() -> str:
    rows = ["| Keys | Action |", "| --- | --- |"]
    for group, actions in ACTIONS.items():
        rows.append(f"| **{group}** | |")
        rows += [f"| {' '.join(f'`{key}`' for key in each.shown.split())} | {each.description} |" for each in actions]
    return "\n".join(rows) + "\n"


def pinned(run: re.Match[str]) -> str:
    """Each word and symbol at its own cell, so that the picture holds in any font."""
    style, x, y, text = run.groups()
    return "".join(
        f'<text class="{style}" x="{float(x) + CELL * piece.start():.1f}" y="{y}">{html.escape(piece[0])}</text>'
        for piece in re.finditer(r"[!-~]+|─{1,4}|━{1,4}|\S", html.unescape(text))
    )


async def picture(name: str, options: Options, keys: str) -> None:
    app = CutlineApp(Request.of([], options))
    async with app.run_test(size=(110, 36)) as pilot:
        await pilot.pause(1)
        await pilot.press(*keys)
        await pilot.pause(1)
        svg = app.export_screenshot(title="cutline", simplify=True)
    # Without its web fonts, the picture loads nothing from elsewhere.
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    svg = re.sub(r'<text class="([^"]*)" x="([\d.]+)" y="([\d.]+)" textLength[^>]*>([^<]*)</text>', pinned, svg)
    (DOCS / name).write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(picture("overview.svg", Options(sample="cats-and-lions"), "j"))
    asyncio.run(picture("compare.svg", Options(sample="fraud", goal="max recall where fpr <= 1%"), "5z"))
    page = DOCS / "app.md"
    text = re.sub(r"\| Keys \| Action \|\n(\|.*\n)*", lambda _: key_table(), page.read_text(encoding="utf-8"))
    page.write_text(text, encoding="utf-8")
