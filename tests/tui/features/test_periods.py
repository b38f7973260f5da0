import re
import time
from datetime import date, timedelta

import polars as pl
import pytest

from cutline.datasets import column_search
from cutline.evaluation import Evaluation
from cutline_tui.cli import run_command
from cutline_tui.drawing.lines import plain
from cutline_tui.features.slices import lanes
from tests.tui.driving import opened


def daily(folder, days, spelling="%Y-%m-%d", unlabelled=(), timeless=0):
    """Each day has four rows, of which two are flagged at 0.5."""
    rows = []
    for day in days:
        stamp = (date(2026, 1, 5) + timedelta(day)).strftime(spelling)
        for label, score in ((1, 0.9), (1, 0.4), (0, 0.6), (0, 0.1)):
            rows.append((stamp, None if day in unlabelled else label, score, 1 + score))
    rows += [(None, 1, 0.8, 1.0)] * timeless
    path = folder / "daily.csv"
    pl.DataFrame(rows, ["ts", "label", "score", "w"], orient="row", infer_schema_length=None).write_csv(path)
    return str(path)


async def test_the_sample_drifts_and_a_week_narrows_the_app():
    async with opened(sample="fraud") as app:
        await app.press("4")
        await app.answer("f", "time:week")
        assert "Recall fell in" in app.text
        assert "no label" not in app.text
        chart = app.text.split("Precision")[1]
        await app.answer("t", "0.1")
        assert app.text.split("Precision")[1] != chart
        rows = int(re.search(r"▸ week of \S+ +(\d+) rows", app.text)[1])
        await app.press("enter")
        assert app.view.model.rows == rows
        assert re.search(r"Only the week of [-\d]{10}\.", app.text)
        assert "try_timestamp" not in app.text
        await app.press("n")
        assert "try_timestamp" in app.text
        await app.press("escape")
        await app.press("backspace")
        assert (app.view.model.rows, "▸ week of" in app.text) == (5000, True)


@pytest.mark.parametrize("options", [{}, {"weight": "w"}, {"goal": "max f1"}, {"prevalence": "0.1"}])
async def test_a_period_with_no_labels_draws_and_says_why_it_cannot_narrow(tmp_path, options):
    async with opened(daily(tmp_path, range(3), unlabelled=[2]), by="ts:day", **options) as app:
        await app.answer("t", "0.5")
        await app.press("4")
        assert "▸ 2026-01-06" in app.text
        await app.press("down")
        assert "+4 with no label, 2 flagged" in app.text
        assert "No drift" in app.text
        assert app.text.count("░") > 1
        await app.answer("t", "0.7")
        assert "4 with no label, 1 flagged" in app.text
        await app.press("enter")
        assert "No row of 2026-01-07 has a label" in app.text
        await app.press("s")
        assert "1/4" in app.text
        for _ in range(7):
            await app.press("s")


async def test_rows_with_no_time_come_after_the_last_period(tmp_path):
    async with opened(daily(tmp_path, range(2), timeless=3), by="ts:day") as app:
        await app.press("4", "down")
        assert "▸ (missing)  3 rows" in app.text
        await app.press("enter")
        assert app.view.model.rows == 3


async def test_the_summary_mentions_rows_that_are_not_dates(tmp_path):
    path = daily(tmp_path, range(3))
    with open(path, "a") as file:
        file.write("soon,1,0.8,1\n")
    async with opened(path, by="ts:day") as app:
        await app.press("4")
        assert "1 row in (not a date). No drift" in app.text
        await app.press("down", "enter")
        assert app.view.model.rows == 1


@pytest.mark.parametrize("offset", ["", "+01:00"])
async def test_utc_is_said_of_times_with_a_zone(tmp_path, capsys, offset):
    path = daily(tmp_path, range(3), f"%Y-%m-%d 12:00{offset}")
    run_command(["report", path, "--by", "ts:day"])
    assert ("By ts:day, in UTC" in capsys.readouterr().out) is bool(offset)
    async with opened(path, by="ts:day") as app:
        await app.press("4")
        assert ("2026-01-07 UTC" in app.text) is bool(offset)


