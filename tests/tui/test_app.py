import json
import math
import random
import re
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from rich.cells import cell_len

from cutline_tui.keys import ALL_ACTIONS
from tests.data import cells, naive_counts, predictions, saved
from tests.tui.driving import opened

Y, P = predictions(300)
CATS = {"sample": "cats-and-lions"}


def on_screen(app):
    return tuple(int(re.search(rf"{cell} ([\d,]+)", app.text)[1].replace(",", "")) for cell in ("TP", "FP", "FN", "TN"))


@pytest.mark.parametrize("size", [(80, 24), (120, 40), (240, 70)])
async def test_the_overview_has_everything_without_scrolling(size):
    async with opened(size=size) as app:
        assert on_screen(app) == (158, 36, 37, 174)
        for expected in (
            r"Precision +0\.814",
            r"Recall +0\.810",
            r"F1 +0\.812",
            r"Accuracy +0\.820",
            r"AUC 0\.904",
            r"AP 0\.902",
        ):
            assert re.search(expected, app.text)
        assert app.text.count("●") == 2
        assert not app.app.query_one("#body").max_scroll_y


@pytest.mark.parametrize("lower", [False, True])
async def test_every_way_of_moving_shows_exact_counts(lower):
    async with opened(saved("p.csv", {"label": Y, "score": P}), lower_is_positive=lower) as app:
        sign = -1 if lower else 1
        for key, way in [("right", 1), ("L", 1), (",", -1), ("h", -1), ("pagedown", -1), (".", 1)]:
            before = app.view.threshold
            await app.press(key)
            shown = float(re.search(r"score [≥≤] (\S+)", app.text)[1])
            assert way * (shown - before) > 0
            assert on_screen(app) == naive_counts(Y, sign * P, sign * shown)
        await app.press("home")
        assert app.view.point.flagged == 300
        await app.press("end", "down", "up")
        assert "Undefined, because nothing is flagged" in app.text


async def test_a_typed_threshold_is_kept_and_is_a_stop():
    async with opened(**CATS) as app:
        await app.answer("t", "0.61234")
        await app.press("left", "left", "right", "right")
        assert app.view.threshold == 0.61234
        await app.answer("t", "high")
        assert "is not a number" in app.text
        await app.press("escape", "escape")
        assert app.app.is_running
        assert app.view.threshold == 0.61234


async def test_keys_typed_ahead_of_a_dialog_arrive_in_order():
    async with opened(**CATS) as app:
        await app.press("t", *"0.39", "backspace", "5", "enter", "2")
        assert (app.view.threshold, app.view.tab) == (0.35, 1)


async def test_the_mouse_moves_the_threshold():
    async with opened(**CATS) as app:
        await app.pilot.click("ThresholdStrip", offset=(60, 1))
        assert app.view.threshold == pytest.approx(0.75, abs=0.02)
        await app.pilot.click("CurvePanel", offset=(21, 1))
        assert app.view.point.fpr == pytest.approx(0.5, abs=0.05)


async def test_a_metric_lights_its_cells_and_shows_its_working():
    async with opened(**CATS) as app:
        await app.press("down")
        assert "Recall = TP / (TP + FN) = 158 / 195" in app.text
        assert re.findall(r"([■□]) ([TF][PN])", app.text) == [("■", "TP"), ("□", "FN")]
        await app.press("?")
        await app.press("end")
        assert "trapezoid area (0.901 here)" in " ".join(app.text.replace("│", "").split())


async def test_goal_pin_and_export():
    async with opened(**CATS) as app:
        await app.press("p", "b", *"max f", "1", "enter")
        assert cells(app.view.point) == (174, 55, 21, 155)
        assert "TP +16 FP +19" in app.text
        assert "optimistic" in app.text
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


async def test_rows_are_listed_read_and_exported():
    notes = [f"=cmd|{i} [red]x[/] \x1b]52;c;eA==\x07 " + "word " * 40 + "end" for i in range(300)]
    async with opened(saved("p.csv", {"note": notes, "label": Y, "score": P})) as app:
        await app.press("3", "down")
        missed = sorted(np.flatnonzero((Y == 1) & (P < 0.5)), key=lambda i: P[i])
        assert re.search(rf"▸ line {missed[1] + 2} .*=cmd\|{missed[1]} \[red\]", app.text)
        await app.press("enter")
        assert re.search(r"\bend\b", app.text)
        assert "\x1b" not in app.text
        await app.press("escape", "e", "enter")
        exported = pl.read_csv("rows.csv")
        assert exported["score"].to_list() == P[missed].tolist()
        assert exported["note"].str.starts_with("'=").all()
        await app.answer("e", "p.csv")
        assert "is an input" in app.text
        saved("p.csv", {"label": Y, "score": P})
        await app.press("escape", "1")
        await app.press("3")
        assert "has changed" in app.text


async def test_a_slice_narrows_the_app_and_widens_again():
    async with opened(sample="fraud", threshold=("0.3",)) as app:
        await app.press("4")
        await app.answer("f", "reg")
        assert re.search(r"west.*▲", app.text)
        await app.press("J", "enter")
        assert (app.view.model.rows, app.view.threshold) == (490, 0.3)
        await app.press("backspace")
        assert app.view.model.rows == 5000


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


