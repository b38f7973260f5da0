import re

import pytest

from tests.data import saved
from tests.terminal import CUTLINE, LEFT, READY, RIGHT, Terminal
from tests.tui.driving import P, Y, opened


def scores(sign=1):
    return saved("p.csv", {"label": Y, "score": sign * P})


def cuts(app):
    return app.view.rule.review, app.view.threshold


async def test_the_band_shows_only_between_being_added_and_removed():
    async with opened(sample="fraud") as app:
        before = app.text
        assert not re.search("[◆╎]|eview", before)
        await app.press("v", "enter")
        assert "490 rows (9.8%), 48 " in app.text
        assert "recall 0.535 → 0.907" in app.text
        assert "Goal for review: min fpr where recall ≥ 90%" in app.text
        assert app.counts == (69, 25, 60, 4846)
        assert app.text.count("◆") == 3
        await app.answer("v", "none")
        assert app.text == before


async def test_both_goals_show_and_the_curves_keep_their_rows():
    async with opened(sample="fraud") as app:
        await app.press("v", "enter")
        await app.answer("b", "fpr <= 1%")
        assert not app.view.moves_review
        assert "fpr ≤ 1% · review: min fpr where recall ≥ 90%" in app.text
        assert re.search(r"ROC.*\n((?:.*│\n)+)", app.text)[1].count("\n") >= 8


async def test_mistakes_and_unmet_goals_are_explained():
    async with opened(scores()) as app:
        await app.press("V")
        assert not app.view.prefers_review
        await app.answer("v", "0.9")
        assert "already flags the rows at 0.9" in app.text
        await app.press("escape")
        await app.answer("v", "flagged <= 5")
        assert "Review: " in app.text
        assert "no rows lie between" in app.text
        await app.answer("v", "10% recall")
        assert "the threshold alone meets the goal" in app.text


@pytest.mark.parametrize("sign", [1, -1])
async def test_keys_move_one_cut_and_never_cross_the_other(sign):
    low, high = 0.20123 * sign, 0.5 * sign
    looser, stricter = ("left", "right")[::sign]
    async with opened(scores(sign), lower_is_positive=sign < 0, threshold=(str(high),)) as app:
        await app.answer("v", str(low))
        await app.press(looser)
        assert sign * app.view.rule.review < sign * low
        assert "←→ review cut" in app.text
        await app.press(stricter)
        assert cuts(app) == (low, high)
        await app.press("end", stricter)
        assert cuts(app) == (high, high)
        await app.answer("t", str(low))
        await app.press("V", stricter)
        assert app.view.rule.review == low
        assert sign * app.view.threshold > sign * high
        assert "←→ threshold" in app.text
        await app.answer("t", str(low / 2))
        assert cuts(app) == (low / 2, low / 2)


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("low", "high"), [(0.2, 0.5), (0.001, 0.002), (0.98, 0.99), (0.5, 0.5), (-1, 2)])
async def test_the_pictures_captions_count_each_region(sign, low, high):
    options = {"threshold": (str(sign * high),), "review": (str(sign * low),), "lower_is_positive": sign < 0}
    async with opened(scores(sign), size=(80, 36), **options) as app:
        captions = [line for line in app.text.splitlines() if " allow " in line]
        for line, label in zip(captions, (1, 0), strict=True):
            own = P[label == Y]
            expected = [(own < low).sum(), ((low <= own) & (own < high)).sum(), (high <= own).sum()]
            assert list(map(int, re.findall(r"\d+", line))) == expected[::sign]


async def test_a_press_on_the_histogram_takes_the_nearer_cut():
    async with opened(scores(), review=("0.2",)) as app:
        await app.pilot.click("#strip", offset=(app.text.splitlines()[3].index("╎"), 1))
        await app.settle()
        assert app.view.moves_review
        assert cuts(app) == (0.2, 0.5)
        await app.pilot.click("#strip", offset=(70, 1))
        assert app.view.rule.review == 0.2
        assert app.view.threshold > 0.8
        await app.pilot.click("#strip", offset=(14, 1))
        assert app.view.rule.review < 0.1


async def test_trade_offs_marks_both_cuts():
    async with opened(scores(), review=("0.2",)) as app:
        await app.press("2")
        assert app.text.count("●") > 1
        assert app.text.count("◆") > 2


def test_a_key_on_either_cut_stays_within_the_byte_budget():
    with Terminal([*CUTLINE, "--sample", "fraud", "--review", "0.1", "--threshold", "0.5"], (120, 40)) as terminal:
        terminal.wait_for(READY)
        terminal.read(2, 0.5)
        sizes = []
        for key in (RIGHT, LEFT, LEFT, "V", LEFT, RIGHT, RIGHT, "L", "H"):
            terminal.send(key)
            sizes.append(len(terminal.read(5, 0.1)[0]))
        assert 0 < min(sizes) <= max(sizes) <= 3000