async def test_a_columns_name_alone_picks_the_period_that_fits(tmp_path):
    async with opened(daily(tmp_path, range(3)), by="ts:day") as app:
        await app.press("4")
        await app.answer("f", "ts")
        assert app.view.options.by == "ts"


async def test_rows_with_no_label_are_said_once_and_as_more(tmp_path, capsys):
    path = daily(tmp_path, range(9), unlabelled=[8])
    run_command(["report", path])
    report = capsys.readouterr().out
    assert ("4 more rows" in report, "Skipped" in report) == (True, False)
    async with opened(path, by="ts:week", threshold=("0.5",)) as app:
        await app.press("4")
        assert "Skipped" not in app.text
        assert "4 rows, 2 class 1 · +4 with no label" in app.text
        assert "Flagged 4 = 2 labelled + 2 with no label" in app.text


async def test_a_key_counts_only_what_is_drawn(tmp_path, monkeypatch):
    async with opened(daily(tmp_path, range(2000)), by="ts:day", weight="w") as app:
        await app.press("4")
        assert "32 days a point" in app.text
        counted, at = set(), Evaluation.at
        monkeypatch.setattr(Evaluation, "at", lambda model, cut: counted.add(model) or at(model, cut))
        await app.press("left", "up")
        assert "1,999 of 2,000" in app.text
        assert len(counted) < 80


def test_an_empty_place_and_an_undefined_rate_are_gaps():
    readings = [lanes.Reading(place, value, None) for place, value in ((0, 1), (1, 1), (3, 1), (4, None), (5, 1))]
    top, *rest = (plain(row) for row in lanes.line(readings, lanes.Axis(6, 12), 1, 3, "ascii").rows)
    assert top == " ***   ●   ●"
    assert not "".join(rest).strip()


@pytest.mark.parametrize("at_launch", [True, False])
async def test_it_asks_whether_the_day_comes_first(tmp_path, at_launch):
    path = daily(tmp_path, range(3), "%m/%d/%Y")
    async with opened(path, by="ts:day" if at_launch else None) as app:
        if not at_launch:
            await app.press("4")
            await app.answer("f", "ts:day")
        assert "Day or month first?" in app.text
        await app.press("down", "enter")
        await app.press("4")
        assert app.view.options.by == "ts:day:mdy"
        assert "▸ 2026-01-07" in app.text


async def test_the_search_for_a_weak_column_never_asks(tmp_path):
    async with opened(daily(tmp_path, range(3), "%m/%d/%Y")) as app:
        await app.press("4")
        assert ("By w" in app.text, "first?" in app.text) == (True, False)


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%y-%m-%d"])
async def test_narrowing_keeps_the_order_that_all_the_dates_showed(tmp_path, spelling):
    async with opened(daily(tmp_path, range(14), spelling), by="ts:week") as app:
        await app.press("4", "up", "enter")
        assert app.view.model.rows == 28


async def test_the_columns_dialog_gives_unlabelled_rows_a_class(tmp_path):
    async with opened(daily(tmp_path, range(3), unlabelled=[2])) as app:
        await app.press("c", "enter", "enter", "enter", *"as 0", "enter")
        assert (app.view.model.rows, app.view.model.positives) == (12, 4)
        await app.press("c", "enter", "enter", "enter", *"Leave", "enter")
        assert app.view.model.rows == 8


async def test_keys_typed_before_the_slices_arrive_wait_for_them(monkeypatch):
    search = column_search.search
    monkeypatch.setattr(column_search, "search", lambda *given: time.sleep(0.5) or search(*given))
    async with opened(sample="fraud") as app:
        await app.press("4", "enter", "1")
        assert (app.view.model.rows, app.view.tab) == (490, 0)
