from tests.tui.driving import CATS, opened


async def test_the_arrows_turn_to_plots_that_do_not_fit():
    async with opened(**CATS) as app:
        await app.press("2")
        assert "more plots" in app.text
        assert "Net benefit" not in app.text
        await app.press("up")
        assert "Net benefit" in app.text


async def test_with_rare_positives_gain_starts_by_decades_and_z_switches():
    async with opened(sample="fraud") as app:
        await app.press("2")
        assert "Flag rate, log" in app.text
        await app.press("z")
        assert "Flag rate" in app.text
        assert "Flag rate, log" not in app.text
