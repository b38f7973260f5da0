from tests.data import saved
from tests.tui.driving import P, Y, opened

COLUMNS = {"label": Y, "score": P, "amount": range(300), "region": ["north", "south"] * 150}


def said(app):
    return " ".join(note.message for note in app.app._notifications)


async def test_adding_a_model_and_choosing_columns_keep_the_goal_and_the_pin():
    async with opened(saved("p.csv", {"label": Y, "score": P, "albumin": P[::-1]}), goal="max f1") as app:
        await app.press("p", "5", "f", "enter")
        assert app.view.has_several_models
        assert (app.view.goal, app.view.pinned.threshold) == ("max f1", app.view.threshold)
        await app.press("c", "enter", "enter", "enter")
        assert (app.view.goal, app.view.pinned.threshold) == ("max f1", app.view.threshold)


async def test_another_file_keeps_what_applies_and_says_so():
    saved("same.csv", COLUMNS)
    saved("no_amount.csv", {"label": Y, "score": P})
    saved("other.csv", {"label": Y, "risk": P})
    options = {"threshold": ("0.4",), "review": ("0.2",), "cost_fp": "1", "cost_fn": "amount", "prevalence": "2%"}
    async with opened(saved("p.csv", COLUMNS), **options) as app:
        await app.press("p")
        await app.answer("o", "same.csv")
        assert said(app) == "Kept the threshold 0.4, the review cut, the pin, the costs and the prevalence."
        assert (app.view.threshold, app.view.rule.review, app.view.options.cost_fn) == (0.4, 0.2, "amount")
        await app.answer("o", "no_amount.csv")
        assert said(app).endswith("the prevalence. Dropped the costs.")
        await app.answer("o", "other.csv")
        assert said(app).endswith("the pin (there is no score here) and the prevalence.")
        assert (app.view.threshold, app.view.baseline, app.view.options.prevalence) == (0.5, None, None)


async def test_a_saved_decision_opens_whole():
    async with opened(saved("p.csv", COLUMNS), threshold=("0.4",), review=("0.2",), baseline="score >= 0.6") as app:
        await app.answer("e", "decision.json")
        await app.press("pageup", "p")
        await app.answer("o", "decision.json")
        assert (app.view.threshold, app.view.rule.review, app.view.pinned.threshold) == (0.4, 0.2, 0.6)
    async with opened("decision.json") as app:
        assert (app.view.threshold, app.view.rule.review, app.view.pinned.threshold) == (0.4, 0.2, 0.6)


async def test_a_threshold_moved_inside_a_slice_stays_there():
    async with opened(saved("p.csv", COLUMNS), by="region", goal="max f1") as app:
        before = app.view.choice
        await app.press("4")
        await app.press("enter")
        await app.answer("t", "0.123")
        await app.press("backspace")
        assert (app.view.model.rows, app.view.choice) == (300, before)
        assert said(app) == f"Back to {before.rule}. In the slice it was 0.123."
