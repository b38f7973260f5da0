import re
from pathlib import Path

import pytest

from tests.data import saved
from tests.tui.driving import CATS, opened


async def test_the_picture_is_taken_only_when_wanted_and_shows_no_dialog(monkeypatch):
    async with opened(**CATS) as app:
        screen = app.app.export_screenshot(title="cutline", simplify=True)
        with monkeypatch.context() as patch:
            patch.setattr(app.app, "export_screenshot", pytest.fail)
            await app.press("e", "enter")
        await app.press("escape")
        saved("screen.svg", "old")
        await app.answer("e", "screen.svg")
        await app.press("down", "enter")
    drawn = [re.sub(r"terminal-\d+", "", svg) for svg in (screen, Path("screen.svg").read_text(encoding="utf-8"))]
    assert drawn[0] == drawn[1]


async def test_any_other_svg_is_the_figure_and_an_unknown_picture_is_refused():
    async with opened(**CATS) as app:
        await app.answer("e", "screening.svg")
        await app.answer("e", "figure.jpg")
        assert "draws no .jpg" in app.text
    assert "Share of class" in Path("screening.svg").read_text(encoding="utf-8")
    assert not Path("figure.jpg").exists()
