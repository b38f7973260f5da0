import re

import pytest

import cutline
from tests.core.datasets.test_engine import file, postgres  # noqa: F401
from tests.data import cells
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
