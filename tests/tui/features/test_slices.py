import re

from tests.tui.driving import opened


async def test_a_slice_narrows_the_app_and_widens_again():
    async with opened(sample="fraud", threshold=("0.3",)) as app:
        await app.press("4")
        await app.answer("f", "reg")
        assert re.search(r"west.*▲", app.text)
        await app.press("J", "enter")
        assert (app.view.model.rows, app.view.threshold) == (490, 0.3)
        await app.press("backspace")
        assert app.view.model.rows == 5000
