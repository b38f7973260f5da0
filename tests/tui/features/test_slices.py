import re

import numpy as np

from cutline.base.text import rate
from cutline.datasets import column_search
from cutline_tui.drawing.lines import plain
from cutline_tui.features.slices import groups, plot, table
from tests.data import cells, predictions, saved
from tests.terminal import CUTLINE, LEFT, RIGHT, Terminal
from tests.tui.driving import CATS, opened


async def test_it_opens_on_the_worst_group_without_setting_by():
    async with opened(sample="fraud") as app:
        await app.press("4")
        assert 'Where region is west, there are more false alarms: 3.12% of "not fraud" rows' in app.text
        assert re.search(r"▸west.*├─+▲─+┤", app.text)
        assert app.view.options.by is None
        await app.press("f")
        assert re.search(r"region .*\n.*time .*\n.*amount .*\n.*id ", app.text)
        await app.press("enter")
        assert app.view.options.by == "region"


async def test_a_slice_narrows_the_app_and_widens_again():
    async with opened(sample="fraud", threshold=("0.3",)) as app:
        await app.press("4")
        await app.press("enter")
        assert (app.view.model.rows, app.view.threshold) == (490, 0.3)
        await app.press("backspace")
        assert (app.view.model.rows, app.view.options.by) == (5000, None)


async def test_the_search_runs_when_the_tab_opens_and_the_marks_move_without_it(monkeypatch):
    cuts, search = [], column_search.search
    monkeypatch.setattr(column_search, "search", lambda *given: cuts.append(given[1]) or search(*given))
    async with opened(sample="fraud") as app:
        assert not cuts
        await app.press("4")
        before = re.findall(r"├─+▲", app.text)
        await app.answer("t", "0.3")
        assert re.findall(r"├─+▲", app.text) not in ([], before)
        assert cuts == [0.5]
        await app.press(*"sssss")
        assert "Recall: share" in app.text


async def test_by_starts_no_search(monkeypatch):
    monkeypatch.delattr(column_search, "candidates_of")
    async with opened(sample="fraud", by="amount") as app:
        await app.press("4")
        assert "No group in amount differs beyond noise" in app.text


async def test_a_mark_allows_for_the_columns_that_were_searched():
    truth, scores = predictions(600)
    random = np.random.default_rng(3)
    noise = {f"c{index}": random.choice(["a", "b"], 600) for index in range(60)}
    file = saved("p.csv", {"label": truth, "score": scores, **noise})
    async with opened(file) as app:
        await app.press("4")
        assert "worst of 60 columns" in app.text
        column = re.search(r"No group in (\w+) differs", app.text)[1]
    async with opened(file, by=column) as app:
        await app.press("4")
        assert f"Where {column} is" in app.text


async def test_enter_gives_the_generated_rows_groups_and_a_second_model():
    async with opened(threshold=("0.4",)) as app:
        before = cells(app.view.point)
        await app.press("4")
        assert "Press Enter" in app.text
        await app.press("enter")
        assert "Where light is night" in app.text
        assert cells(app.view.point) == before
        await app.press("5", "enter")
        assert "A ranks better than B" in app.text
        assert cells(app.view.decision.study.models[0].at(0.4)) == before


async def test_a_file_with_nothing_more_says_what_to_press():
    async with opened(**CATS) as app:
        for tab in "45":
            await app.press(tab)
            assert "or g to generate" in app.text


def test_moving_the_threshold_costs_few_bytes():
    with Terminal([*CUTLINE, "--sample", "fraud"], (120, 40)) as terminal:
        terminal.wait_for(r"AP 0\.")
        terminal.send("4")
        terminal.wait_for("Where region is west")
        terminal.read(0.5, 0.5)
        for key in (RIGHT, RIGHT, LEFT):
            terminal.send(key)
            assert 0 < len(terminal.read(5, 0.1)[0]) <= 3000


def test_marks_lie_on_the_axis():
    estimates = [
        plot.Estimate("all", 0.25, None, 0, small=False, selected=False),
        plot.Estimate("high", 0.4, (0.3, 0.5), 1, small=False, selected=False),
        plot.Estimate("few", 0.1, (0.0, 0.9), 0, small=True, selected=False),
        plot.Estimate("none", None, None, 0, small=True, selected=False),
    ]
    assert [plain(line)[2:23] for line in plot.draw(["FPR"], estimates, 26, 7, labelled=False)[1:-1]] == [
        "0                 0.5",
        "          ●          ",
        "          ┊ ├───▲───┤",
        "├───●─────┊─────────→",
        "          ┊          ",
    ]


async def test_a_goal_shows_each_slices_own_cut():
    async with opened(sample="fraud", by="region") as app:
        await app.press("4")
        assert "Own cut" not in app.text
        await app.answer("b", "max recall where fpr <= 1%")
        for name, part in app.view.study.slices(0, "region").items():
            own = part.evaluation.choose(app.view.goal)
            assert re.search(rf"{name}.* {own.threshold:g} +{own['recall']:.3f}", app.text)


async def test_only_a_worse_rate_has_the_colour_of_a_mistake():
    async with opened(sample="fraud", by="region", threshold=("0.1",)) as app:
        await app.press("4")
        listed = groups.groups_of(app.view)
        lines = table.draw(app.view, table.Listing("region", listed, listed[0], ""), 100, 10)
        marked = [(text.strip(), "warning" in role) for line in lines[1:-1] for text, role in line]
        fprs = {rate(group.point["fpr"]) for group in listed}
        assert {(text[0], warns) for text, warns in marked if text[1:] in fprs} == {("▲", True), ("▼", False)}
