import re

import numpy as np
import pytest

from cutline_tui.drawing.text_report import farewell
from tests.data import naive_counts, saved
from tests.tui.driving import P, Y, opened


async def test_doubt_opens_the_picker():
    async with opened(saved("p.csv", {"label": np.where(Y, "oak", "elm"), "score": P})) as app:
        assert 'Which class does "score" predict' in app.text
        await app.press(*"oak", "enter")
        assert app.counts == naive_counts(Y, P, 0.5)
        await app.press("c", "enter", "enter", *"elm", "enter")
        assert app.view.model.positive == "elm"


@pytest.mark.parametrize("keys", [["down", "down", "enter", "enter", "5"], ["enter", "enter", "5", "f", "enter"]])
async def test_two_markers_can_be_compared_without_flags(keys):
    async with opened(saved("p.csv", {"ill": Y, "ca19": P * 90, "crp": P[::-1] * 7})) as app:
        for key in keys:
            await app.press(key)
        assert app.view.study.names == ["ca19", "crp"]
        assert "DeLong, paired" in app.text


async def test_a_question_that_the_picker_cannot_answer_is_a_message():
    weights = {"sample_weight": P + 1, "row_weight": P + 2}
    async with opened(sample="cats-and-lions") as app:
        await app.answer("o", saved("p.csv", {"label": Y, "score": P} | weights))
        assert app.app.screen is app.app.main
        assert "--weight" in app.text


async def test_a_question_is_not_asked_again_after_an_answer_that_did_not_help():
    async with opened(saved("p.csv", {"label": Y, "amount": P * 90, "score": P}), label="amount") as app:
        await app.press(*"amount", "enter", "enter")
        assert "not classes" in str(app.app.failure)


async def test_the_picker_names_a_way_out_that_it_does_not_have():
    async with opened(saved("p.csv", {"id": range(300), "score": P})) as app:
        assert "--labels-file" in app.text


async def test_models_that_share_a_column_are_named_beside_it():
    stacked = {"model": ["forest"] * 300 + ["linear"] * 300, "label": [*Y, *Y], "score": [*P, *P[::-1]]}
    async with opened(saved("p.csv", stacked)) as app:
        await app.press("m")
        assert "B: linear's score ≥ 0.5" in app.text
        assert "score >= 0.5 means class 1 (linear in p.csv)" in farewell(app.view.decision)
        await app.press("n")
        assert re.search("Rows +600 read: 300 used, 300 of other models", app.text)
