from tests.tui.driving import opened


async def test_each_model_has_its_own_threshold():
    async with opened(sample="fraud") as app:
        await app.press("5", "m", "pageup")
        assert app.view.decision.thresholds[0] == 0.5 < app.view.decision.thresholds[1]
        await app.answer("b", "max recall where fpr <= 1%")
        assert "DeLong, paired" in app.text
        assert all(
            0.008 < m.at(t).fpr <= 0.01
            for m, t in zip(app.view.study.models, app.view.decision.thresholds, strict=True)
        )
