import re

import numpy as np
import pytest

from tests.data import saved
from tests.tui.driving import CATS, P, Y, opened

PICTURE = r"missed FN (\d+) . caught TP (\d+)((?:.*\n)+?).*left alone TN (\d+) . false alarm FP (\d+)"


@pytest.mark.parametrize(("height", "lines"), [(34, 9), (48, 13)])
async def test_the_cursor_cuts_the_picture_into_the_matrixs_cells(height, lines):
    async with opened(size=(120, height), **CATS) as app:
        for keys in ((), ("pagedown",) * 3, ("home",), ("end",)):
            await app.press(*keys)
            fn, tp, between, tn, fp = re.search(PICTURE, app.text).groups()
            point = app.view.point
            assert list(map(int, (tp, fp, fn, tn))) == [point.tp, point.fp, point.fn, point.tn]
            assert between.count("\n") + 1 == lines
        await app.press("2")
        assert "caught TP" not in app.text


async def test_each_class_has_its_bars_on_its_own_side_and_low_scores_can_be_the_flagged_ones():
    file = saved("p.csv", {"label": [1] * 50 + [0] * 50, "score": [0.1] * 50 + [0.9] * 50})
    async with opened(file, size=(100, 34), lower_is_positive=True) as app:
        assert re.search(r"caught TP 50 ┃ missed FN 0", app.text)
        assert re.search(r"class 1 +█+ +┃\n.*─.*\n class 0 +┃ +█+\n", app.text)


async def test_a_threshold_is_a_default_until_someone_moves_it():
    async with opened(sample="fraud") as app:
        assert "Default threshold" in app.text
        await app.press("right", "r")
        assert "Default" not in app.text
        await app.press("m")
        assert "Default threshold" in app.text


@pytest.mark.parametrize(
    ("options", "unit"), [({}, "rows"), ({"weight": "w"}, "by weight"), ({"prevalence": "1%"}, "rescaled")]
)
async def test_what_is_flagged_says_what_it_is_counted_in(options, unit):
    async with opened(saved("p.csv", {"label": Y, "score": P, "w": np.full(300, 2)}), **options) as app:
        assert re.search(rf"flags [\d.]+ {unit} \(", app.text)
