import asyncio
import re
from contextlib import contextmanager

import pytest

import cutline
from tests.core.datasets.engine.servers import run_in_postgres, until
from tests.core.datasets.engine.test_counting import file, postgres  # noqa: F401
from tests.data import cells
from tests.terminal import CUTLINE, READY, Terminal
from tests.tui.driving import opened

pytestmark = pytest.mark.servers


async def test_the_app_on_an_engine(postgres, file):  # noqa: F811
    url, table = postgres
    async with opened(url, table=table, score=("fine",), by="w") as app:
        assert re.search(r"AUC 0\.\d+ .*±0\.0000", app.text)
        assert re.search(r":(\w+)@", url)[1] not in app.text
        await app.answer("t", "0.9993217")
        await app.press("p", "left", "right")
        assert cells(app.view.point) == cells(cutline.load(file, score="fine").at(0.9993217))
        await app.press("3")
        assert "Rows are unavailable" in app.text
        await app.press("4")
        await app.press("enter")
        assert cells(app.view.point) == cells(cutline.load(file, score="fine", where="w = 0").at(0.9993217))
        await app.answer("/", "absent > 1")
        assert "absent" in app.text
        assert app.view.model.rows == 37_500


async def test_a_review_cut_is_counted_exactly(postgres, file):  # noqa: F811
    url, table = postgres
    local = cutline.load(file, score="fine")
    async with opened(url, table=table, score=("fine",), threshold=("0.9995",)) as app:
        for keys in (["v", *"0.9993217", "enter"], ["left"], ["t", *"0.9991234", "enter"], ["v", "enter"]):
            await app.press(*keys)
            assert cells(app.view.band.loose) == cells(local.at(app.view.rule.review))


@contextmanager
def locked(url, table):
    import psycopg

    with psycopg.connect(url) as other_client:
        other_client.execute(f'LOCK TABLE "{table}"')
        yield


def blocked():
    return run_in_postgres("SELECT pid FROM pg_stat_activity WHERE wait_event_type = 'Lock'")


@pytest.mark.parametrize("keys", ["r", ["t", *"0.9993217", "enter"]], ids=["a load", "a threshold inside a band"])
async def test_escape_stops_the_query_on_the_server(postgres, keys):  # noqa: F811
    url, table = postgres
    async with opened(url, table=table, score=("fine",)) as app:
        before = cells(app.view.point)
        with locked(url, table):
            app.send(*keys)
            await asyncio.to_thread(until, blocked)
            app.send("escape")
            await asyncio.to_thread(until, lambda: not blocked())
        assert cells(app.view.point) == before


def test_ctrl_c_stops_the_query_on_the_server(postgres):  # noqa: F811
    url, table = postgres
    with Terminal([*CUTLINE, url, "--table", table]) as terminal:
        terminal.wait_for(READY)
        with locked(url, table):
            terminal.send("r")
            until(blocked)
            terminal.send("\x03")
            terminal.finish()
            assert not blocked()
