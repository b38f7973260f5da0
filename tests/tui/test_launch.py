"""The app in a real pseudo-terminal."""

import os
import re
import shlex
import signal
import sys
import termios
import time
from pathlib import Path

import pytest

from tests.data import naive_counts, predictions, saved
from tests.terminal import CUTLINE, LEAVE_SCREEN, LEFT, READY, RIGHT, Terminal

Y, P = predictions(1000)
COMMAND = shlex.join(CUTLINE)


@pytest.fixture(autouse=True)
def data(in_a_scratch_folder):
    saved("p.csv", {"label": Y, "score": P})


def test_keys_cost_few_bytes_idling_none_and_quitting_prints_the_rule():
    with Terminal([*CUTLINE, "p.csv"], (120, 40)) as terminal:
        terminal.wait_for(r"AP 0\.\d+ .*95% CI")
        terminal.read(0.5, 0.5)
        for key in (RIGHT, RIGHT, LEFT):
            terminal.send(key)
            assert 0 < len(terminal.read(5, 0.1)[0]) <= 3000
        assert terminal.read(0.5)[0] == b""
        threshold = re.search(r"score ≥ (\S+)", terminal.text)[1]
        assert f"TP {naive_counts(Y, P, float(threshold))[0]:.0f}" in terminal.text
        terminal.send("q")
        status, printed = terminal.finish()
    assert status == 0
    assert (
        printed.splitlines()[-1]
        == f"cutline report p.csv --label label --score score --positive 1 --threshold {threshold}"
    )


def test_partial_updates_leave_the_screen_that_a_full_one_would():
    def screen(arguments, keys):
        with Terminal([*CUTLINE, "p.csv", *arguments], (120, 40)) as terminal:
            terminal.wait_for(r"AP 0\.\d+ .*95% CI")
            for key in keys:
                terminal.send(key)
                terminal.read(5, 0.03)
            terminal.read(0.5, 0.5)
            rows = (terminal.screen.buffer[y] for y in range(40))
            return terminal.text, [
                (c.bg, c.data != " " and (c.fg, c.bold)) for row in rows for c in map(row.get, range(120))
            ]

    moved = screen([], "LLlhHHHl")
    assert moved == screen(["--threshold", re.search(r"score ≥ (\S+)", moved[0])[1]], "")


def test_piped_input_leaves_the_keyboard_working_and_output_can_be_redirected():
    with Terminal(f"cat p.csv | {COMMAND} - > out.txt", (100, 30)) as terminal:
        terminal.wait_for(READY)
        assert "quit" in terminal.screen.display[29]
        terminal.send("t0.25\rq")
        assert terminal.finish()[0] == 0
    with open("out.txt") as out:
        printed = out.read()
    assert "score >= 0.25" in printed
    assert "cutline report" not in printed


def test_start_up_imports_neither_scikit_learn_nor_scipy_and_explore_returns_the_point():
    script = """
import sys
from cutline_tui import explore
from cutline_tui.cli import run_command
run_command([])
point = explore([0, 1, 1], [0.1, 0.4, 0.8])
print("point", point.tp, {"sklearn", "scipy", "pandas", "ibis"} & set(sys.modules))
"""
    with Terminal([sys.executable, "-c", script]) as terminal:
        terminal.wait_for(READY)
        terminal.send("q")
        terminal.wait_for("arrays[\\s\\S]*" + READY)
        terminal.send("hq")
        assert "point 2 set()" in terminal.finish()[1]


def test_bad_input_gets_one_message_and_status_2():
    saved("bad.csv", "label,score\n1,0.4\n0,high\n1,0.2\n")
    with Terminal([*CUTLINE, "bad.csv"]) as terminal:
        assert terminal.finish() == (
            2,
            'cutline: bad.csv, line 3: column "score" holds "high", which is not a number.\n',
        )


def test_a_split_escape_sequence_is_still_an_arrow():
    with Terminal([*CUTLINE, "p.csv"]) as terminal:
        terminal.wait_for(READY)
        for pieces in (["\x1b", "[C"], ["\x1b[", "C"], ["\x1b[", "5", "~"], ["\x1b", "OC"]):
            before = float(re.search(r"score ≥ (\S+)", terminal.text)[1])
            for piece in pieces:
                terminal.send(piece)
                time.sleep(0.3)
            terminal.read(5, 0.2)
            assert float(re.search(r"score ≥ (\S+)", terminal.text)[1]) > before
            assert "Confusion matrix" in terminal.text


@pytest.mark.parametrize("how", ["ctrl+c", "sigterm", "hang-up"])
def test_leaving_during_a_load_restores_the_terminal(how):
    os.mkfifo("slow")
    with Terminal([*CUTLINE, "slow"]) as terminal:
        terminal.wait_for("Waiting for slow")
        if how == "hang-up":
            terminal.hang_up()
            assert terminal.process.wait(10) == 128 + signal.SIGHUP
            return
        terminal.send("\x03") if how == "ctrl+c" else terminal.process.terminate()
        assert terminal.finish() == (130 if how == "ctrl+c" else 143, "")
        assert LEAVE_SCREEN in terminal.written
        assert termios.tcgetattr(terminal.fd) == terminal.modes


