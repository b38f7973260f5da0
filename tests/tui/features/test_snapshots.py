"""The main screens, as text. After a change that is meant, run with UPDATE_SNAPSHOTS=1 and read the diff."""

import os
from pathlib import Path

import pytest

from tests.tui.driving import opened

FRAUD = {"sample": "fraud", "by": "region", "cost_fp": "5", "cost_fn": "amount", "threshold": ("0.2",)}
SCREENS = {
    "overview": ({"sample": "cats-and-lions"}, ""),
    "trade-offs": (FRAUD, "2"),
    "rows": ({"sample": "guardrail"}, "3"),
    "slices": (FRAUD, "4"),
    "compare": (FRAUD, "5"),
    "calibration": ({"sample": "breast-cancer"}, "6"),
    "goal": (FRAUD, "b"),
    "columns": (FRAUD, "c"),
}


@pytest.mark.parametrize("name", SCREENS)
async def test_screen(name):
    options, keys = SCREENS[name]
    async with opened(**options) as app:
        await app.press(*keys)
        shown = app.text + "\n"
    path = Path(__file__).with_name("snapshots") / f"{name}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text(shown, encoding="utf-8")
    assert shown == path.read_text(encoding="utf-8")
