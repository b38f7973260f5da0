import re

import pytest

from tests.tui.driving import CATS, opened


@pytest.mark.parametrize("size", [(80, 24), (120, 40), (240, 70)])
async def test_the_overview_has_everything_without_scrolling(size):
    async with opened(size=size) as app:
        assert app.counts == (158, 36, 37, 174)
        for expected in (
            r"Precision +0\.814",
            r"Recall +0\.810",
            r"F1 +0\.812",
            r"Accuracy +0\.820",
            r"AUC 0\.904",
            r"AP 0\.902",
        ):
            assert re.search(expected, app.text)
        assert app.text.count("●") == 2
        assert not app.app.query_one("#body").max_scroll_y


async def test_a_metric_lights_its_cells_and_shows_its_working():
    async with opened(**CATS) as app:
        await app.press("down")
        assert "Recall = TP / (TP + FN) = 158 / 195" in app.text
        assert re.findall(r"([■□]) ([TF][PN])", app.text) == [("■", "TP"), ("□", "FN")]
        await app.press("?")
        await app.press("end")
        assert "trapezoid area (0.901 here)" in " ".join(app.text.replace("│", "").split())
