from tests.data import saved
from tests.tui.driving import P, Y, opened


async def test_open_filter_and_reload_keep_what_they_should():
    async with opened(saved("first.csv", {"label": Y, "score": P}), threshold=("0.4",)) as app:
        await app.answer("/", "score > 0.2")
        assert (app.view.model.rows, app.view.threshold) == ((P > 0.2).sum(), 0.4)
        shown = app.counts
        saved("first.csv", "label,score\n1,0.3\n0,oops\n1,0.9\n")
        await app.press("r")
        assert "oops" in app.text
        await app.answer("o", "absent.csv")
        assert app.counts == shown
        saved("second.csv", {"label": Y[:50], "score": P[:50]})
        await app.press("o", *"sec", "tab", "enter")
        assert app.view.model.rows == 50
