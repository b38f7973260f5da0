from tests.tui.driving import CATS, opened


async def test_generating_rare_positives():
    async with opened(**CATS) as app:
        await app.press("g", "down", "enter")
        assert (app.view.model.rows, app.view.model.positives) == (20_000, 200)
