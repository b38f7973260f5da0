from tests.tui.driving import CATS, opened


async def test_the_arrows_turn_to_plots_that_do_not_fit():
    async with opened(**CATS) as app:
        await app.press("2")
        assert "more plots" in app.text
        assert "Net benefit" not in app.text
        await app.press("up")
        assert "Net benefit" in app.text
