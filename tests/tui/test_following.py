import asyncio
import gc
import os
import shlex
import weakref

import pytest

from cutline.report.command import command_for
from cutline_tui.cli import run_command
from cutline_tui.drawing.formats import render
from cutline_tui.terminal.look import Look
from tests.core.study.test_following import START, append
from tests.data import saved
from tests.terminal import CUTLINE, Terminal
from tests.tui.driving import opened


async def until(app, text):
    for _ in range(500):
        if text in app.text:
            return await app.settle()
        await asyncio.sleep(0.02)
    raise AssertionError(f"never saw {text!r} in:\n{app.text}")


async def test_rows_arrive_and_the_work_stays():
    async with opened(saved("log.csv", START), follow=True, threshold=("0.5",), review=("0.3",)) as app:
        await app.press("p", "3", "down", "down")
        before, first = (app.view.rule, app.view.tab), weakref.ref(app.view.model.ranking)
        frames, paint = [], app.app.main.paint

        async def recorded():
            await paint()
            frames.append(app.view.results.statuses)

        app.app.main.paint = recorded
        await asyncio.sleep(0.6)
        assert not frames
        append("log.csv", "1,0.0123\n1,0.7")
        await until(app, "41 rows")
        assert "0.0123" in app.text
        assert "following" in app.text
        assert not any(frames)
        assert (app.view.rule, app.view.tab) == before
        assert "▸ line 13" in app.text
        assert app.view.baseline.model is app.view.model
        append("log.csv", "5\n")
        await until(app, "42 rows")
        assert 0.75 in app.view.model.ranking.positive.scores
        assert "--follow" not in command_for(app.view.decision)
        assert '"file": "log.csv"' in render(app.view.decision, "json", Look(), [], None)
        await app.press("1")
        gc.collect()
        assert first() is None


async def test_a_goal_does_not_move_the_threshold():
    async with opened(saved("log.csv", START), follow=True, goal="max precision where recall >= 1") as app:
        threshold = app.view.threshold
        append("log.csv", "1,0.1\n")
        await until(app, "The threshold stays")
        assert (app.view.threshold, app.view.model.rows) == (threshold, 41)


async def test_a_bad_row_keeps_the_screen_until_the_file_is_replaced():
    async with opened(saved("log.csv", START), follow=True) as app:
        append("log.csv", "1,0.5\n0,oops\n")
        await until(app, "line 43")
        await until(app, "stalled")
        assert app.view.model.rows == 40
        os.replace(saved("next.csv", START[:36]), "log.csv")
        await until(app, "truncated or replaced")
        assert (app.view.model.rows, app.view.is_stalled) == (4, False)


@pytest.mark.parametrize(("end", "rows"), [(b"1,0.5,a", 41), (b"1", 40), (b'1,0.5,"a\nb', 40), (b"1,0.5,\xc3", 40)])
async def test_reloading_leaves_out_only_an_unfinished_row(end, rows):
    async with opened(saved("log.csv", "label,score,text\n" + "1,0.9,a\n0,0.2,b\n" * 19)) as app:
        append("log.csv", b"1,0.1,a\n0,0.8,b\n" + end)
        await app.press("r")
        assert app.view.model.rows == rows
        assert ("unfinished" in app.text) == (rows == 40)


def test_a_report_cannot_follow(capsys):
    assert run_command(["report", saved("log.csv", START), "--follow"]) == 2
    assert "printed once" in capsys.readouterr().err


def test_an_open_pipe_in_a_terminal():
    os.mkfifo("pipe")
    with Terminal(f"exec {shlex.join(CUTLINE)} - --follow < <(cat pipe)") as terminal:
        with open("pipe", "wb", buffering=0) as pipe:
            pipe.write(b"label,score\n0,0.1\n")
            terminal.wait_for("Waiting for more rows")
            pipe.write(b"1,0.9\n0,0.6\n1,0.4\n")
            terminal.wait_for(r"2 are class 1, 2 are class 0.*\n.*following")
            pipe.write(b"1,0.8\n0,0.3")
            terminal.wait_for("3 are class 1, 2 are class 0")
        terminal.wait_for(r"3 are class 1, 3 are class 0.*\n.*ended")
        terminal.send("q")
        assert terminal.finish()[0] == 0