async def test_doubt_opens_the_picker():
    async with opened(saved("p.csv", {"label": np.where(Y, "oak", "elm"), "score": P})) as app:
        assert 'Which class does "score" predict' in app.text
        await app.press(*"oak", "enter")
        assert on_screen(app) == naive_counts(Y, P, 0.5)
        await app.press("c", "enter", "enter", *"elm", "enter")
        assert app.view.model.positive == "elm"


@pytest.mark.parametrize("keys", [["down", "down", "enter", "enter", "5"], ["enter", "enter", "5", "f", "enter"]])
async def test_two_markers_can_be_compared_without_flags(keys):
    async with opened(saved("p.csv", {"ill": Y, "ca19": P * 90, "crp": P[::-1] * 7})) as app:
        for key in keys:
            await app.press(key)
        assert app.view.study.names == ["ca19", "crp"]
        assert "DeLong, paired" in app.text


async def test_open_filter_and_reload_keep_what_they_should():
    async with opened(saved("first.csv", {"label": Y, "score": P}), threshold=("0.4",)) as app:
        await app.answer("/", "score > 0.2")
        assert (app.view.model.rows, app.view.threshold) == ((P > 0.2).sum(), 0.4)
        shown = on_screen(app)
        saved("first.csv", "label,score\n1,0.3\n0,oops\n1,0.9\n")
        await app.press("r")
        assert "oops" in app.text
        await app.answer("o", "absent.csv")
        assert on_screen(app) == shown
        saved("second.csv", {"label": Y[:50], "score": P[:50]})
        await app.press("o", *"sec", "tab", "enter")
        assert app.view.model.rows == 50


async def test_costs_and_a_holdout_can_be_set():
    saved("later.csv", {"label": Y[:80], "score": P[:80]})
    async with opened(saved("p.csv", {"label": Y, "score": P})) as app:
        await app.press("$", "1", "tab", "5", "tab", "tab", *"later.csv", "enter")
        await app.answer("b", "min cost")
        await app.press("r")
        assert "Goal: min cost" in app.text
        assert app.view.point.cost == app.view.point.fp + 5 * app.view.point.fn
        assert f"holdout TP {naive_counts(Y[:80], P[:80], app.view.threshold)[0]:.0f} " in app.text


async def test_generating_rare_positives():
    async with opened(**CATS) as app:
        await app.press("g", "down", "enter")
        assert (app.view.model.rows, app.view.model.positives) == (20_000, 200)


async def test_japanese_names_line_up():
    async with opened(saved("p.csv", {"正解": np.where(Y, "猫", "ライオン"), "猫の確率": P})) as app:
        await app.press("right")
        assert {cell_len(line) for line in app.text.split("\n") if line.startswith(("│", "╭"))} == {80}
        assert len({cell_len(line[: line.index("┃")]) for line in app.text.split("\n") if "┃" in line}) == 1


async def test_the_palette_runs_actions():
    async with opened(**CATS) as app:
        assert len(list(app.app.get_system_commands(app.app.screen))) == len(ALL_ACTIONS) - 2
        await app.press("ctrl+p")
        await app.pilot.press(*"Flag nothing")
        await app.pilot.pause(0.5)
        await app.pilot.press("enter")
        await app.pilot.pause(0.3)
        assert app.view.point.flagged == 0


AWKWARD = {
    "one class": {"label": [0] * 9, "score": np.linspace(0, 1, 9)},
    "only positives": {"label": [1] * 9, "score": np.linspace(-1, 1, 9)},
    "one row": {"label": [1], "score": [7.0]},
    "constant": {"label": Y, "score": np.full(300, 0.5)},
    "only infinite": {"label": [0, 1, 1], "score": [math.inf, math.inf, -math.inf]},
    "infinite": {"label": Y, "score": np.where(P > 0.8, math.inf, np.where(P < 0.2, -math.inf, P))},
    "huge": {"label": Y, "score": (P - 0.5) * 1.7e308 * 2},
    "tiny float32": {"label": Y, "score": (P * 1e-42).astype(np.float32)},
    "two models": {"label": Y, "score_a": 0.999 + P / 1000, "score_b": P[::-1]},
}


@pytest.mark.parametrize("data", AWKWARD)
async def test_random_keys_and_resizes_never_crash(data):
    rows = len(AWKWARD[data]["label"])
    saved("p.parquet", AWKWARD[data] | {"[b]\x1b": np.arange(rows) % 3, "w": np.arange(rows) % 4 + 0.5})
    generator = random.Random(data)
    options = {"weight": "w"} if generator.random() < 0.3 else {}
    skipped = ("q", "ctrl+c", "ctrl+p", "colon", "g", "o", "T")
    keys = [key for action in ALL_ACTIONS for key in action.keys.split(",") if key not in skipped]
    async with opened("p.parquet", by="[b]\x1b", cost_fp="1", cost_fn="w", **options) as app:
        for turn in range(24):
            await app.press(str(turn % 6 + 1), *generator.choices(keys, k=10), "enter", "escape", "escape", "0")
            if turn % 3 == 0:
                await app.pilot.resize_terminal(
                    *generator.choice([(1, 1), (12, 5), (40, 15), (71, 30), (80, 24), (200, 60)])
                )
        assert app.app.is_running
        assert app.app.return_code is None
        assert sum(cells(app.view.point)) > 0
