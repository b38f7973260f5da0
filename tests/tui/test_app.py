import gc
import inspect
import math
import os
import random
import re
import weakref
from pathlib import Path

import numpy as np
import pytest
from textual.driver import Driver as TextualDriver
from textual.drivers.linux_driver import LinuxDriver
from textual.events import MouseDown, MouseUp, Paste

import cutline_tui
from cutline.base.progress import Progress
from cutline_tui.features.registry import KEYS
from tests.data import cells, saved
from tests.tui.driving import CATS, P, Y, opened


@pytest.mark.parametrize("search", ["flag nothing", "flgnoth"])
async def test_the_palette_runs_an_action_once_however_fast_it_is_typed(search):
    async with opened(**CATS) as app:
        await app.press("ctrl+p", *search, "enter", "enter")
        assert app.view.point.flagged == 0
        await app.press(":", *"pin", "enter", "enter")
        assert app.view.pinned


@pytest.mark.parametrize(
    "name", ["a" * 300, "a" * 300 + "/b", "a/" * 3000, "a\0b", "~\0/", "~nobody-/", "loop/a", "x://["]
)
async def test_odd_paths_are_refused_in_words(name):
    os.symlink("loop", "loop")
    async with opened(**CATS) as app:
        for keys in (["o"], ["e"], ["$", "up"]):
            await app.press(*keys)
            app.app.post_message(Paste(name + "/p.csv"))
            await app.press("tab", "enter")
            assert app.app.screen is not app.app.main or app.app._notifications
            await app.press("escape")
        assert app.view.model.source == "cats_and_lions.csv"


AWKWARD = {
    "one class": {"label": [0] * 9, "score": np.linspace(0, 1, 9)},
    "only positives": {"label": [1] * 9, "score": np.linspace(-1, 1, 9)},
    "one row": {"label": [1], "score": [7.0]},
    "constant": {"label": Y, "score": np.full(300, 0.5)},
    "only infinite": {"label": [0, 1, 1], "score": [math.inf, math.inf, -math.inf]},
    "infinite": {"label": Y, "score": np.where(P > 0.8, math.inf, np.where(P < 0.2, -math.inf, P))},
    "huge": {"label": Y, "score": (P - 0.5) * 1.7e308 * 2},
    "tiny float32": {"label": Y, "score": (P * 1e-42).astype(np.float32)},
    "subnormal": {"label": Y, "score": np.where(Y, 1e-320, 0)},
    "every size": {"label": Y, "score": 10.0 ** (P * 630 - 323)},
    "two models": {"label": Y, "score_a": 0.999 + P / 1000, "score_b": P[::-1]},
}


@pytest.mark.parametrize("data", AWKWARD)
async def test_random_keys_and_resizes_never_crash(data):
    rows = len(AWKWARD[data]["label"])
    saved("p.parquet", AWKWARD[data] | {"[b]\x1b": np.arange(rows) % 3, "w": np.arange(rows) % 4 + 0.5})
    generator = random.Random(data)
    options = {"weight": "w"} if generator.random() < 0.3 else {}
    skipped = ("q", "ctrl+c", "ctrl+p", "colon", "g", "o", "T")
    keys = [key for each in KEYS for key in each.names.split() if key not in skipped]
    async with opened("p.parquet", by="[b]\x1b", cost_fp="1", cost_fn="w", **options) as app:
        for turn in range(24):
            await app.press(str(turn % 6 + 1), *generator.choices(keys, k=10), "enter", "escape", "escape", "0")
            app.send(generator.choice("t/b:"))
            app.app.post_message(Paste(generator.choice(["1e-320", "-inf", "[/]\0", "漢" * 200, "min cost"])))
            app.send("enter")
            x, y = map(generator.randrange, app.app.size)
            for click in (MouseDown, MouseUp) * 2:
                app.app.post_message(click(None, x, y, 0, 0, 1, False, False, False, x, y))
            await app.press("escape")
            if turn % 3 == 0:
                await app.pilot.resize_terminal(
                    *generator.choice([(1, 1), (12, 5), (40, 15), (71, 30), (80, 24), (200, 60)])
                )
        assert app.app.is_running
        assert app.app.return_code is None
        assert sum(cells(app.view.point)) > 0


async def test_no_private_name_of_textuals_is_used_or_replaced():
    async with opened(**CATS) as app:
        ours = [app.app, app.app.main, *app.app.main.query("Page, Panel")]
        for key in "?cb":
            await app.press(key)
            ours.append(app.app.screen)
            await app.press("escape")
    theirs = {base for each in ours for base in type(each).__mro__ if base.__module__.startswith("textual")}
    private = set()
    for each in (*theirs, LinuxDriver, TextualDriver):
        private |= set(re.findall(r"(?:def |self\.)(_[a-z]\w*)", inspect.getsource(each)))
    assert {"_compositor", "_display", "_fatal_error"} <= private

    for path in Path(cutline_tui.__file__).parent.rglob("*.py"):
        source = path.read_text(encoding="utf-8")
        assert not re.search(r"textual[\w.]*(\._| import .*\b_)", source), path
        if re.search(r"class \w+\(.*(App|Screen|Widget|Container|Page|driver)", source):
            assert not private & set(re.findall(r"(?:    def |\.)(_\w+)", source)), path
        # Another object's private attribute can only be a library's. One of plotext's modules is only named.
        source = source.replace('ModuleType("plotext._doc.doc")', "")
        assert not re.findall(r"(?<!\bself)(?<!\bos)(?<!super\(\))\._[a-z]\w*", source), path


async def test_opening_other_data_lets_go_of_the_old():
    async with opened(sample="fraud", by="region") as app:
        for tab in "234561":
            await app.press(tab)
        old = weakref.ref(app.view.model.ranking)
        await app.answer("o", saved("p.csv", {"label": Y, "score": P}))
        gc.collect()
        assert old() is None


async def test_a_reload_lets_go_of_the_rows_without_waiting_for_the_collector():
    async with opened(sample="fraud") as app:
        await app.press("5")
        old = weakref.ref(app.view.dataset.rows(Progress()))
        gc.disable()
        try:
            await app.press("r")
            assert old() is None
        finally:
            gc.enable()
