"""Output never changes an input, and a failure is one message and status 2."""

import os
import shlex
import subprocess
from pathlib import Path

import polars as pl
import pytest

from cutline.base.errors import CutlineError
from cutline.report.files import Output, writing
from cutline_tui.cli import run_command
from tests.data import predictions, saved
from tests.terminal import CUTLINE

Y, P = predictions(1500)


@pytest.fixture(autouse=True)
def data(in_a_scratch_folder):
    for name in ("p.csv", "other.csv"):
        saved(name, {"id": range(len(Y)), "label": Y, "score": P})


def shell(command):
    script = f'set -o pipefail; cutline() {{ {shlex.join(CUTLINE)} "$@"; }}; {command}'
    return subprocess.run(["bash", "-c", script], capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize(
    "command",
    [
        "cutline report - -o p.csv < p.csv",
        "cutline report /dev/stdin -o /dev/stdin < p.csv",
        "cutline report /dev/fd/7 -o p.csv 7< p.csv",
        "cutline report p.csv -o /dev/fd/7 7>> p.csv",
        "ln p.csv link; cutline report p.csv -o link",
        "ln -s p.csv link; cutline report link -o p.csv",
        "mkdir parts; ln -s ../p.csv parts/a.csv; cutline report parts -o p.csv",
        "cutline report other.csv --holdout - -o p.csv < p.csv",
        "cutline report other.csv --labels-file p.csv -o p.csv",
        "cutline report p.csv >> p.csv",
        "cutline report p.csv &>> p.csv",
        "chmod a-w p.csv; cutline report other.csv -o p.csv",
        "chmod a-w p.csv; cutline generate -o p.csv",
    ],
)
def test_an_input_or_a_read_only_file_is_left_alone(command):
    before = Path("p.csv").read_bytes()
    run = shell(command)
    assert (run.returncode, Path("p.csv").read_bytes()) == (2, before)
    assert "&>>" in command or "an input" in run.stderr or "read-only" in run.stderr


@pytest.mark.parametrize(("name", "descriptor"), [("/dev/stdout", 1), ("/dev/stderr", 2), ("/dev/fd/7", 7)])
def test_a_descriptor_is_written_where_the_shell_left_it(name, descriptor):
    shell(f"(echo before >&{descriptor}; cutline report p.csv -o {name}; echo after >&{descriptor}) {descriptor}> log")
    lines = Path("log").read_text().splitlines()
    assert (lines[0], lines[1], lines[-1]) == ("before", "score in p.csv", "after")


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")
@pytest.mark.parametrize(
    "command",
    [
        "cutline report p.csv --require 'f1 > 0.99' > /dev/full",
        "cutline report p.csv -o /dev/full",
        "cutline report p.csv >&-",
        "cutline report - <&-",
        "cutline --help > /dev/full",
        "cutline --version >&-",
        "ulimit -f 1; PYTHONUNBUFFERED=1 cutline report p.csv --format csv > out",
        "ulimit -f 1; cutline generate -o out.parquet",
        "ulimit -f 1; cutline generate -o out.csv",
    ],
)
def test_a_failed_read_or_write_is_one_message(command):
    run = shell(command)
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)
    assert run.stderr.startswith("cutline: Cannot ")
    assert not [*Path().glob("out.*"), *Path().glob(".cutline*")]


@pytest.mark.parametrize(
    ("arguments", "status"), [("", 0), ("--require 'f1 > 0.99'", 1), ("--require 'f1 > 0.99' -o /dev/stdout", 1)]
)
def test_a_reader_that_leaves_early_changes_no_status(arguments, status):
    run = shell(f"cutline report p.csv --format csv {arguments} | head -c 1")
    assert run.returncode == status
    assert "cutline:" not in run.stderr


def test_closed_standard_error_changes_neither_the_status_nor_the_output():
    run = shell("cutline report absent.csv 2>&-")
    assert (run.returncode, run.stdout) == (2, "")


def test_a_non_blocking_pipe_gets_every_byte():
    with subprocess.Popen(["wc", "-c"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as counter:
        os.set_blocking(counter.stdin.fileno(), False)
        Output("a pipe", counter.stdin.fileno()).write(bytes(5_000_000))
        assert int(counter.communicate()[0]) == 5_000_000


@pytest.mark.parametrize("name", ["a" * 300, "a\0b", "\ud800", "loop", "p.csv/x", "."])
def test_an_impossible_name_is_refused(name):
    os.symlink("loop", "loop")
    with pytest.raises(CutlineError, match="Cannot write"), writing(Path(name)):
        pass


@pytest.mark.parametrize(
    ("error", "words"),
    [
        (KeyError("s3cret"), "KeyError in cutline_tui/commands.py, line "),
        (pl.exceptions.PanicException("s3cret"), "This is a bug in cutline"),
        (MemoryError(), "not enough memory"),
        (OSError(5, "Input/output error", "p.csv"), "p.csv: Input/output error"),
    ],
)
def test_nothing_but_a_gate_exits_with_1(error, words, monkeypatch, capsys):
    def fail(*_):
        raise error

    monkeypatch.setattr("cutline.study.decision.decide", fail)
    assert run_command(["report", "p.csv"]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert words in line
    assert "s3cret" not in line
