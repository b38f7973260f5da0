from tests.tui.driving import CATS, opened


async def test_keys_typed_ahead_of_a_dialog_arrive_in_order():
    async with opened(**CATS) as app:
        await app.press("t", *"0.39", "backspace", "5", "enter", "2")
        assert (app.view.threshold, app.view.tab) == (0.35, 1)
