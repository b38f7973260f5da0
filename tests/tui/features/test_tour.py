import re
import subprocess
import sys

import pytest
from textual.geometry import Size

from cutline_tui.terminal.look import Look
from cutline_tui.widgets.narration import narrator_of
from cutline_tui.widgets.notice import draw_notice
from cutline_tui.widgets.panel import Space
from tests.tui.driving import CATS, opened

TO_RARITY = ("?", "t", *["enter"] * 4)


def test_a_launch_does_not_import_it():
    code = "import sys, cutline_tui.app; sys.exit('cutline_tui.features.tour' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


async def test_it_never_takes_the_place_of_a_file():
    async with opened(**CATS) as app:
        await app.press("?")
        assert "tour" not in app.text
        await app.press("t", "escape")
        assert narrator_of(app.view) is None


async def test_the_words_follow_the_keys_from_start_to_finish():
    async with opened() as app:
        assert "Tour" not in app.text
        await app.press("?", "t", "left")
        assert f"Cats: {app.view.point.tp} caught (TP), {app.view.point.fn} missed" in app.text
        await app.press("enter")
        start = app.view.point
        await app.press("pagedown")
        cats, lions = app.view.point.tp - start.tp, app.view.point.fp - start.fp
        assert f"{cats} more cats caught for {lions} more lions flagged, {lions / cats:.1f} for" in app.text
        await app.press("enter", "enter", "backspace")
        assert "Tour 3/6" in app.text
        await app.press("enter", "enter", "enter", "b", "down", "enter")
        assert "best threshold for your goal" in app.text
        await app.press("enter")
        assert "Tour" not in app.text
        assert 0.9 <= app.view.point.recall < 0.92
        assert not app.view.pinned


@pytest.mark.parametrize("way_back", ["space", "enter", "backspace", "escape"])
async def test_rare_positives_sink_pr_and_leave_roc(way_back):
    async with opened() as app:
        await app.press(*TO_RARITY)
        common = app.view.model
        await app.press("space")
        rare = app.view.model
        assert rare.roc_auc == pytest.approx(common.roc_auc)
        assert rare.average_precision < common.average_precision / 2
        assert f"AP {common.average_precision:.3f} to {rare.average_precision:.3f}" in app.text
        await app.press(way_back)
        assert app.view.model.average_precision == common.average_precision
        assert ("Tour" in app.text) == (way_back != "escape")


async def test_escape_leaves_no_pin_and_gives_the_keys_back():
    async with opened() as app:
        await app.press("?", "t", "enter", "escape")
        assert not app.view.pinned
        await app.press("enter")
        assert "Tour" not in app.text


async def test_a_small_screen_keeps_its_curves_at_every_step_and_threshold():
    space = Space(80, 0, Size(80, 24), Look())
    async with opened() as app:
        await app.press("?")
        for key in ("t", "enter", "enter", "enter", "enter", "space", "enter"):
            await app.press(key)
            assert re.search(r"Tour \d/6 .*Enter.*Esc leave", app.text)
            assert "…" not in app.text.splitlines()[-1]
            assert not app.app.main.body.max_scroll_y
            for cut in app.view.model.stops:
                assert len(draw_notice(app.view.at_cut(cut), space)) == 2
