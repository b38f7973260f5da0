import re

import numpy as np
import pytest

from cutline.base.text import rate, rate_span, without_leading_zeros
from tests.data import saved
from tests.tui.driving import CATS, P, Y, opened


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
        await app.press("?", "g")
        await app.press("end")
        assert "trapezoid area (0.901 here)" in " ".join(app.text.replace("│", "").split())


def beside(name, value, interval):
    ends = without_leading_zeros(rate_span(interval, value))
    low, high = map(re.escape, ends.split("–"))
    return rf"{name}\s.*{re.escape(without_leading_zeros(rate(value)))}[ ━╸]+0?{low}–0?{high}"


async def test_an_interval_is_that_of_the_figure_beside_it():
    now = saved("now.csv", {"label": Y, "score": P, "patient": np.arange(300) // 3})
    later = saved("later.csv", {"label": Y[:90], "score": P[:90]})
    async with opened(now, size=(120, 40)) as app:
        model = app.view.model
        assert re.search(beside("Recall", model.at(0.5).recall, model.intervals(model.at(0.5))["recall"]), app.text)
        await app.answer("b", "max youden")
        expected = model.on_new_data("max youden")
        assert re.search(beside("Recall", expected.metrics["recall"], expected.intervals["recall"]), app.text)
    async with opened(now, size=(120, 40), holdout=later, goal="max youden") as app:
        holdout, point = app.view.holdout, app.view.held_out
        assert re.search(beside("Recall", point.recall, holdout.intervals(point)["recall"]), app.text)
        assert f"holdout {holdout.roc_auc:.3f} ({rate_span(holdout.roc_auc_interval, holdout.roc_auc)})" in app.text


@pytest.mark.parametrize("goal", [None, "max f1", "max f1 where recall >= 0.99 and precision >= 0.99"])
@pytest.mark.parametrize("where", [None, "amount > 3"])
async def test_notes_take_no_rows_from_the_curves(goal, where):
    async with opened(sample="fraud", goal=goal, where=where) as app:
        lines = app.text.splitlines()
        top = next(row for row, line in enumerate(lines) if "ROC" in line)
        assert len(lines) - top - 3 >= 8


async def test_a_goals_metrics_come_into_view_and_stay():
    async with opened(**CATS) as app:
        await app.answer("b", "max f3 where fpr <= 10% and fp < 99")
        assert re.search(r"▸ F3 .*\n.* FPR ", app.text)
        await app.press("right")
        assert re.search(r"▸ F3 .*\n.* FPR ", app.text)


async def test_a_small_rate_keeps_its_interval_on_a_small_screen():
    async with opened(sample="fraud", goal="max recall where fpr <= 0.1%") as app:
        assert re.search(r"FPR +0\.00062 +\.000\d\d +\.000\d+–\.00\d", app.text)
        assert re.search(r"AP 0\.671 ─+ 0\.586–0\.746", app.text)


async def test_the_metrics_columns_hold_still_as_values_gain_digits():
    async with opened(sample="fraud", size=(120, 48)) as app:
        places = set()
        for threshold in ("0.001", "0.5", "0.9"):
            await app.answer("t", threshold)
            line = next(line for line in app.text.splitlines() if "│  Recall " in line)
            places.add((line.index("━"), line.index("–")))
        assert len(places) == 1


async def test_an_amount_that_is_not_rows_says_so():
    async with opened(**CATS, prevalence="1%", goal="max recall where flagged <= 50") as app:
        await app.press("right", "down")
        assert "rescaled, not a number of rows" in app.text.lower()
