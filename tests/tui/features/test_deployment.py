from tests.data import naive_counts, saved
from tests.tui.driving import P, Y, opened


async def test_costs_and_a_holdout_can_be_set():
    saved("later.csv", {"label": Y[:80], "score": P[:80]})
    async with opened(saved("p.csv", {"label": Y, "score": P})) as app:
        await app.press("$", "1", "tab", "5", "tab", "tab", *"later.csv", "enter")
        await app.answer("b", "min cost")
        await app.press("r")
        assert "Goal: min cost" in app.text
        assert app.view.point.cost == app.view.point.fp + 5 * app.view.point.fn
        assert f"holdout TP {naive_counts(Y[:80], P[:80], app.view.threshold)[0]:.0f} " in app.text
