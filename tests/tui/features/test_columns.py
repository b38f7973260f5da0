import numpy as np
import pytest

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
