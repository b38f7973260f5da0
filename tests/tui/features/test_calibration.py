import re

import numpy as np
import pytest

from cutline.statistics import calibration
from tests.data import saved
from tests.tui.driving import P, Y, opened


def marker_column(text):
    (line,) = [line for line in text.splitlines() if "●" in line]
    return line.index("●")


async def test_the_marker_and_the_step_follow_the_threshold_without_another_fit(monkeypatch):
    async with opened(sample="fraud") as app:
        await app.press("6")
        before = app.text
        monkeypatch.setattr(calibration, "fit_isotonic", None)
        await app.answer("t", "0.1")
        assert marker_column(app.text) < marker_column(before)
        assert re.search(r"▸0\.456 +38 +52\.6%", before)
        assert re.search(r"▸0\.0995 +93 +6\.45%", app.text)


async def test_the_split_has_enough_digits_where_positives_are_rare():
    async with opened(sample="fraud", size=(120, 40)) as app:
        await app.press("6")
        summary = app.view.model.summary
        assert f"Brier score {summary['brier']:.5f}" in app.text
        for sign, name in [(" ", "uncertainty"), ("−", "discrimination"), (r"\+", "miscalibration")]:
            assert re.search(rf"{sign} {summary[name]:.5f} [a-z ]+ \({name}\)", app.text)


async def test_logits_have_a_curve_and_no_brier_score():
    async with opened(saved("logits.csv", {"label": Y, "logit": np.log(P / (1 - P))})) as app:
        await app.press("6")
        assert re.search(r'Near a score of 0, [\d.]+% are labelled "1" \(95% CI', app.text)
        assert "None, because the scores are not" in app.text
        assert "●" in app.text
        assert "perfect" not in app.text


@pytest.mark.parametrize(
    ("label", "score"),
    [([0, 0], [0.2, 0.7]), ([1, 1], [2, 7]), ([0, 1], [3, 3]), ([0, 1], [-np.inf, np.inf]), ([0, 1], [-1e308, 1e308])],
)
async def test_degenerate_scores_are_drawn(label, score):
    async with opened(saved("few.csv", {"label": label, "score": score})) as app:
        await app.press("6", "right", "right", "left")
        assert "Isotonic steps" in app.text
        assert "●" in app.text
