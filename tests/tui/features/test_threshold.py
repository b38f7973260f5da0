import re

import pytest

from tests.data import naive_counts, saved
from tests.tui.driving import CATS, P, Y, opened


@pytest.mark.parametrize("lower", [False, True])
async def test_every_way_of_moving_shows_exact_counts(lower):
    async with opened(saved("p.csv", {"label": Y, "score": P}), lower_is_positive=lower) as app:
        sign = -1 if lower else 1
        for key, way in [("right", 1), ("L", 1), (",", -1), ("h", -1), ("pagedown", -1), (".", 1)]:
            before = app.view.threshold
            await app.press(key)
            shown = float(re.search(r"score [≥≤] (\S+)", app.text)[1])
            assert way * (shown - before) > 0
            assert app.counts == naive_counts(Y, sign * P, sign * shown)
        await app.press("home")
        assert app.view.point.flagged == 300
        await app.press("end", "down", "up")
        assert "undefined, because nothing is flagged" in app.text.lower()


async def test_a_typed_threshold_is_kept_and_is_a_stop():
    async with opened(**CATS) as app:
        await app.answer("t", "0.61234")
        await app.press("left", "left", "right", "right")
        assert app.view.threshold == 0.61234
        await app.answer("t", "high")
        assert "is not a number" in app.text
        await app.press("escape", "escape")
        assert app.app.is_running
        assert app.view.threshold == 0.61234


async def test_the_mouse_moves_the_threshold():
    async with opened(**CATS) as app:
        await app.pilot.click("#strip", offset=(60, 1))
        assert app.view.threshold == pytest.approx(0.75, abs=0.02)
        await app.pilot.click(app.app.main.query("Pair > Panel")[2], offset=(21, 1))
        assert app.view.point.fpr == pytest.approx(0.5, abs=0.05)
