import re

import numpy as np
import polars as pl

from tests.data import saved
from tests.tui.driving import P, Y, opened

OTHER = (0.6 * P + 0.4 * P[::-1]).round(3)


def two_models():
    scores = {"label": Y, "old": P, "new": OTHER}
    scores["old"] = [None, *P[1:].tolist()]  # So that the two models' rows do not line up.
    return saved("p.csv", {"id": range(300), **scores})


async def test_another_model_is_cut_at_the_pins_false_positive_rate():
    async with opened(two_models(), score=("old", "new")) as app:
        await app.press("p", "m", "b", "enter")
        assert app.view.goal == "max recall where fpr <= baseline"
        assert "pin: old ≥ 0.5" in app.text
        moved = (app.view.threshold <= OTHER) != (P >= 0.5)
        moved[0] = False
        missed = np.flatnonzero(moved & (Y == 1) & (P >= 0.5))
        assert re.search(rf"\b{len(missed)} newly missed|missed {len(missed)}\b", app.text)

        top, first = re.search(r"(.*Metrics.*)\n(.*)", app.text).groups()
        change, interval = re.search(r"([+−]\.\d+) +([+−]\.\d+( to |…)[+−]\.\d+)", first).regs[1:3]
        assert (top.index("vs pin"), top.index("95% CI")) == (change[0], interval[0])

        await app.press("3")
        assert f"newly missed {len(missed)} " in app.text
        await app.press("e", "enter")
        assert sorted(pl.read_csv("rows.csv")["id"]) == missed.tolist() != []


async def test_numbered_classes_stay_apart_where_the_pin_narrows_the_matrix():
    async with opened(saved("p.csv", {"defaulted": Y, "score": P}), size=(80, 24)) as app:
        await app.press("p")
        assert re.search(r"1 +\S? ?TP.*\n.*0 +\S? ?FP", app.text)
        assert re.search(r"→ ?class 1 +→ ?class 0", app.text)


async def test_rows_lists_each_kind_along_one_score():
    async with opened(saved("p.csv", {"label": Y, "score": P})) as app:
        await app.press("p")
        await app.answer("t", "0.7")
        await app.press("3", "f")
        assert f"newly missed {((Y == 1) & (P >= 0.5) & (P < 0.7)).sum()} " in app.text
        await app.press(*"ffffff")
        assert f"false alarms cleared {((Y == 0) & (P >= 0.5) & (P < 0.7)).sum()}\n" in app.text
