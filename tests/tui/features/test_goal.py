import json
from pathlib import Path

from tests.data import cells
from tests.tui.driving import CATS, opened


async def test_goal_pin_and_export():
    async with opened(**CATS) as app:
        await app.press("p", "b", *"max f", "1", "enter")
        assert cells(app.view.point) == (174, 55, 21, 155)
        assert "16 newly caught, 0 newly missed" in app.text
        assert "19 new alarms, 0 cleared" in app.text
        low, high = app.view.model.on_new_data("max f1").threshold_interval
        assert f"similar data would give {low} to {high}" in app.text
        await app.press("e", "enter")
        record = json.loads(Path("decision.json").read_text())
        assert (record["goal"], record["models"][0]["counts"]["tp"]) == ("max f1", 174)
        await app.press("right", "e", "enter")
        assert "already exists" in app.text
        await app.press("escape")
        assert json.loads(Path("decision.json").read_text()) == record
        await app.answer("e", "screen.svg")
        assert "Confusion" in Path("screen.svg").read_text()
        await app.press("y")
        assert float(app.app.clipboard) == app.view.threshold


async def test_an_unmet_goal_says_so():
    async with opened(**CATS) as app:
        await app.answer("b", "max f1 where recall >= 0.99 and precision >= 0.99")
        assert "No threshold meets" in app.text


async def test_a_bare_condition_finds_what_its_preset_does():
    async with opened(**CATS) as app:
        await app.press("b")
        assert "Catch 90% of positives" in app.text
        await app.press("down", "enter")
        chosen = app.view.threshold
        await app.press("home")
        await app.answer("b", "90% recall")
        assert app.view.threshold == chosen
        assert "Goal: min fpr where recall ≥ 90%" in app.text