@pytest.mark.parametrize(
    ("arguments", "environment", "forbidden"),
    [
        ([], {"NO_COLOR": "1"}, rb"[\[;][34]8;[25];"),
        ([], {"COLORTERM": ""}, rb"[\[;][34]8;2;"),
        (["--theme", "light"], {"COLORTERM": "", "TERM": "xterm"}, rb"[\[;][34]8;[25];"),
        ([], {"LC_ALL": "C"}, rb"[\x80-\xff]"),
        (["--plot", "block"], {}, rb"\xe2[\xa0-\xa3]"),
        (["--no-mouse"], {}, rb"\?100[0236]h"),
    ],
)
def test_lesser_terminals_are_sent_only_what_they_can_show(arguments, environment, forbidden):
    with Terminal([*CUTLINE, "p.csv", *arguments], **environment) as terminal:
        terminal.wait_for(READY)
        terminal.send(RIGHT + "b")
        terminal.wait_for("max youden")
        assert not re.search(forbidden, terminal.written)


@pytest.mark.parametrize("error", ["ValueError", "PanicException"])
@pytest.mark.parametrize(
    ("broken", "key"),
    [
        ("state.view.View.at_cut", "."),
        ("state.loading.open_study", "r"),
        ("features.tradeoffs.tradeoff_figure", "2"),
    ],
)
def test_a_bug_is_one_line_without_secrets_and_status_2(broken, key, error):
    script = f"""
import os
from polars.exceptions import PanicException
import cutline_tui.app, cutline_tui.cli

original = cutline_tui.{broken}

def crash(*arguments):
    if not os.path.exists("now"):
        return original(*arguments)
    password = os.environ["SECRET"]
    raise {error}(password)

cutline_tui.{broken} = crash
cutline_tui.cli.main()
"""
    with Terminal([sys.executable, "-c", script, "p.csv"], SECRET="s3cret") as terminal:
        terminal.wait_for(READY)
        saved("now", "")
        terminal.send(key)
        status, printed = terminal.finish()
        assert termios.tcgetattr(terminal.fd) == terminal.modes
    assert status == 2
    assert re.fullmatch(rf"cutline: This is a bug in .*: {error} in cutline_tui/\S+, line \d+\. .*\n", printed)
    assert b"s3cret" not in terminal.written


def test_a_rule_that_cannot_be_printed_is_status_2():
    with Terminal(f"{COMMAND} p.csv >&-") as terminal:
        terminal.wait_for(READY)
        terminal.send("q")
        assert terminal.finish() == (2, "cutline: Cannot write standard output: Bad file descriptor.\n")


def test_an_export_spares_the_file_on_standard_input():
    with Terminal(f"{COMMAND} - < p.csv") as terminal:
        terminal.wait_for(READY)
        terminal.send("ep.csv\r")
        terminal.wait_for("p.csv is an input")


def test_keys_typed_during_the_first_load_are_kept():
    os.mkfifo("slow")
    with Terminal([*CUTLINE, "slow"]) as terminal:
        terminal.wait_for("Waiting for slow")
        terminal.send("t0.25\r")
        terminal.read(0.3)
        Path("slow").write_bytes(Path("p.csv").read_bytes())
        terminal.wait_for("score ≥ 0.25")


def test_a_byte_that_is_not_utf_8_leaves_the_keyboard_working():
    with Terminal([*CUTLINE, "p.csv"]) as terminal:
        terminal.wait_for(READY)
        os.write(terminal.fd, b"\xff")
        terminal.read(0.5)
        terminal.send("t0.25\r")
        terminal.wait_for("score ≥ 0.25")


def test_ctrl_z_stops_the_whole_job_and_fg_redraws_everything():
    with Terminal(["bash", "--norc", "-i"], PS1="ready$ ", HISTFILE="") as terminal:
        terminal.send(f"{COMMAND} p.csv | cat\n")
        terminal.wait_for(READY)
        for keys, command in (("", "fg"), ("t", "bg; sleep 0.5; fg")):
            terminal.send(keys)
            terminal.read(0.5, 0.5)
            before = terminal.text
            terminal.written = b""
            terminal.send("\x1a")
            terminal.wait_for("Stopped")
            assert LEAVE_SCREEN in terminal.written
            terminal.screen.reset()
            terminal.send(f"clear; {command}\n")
            terminal.wait_for(re.escape(before))
        terminal.send("0.25\rq")
        terminal.wait_for("--threshold 0.25")


def test_ctrl_z_with_no_shell_to_return_to_does_not_freeze():
    with Terminal([*CUTLINE, "p.csv"]) as terminal:
        terminal.wait_for(READY)
        terminal.send("\x1a")
        terminal.read(1, 1)
        terminal.process.send_signal(signal.SIGCONT)
        terminal.send("q")
        assert terminal.finish()[0] == 0
        assert termios.tcgetattr(terminal.fd) == terminal.modes


def test_the_first_screen_imports_no_dialog_and_no_parser():
    script = """
import sys
from cutline_tui.cli import run_command
run_command(["p.csv"])
print("loaded", {"cutline_tui.widgets.dialog_screens", "cyclopts"} & set(sys.modules))
"""
    with Terminal([sys.executable, "-c", script]) as terminal:
        terminal.wait_for(READY)
        terminal.send("q")
        assert "loaded set()" in terminal.finish()[1]
