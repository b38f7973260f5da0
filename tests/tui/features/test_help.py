import threading
from pathlib import Path

import pytest

from cutline.evaluation import Evaluation
from cutline_tui.features.registry import TABS
from cutline_tui.terminal.look import Look
from tests.tui.driving import CATS, opened


async def test_only_the_guide_computes_and_not_on_the_interfaces_thread(monkeypatch):
    threads = []
    monkeypatch.setattr(Evaluation, "pr_auc_trapezoid", property(lambda _: threads.append(threading.current_thread())))
    async with opened(**CATS) as app:
        await app.press("?", "a")
        assert "Down one stop" in app.text
        assert not threads
        await app.press("g")
        assert "Precision against recall" in app.text
        await app.press("h")
        assert "is lion, but is flagged as cat" in app.text
        await app.press("escape")
        assert app.app.screen is app.app.main
    assert threads
    assert threading.current_thread() not in threads


@pytest.mark.parametrize("options", [{}, {"sample": "breast-cancer"}, {"sample": "fraud"}])
async def test_each_tabs_help_fits_a_small_screen_with_its_five_keys(options):
    async with opened(**options) as app:
        for number, tab in enumerate(TABS, 1):
            await app.press(str(number), "?")
            assert f"Help: {tab.name}" in app.text
            assert len(tab.help.keys) == 5
            assert all(description in app.text for _, description in tab.help.keys)
            assert app.app.screen.frame.max_scroll_y == 0
            await app.press("escape")


async def test_class_names_stay_text():
    Path("p.csv").write_text("label,score\n[b]{x},0.9\n0,0.1\n[b]{x},0.4\n0,0.6\n")
    async with opened("p.csv", positive="[b]{x}") as app:
        await app.press("?")
        assert "is class 0, but is flagged as [b]{x}" in app.text


async def test_arrows_are_spelled_out_in_ascii():
    async with opened(**CATS) as app:
        app.app.main.look = Look(ascii_only=True)
        await app.press("?")
        assert "Left Right" in app.text
