"""Rewrites the pictures and the key table: `python docs/make_assets.py`."""

import asyncio
import re
from pathlib import Path

from cutline.options import Options
from cutline.study import Request
from cutline_tui.app import CutlineApp
from cutline_tui.keys import ACTIONS

DOCS = Path(__file__).parent


def key_table() -> str:
    rows = ["| Keys | Action |", "| --- | --- |"]
    for group, actions in ACTIONS.items():
        rows.append(f"| **{group}** | |")
        rows += [f"| {' '.join(f'`{key}`' for key in each.shown.split())} | {each.description} |" for each in actions]
    return "\n".join(rows) + "\n"


async def picture(name: str, options: Options, keys: str) -> None:
    app = CutlineApp(Request.of([], options))
    async with app.run_test(size=(104, 30)) as pilot:
        await pilot.pause(1)
        await pilot.press(*keys)
        await pilot.pause(1)
        svg = app.export_screenshot(title="cutline", simplify=True)
    # Without its web fonts, the picture loads nothing from elsewhere.
    (DOCS / name).write_text(re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL), encoding="utf-8")


if __name__ == "__main__":
    asyncio.run(picture("overview.svg", Options(sample="cats-and-lions"), "j"))
    asyncio.run(picture("compare.svg", Options(sample="fraud", goal="max recall where fpr <= 1%"), "5z"))
    page = DOCS / "app.md"
    text = re.sub(r"\| Keys \| Action \|\n(\|.*\n)*", lambda _: key_table(), page.read_text(encoding="utf-8"))
    page.write_text(text, encoding="utf-8")
