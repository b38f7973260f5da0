import threading
from contextlib import asynccontextmanager

import numpy as np
import pytest

from cutline_tui.state import loading
from tests.data import saved
from tests.tui.driving import P, Y, opened


@pytest.fixture
def reloading(monkeypatch):
    """Types keys during a reload, which ends when the block does."""

    @asynccontextmanager
    async def held_up(app, *keys):
        may_go_on = threading.Event()
        open_study = loading.open_study

        def wait_and_open(*arguments):
            may_go_on.wait(20)
            return open_study(*arguments)

        monkeypatch.setattr(loading, "open_study", wait_and_open)
        app.send("r", *keys)
        await app.pilot.pause(0.01)
        yield
        may_go_on.set()
        await app.settle()

    return held_up


async def test_keys_wait_for_a_reload_and_keep_their_order(reloading):
    async with opened(saved("p.csv", {"label": Y, "score": P, "qty": range(300)})) as app:
        async with reloading(app, *"t0.25", "enter", *"/qty < 100", "enter", "2"):
            assert (app.view.threshold, app.view.tab) == (0.5, 0)
        assert (app.view.threshold, app.view.model.rows, app.view.tab) == (0.25, 100, 1)


async def test_escape_drops_them_and_q_does_not_wait(reloading):
    async with opened(saved("p.csv", {"label": Y, "score": P})) as app:
        async with reloading(app, *"2t", "escape"):
            assert not app.app.session.waiting
        assert (app.view.tab, app.app.screen) == (0, app.app.main)
        async with reloading(app, *"t1", "enter", "q"):
            assert app.app.return_code == 0


async def test_a_failed_load_drops_them(reloading):
    async with opened(saved("p.csv", {"label": Y, "score": P})) as app:
        async with reloading(app, "2"):
            saved("p.csv", "")
        assert app.view.tab == 0


async def test_they_never_answer_a_question(reloading):
    async with opened(saved("p.csv", {"label": Y, "score": P})) as app:
        async with reloading(app, "enter"):
            saved("p.csv", {"truth": np.where(Y, "oak", "elm"), "score": P})
        assert "Which class does" in app.text
        await app.press("escape")
        await app.press(*"op.csv", "enter", "enter")
        assert "Which class does" in app.text
        await app.press("enter")
        assert app.view.model.label == "truth"
