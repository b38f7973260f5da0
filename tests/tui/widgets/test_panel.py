import threading
from dataclasses import replace

import numpy as np
import pytest
from rich.cells import cell_len

from cutline_tui.features.registry import TABS
from cutline_tui.state.results import Outcomes
from cutline_tui.widgets.panel import Panel
from tests.data import saved
from tests.tui.driving import P, Y, opened


async def test_japanese_names_line_up():
    async with opened(saved("p.csv", {"正解": np.where(Y, "猫", "ライオン"), "猫の確率": P})) as app:
        await app.press("right")
        assert {cell_len(line) for line in app.text.split("\n") if line.startswith(("│", "╭"))} == {80}
        assert len({cell_len(line[: line.index("┃")]) for line in app.text.split("\n") if "┃" in line}) == 1


@pytest.mark.parametrize("tab", range(len(TABS)))
async def test_drawing_starts_no_job_and_depends_only_on_the_view(tab, monkeypatch):
    async with opened(sample="fraud", by="region", cost_fp="5", cost_fn="amount", size=(120, 40)) as app:
        await app.press("p", "right", str(tab + 1))
        panels = [panel for panel in app.app.main.query(Panel) if panel.draw and panel.region.area]
        served = app.view
        before = [panel.draw(served, panel.space) for panel in panels]
        with monkeypatch.context() as patch:
            patch.setattr(threading.Thread, "start", lambda _: pytest.fail("drawing started a thread"))
            for panel in panels:
                panel.draw(replace(served.moved_by_stops(9).with_model(1), results=Outcomes()), panel.space)
            assert [panel.draw(served, panel.space) for panel in panels] == before
        assert app.view is served
        assert not app.app.session.busy
