import io
import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import numpy as np
import polars as pl
import pytest

from cutline.base.options import Options
from cutline.datasets.generated import GeneratedSource
from cutline.datasets.recipe import Recipe
from cutline.report.command import command_for
from cutline.report.files import writing
from cutline.study.decision import decide
from cutline.study.opening import open_study
from cutline.study.request import Request
from cutline_tui.cli import run_command
from tests.data import cells, naive_counts, predictions, saved
from tests.terminal import CUTLINE

Y, P = predictions(200)


@pytest.fixture
def cutline(capsys):
    saved("p.csv", {"label": Y, "score": P, "region": ["north", "south"] * 100})

    def run(command):
        status = run_command(shlex.split(command))
        return status, *capsys.readouterr()

    return run


def in_a_shell(command):
    path = {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    return subprocess.run(
        ["bash", "-c", command], capture_output=True, text=True, env=os.environ | path, check=True
    ).stdout


def test_json(cutline):
    status, out, _ = cutline("report p.csv --threshold -inf --by region --holdout p.csv --format json")
    (model,) = json.loads(out, parse_constant=pytest.fail)["models"]
    assert (status, model["threshold"], model["rule"], model["metrics"]["npv"]) == (0, "-inf", ">=", None)
    assert tuple(model["counts"].values()) == naive_counts(Y, P, -np.inf) == tuple(model["holdout"]["counts"].values())
    assert model["slices"]["north"]["positives"] == Y[::2].sum()


def test_text_has_plots_and_no_colour_codes(cutline):
    out = cutline("report --sample fraud --by region")[1]
    assert out.count("●") == 4
    assert "\x1b" not in out
    assert "DeLong, paired" in out


def test_csv_thresholds_give_their_own_counts(cutline):
    table = pl.read_csv(io.StringIO(cutline("report p.csv --format csv")[1]))
    assert table.height == len(set(P)) + 1
    assert table.filter("chosen")["threshold"].to_list() == [0.5]
    for threshold, *counts in table.select("threshold", "tp", "fp", "fn", "tn").rows():
        assert tuple(counts) == naive_counts(Y, P, threshold)


def test_users_text_stays_text(cutline):
    name = "=a|b <i>[x](y)\x1b[2J"
    saved("odd.csv", {"label": Y, name: P})
    assert r"=a\|b \<i>\[x\](y)" in cutline("report odd.csv --format markdown")[1]
    assert cutline("report odd.csv --format csv")[1].splitlines()[1].startswith("'=a")
    assert all(
        "\x1b" not in cutline(f"report odd.csv --format {format}")[1] for format in ("text", "markdown", "csv", "json")
    )


def test_the_printed_command_reproduces_the_record(cutline):
    saved("-it's $x.csv", {"a\nb": np.where(Y, "-o'k", "$(no)"), "p\x1b": P - 2})
    record = json.loads(cutline('report "./-it\'s $x.csv" "--positive=-o\'k" --threshold=-1.5 --format json')[1])
    again = json.loads(in_a_shell(record["command"] + " --format json"))
    for each in (record, again):
        del each["models"][0]["reasons"]
    assert again == record


def test_generated_data_is_reproduced_through_a_file():
    decision = decide(open_study(Request((GeneratedSource(Recipe(900, 0.1, seed=3)),), Options(goal="max f1"))))
    (model,) = json.loads(in_a_shell(command_for(decision) + " --format json"))["models"]
    assert tuple(model["counts"].values()) == cells(decision.study.models[0].at(decision.rules[0].threshold))


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("--require 'auc >= 0.6' --require 'rows >= 200 and skipped = 0'", 0, "Passed: auc >= 0.6"),
        ("--require 'recall >= 0.99'", 1, "misses by"),
        ("--threshold 2 --require 'precision >= 0'", 1, "it is undefined"),
        ("--goal 'max f1 where recall >= 1 and precision >= 1'", 1, "The nearest is"),
        ("--require 'roc_acu > 0.5'", 2, 'Did you mean "roc_auc"'),
        ("--score scroe", 2, 'Did you mean "score"'),
        ("--threshold nan", 2, "not a number"),
        ("--threshold 0.5 --goal 'max f1'", 2, "not both"),
        ("--cost-fp 1", 2, "both --cost-fp and --cost-fn"),
        ("--prevalence 2", 2, "between 0 and 1"),
        ("--format xml", 2, "--format"),
        ("--nonsense", 2, "--nonsense"),
        ("''", 2, "empty"),
        ("-o p.csv", 2, "is an input"),
        ("-o absent/out.json", 2, "Cannot write"),
        ("p.csv p.csv p.csv p.csv p.csv p.csv", 2, "at most 6"),
    ],
)
def test_exit_status(cutline, arguments, status, words):
    found, out, error = cutline(f"report p.csv {arguments}")
    assert found == status
    assert words in (error if status else out)
    assert status != 2 or (not out and error.count("\n") == 1)


def test_a_holdout_must_read_as_the_data_does(cutline):
    saved("other.csv", {"label": Y + 1, "score": P})
    assert 'has the class "2"' in cutline("report p.csv --holdout other.csv")[2]
    saved("other.csv", {"label": Y, "pred": P >= 0.5, "score": np.maximum(P, 1 - P)})
    assert "in only one of" in cutline("report p.csv --holdout other.csv")[2]


def test_a_gate_needs_a_source(cutline):
    assert cutline("report --require 'recall > 0'")[0] == 2


@pytest.mark.parametrize(
    "url", ["mysql://me:s3cret@127.0.0.1/db", "postgresql://me:s3cret@127.0.0.1/db", "sc://127.0.0.1/;token=s3cret"]
)
def test_secrets_stay_out_of_usage_errors(cutline, url):
    for arguments in (f"report '{url}'", f"generate -o x.csv '{url}'"):
        status, _, error = cutline(arguments)
        assert status == 2
        assert "s3cret" not in error


def test_a_missing_extra_says_how_to_install_it(cutline, monkeypatch):
    monkeypatch.setitem(sys.modules, "ibis", None)
    assert "pip install '.[spark]'" in cutline("report sc://127.0.0.1:1 --table t")[2]


def test_a_failed_write_leaves_the_old_file_and_no_draft():
    saved("out.json", "old")
    with pytest.raises(KeyboardInterrupt), writing(Path("out.json")) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in Path().iterdir()] == [("out.json", "old")]


@pytest.mark.usefixtures("cutline")
def test_pipes_and_no_terminal():
    for command in ("cat p.csv | cutline report -", "cutline report <(gzip -c p.csv)", "cutline p.csv"):
        assert f"TP {naive_counts(Y, P, 0.5)[0]:.0f}" in in_a_shell(command)


@pytest.mark.usefixtures("cutline")
def test_a_closed_output_pipe_is_quiet_and_keeps_the_status():
    reading, writing_end = os.pipe()
    os.close(reading)
    run = subprocess.run(
        [*CUTLINE, "report", "p.csv", "--require", "f1 > 0.99"], stdout=writing_end, stderr=subprocess.PIPE
    )
    os.close(writing_end)
    assert run.returncode == 1
    assert run.stderr.startswith(b"Failed")


def test_a_picture_goes_to_a_file_or_a_pipe_and_never_to_a_terminal(cutline, monkeypatch):
    assert cutline("report p.csv -o p.pdf")[0] == 0
    assert Path("p.pdf").read_bytes().startswith(b"%PDF")
    assert cutline("report p.csv --format svg")[1].startswith("<?xml")
    assert cutline("report p.csv -o p.jpg")[0] == 2 and not Path("p.jpg").exists()
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert "Pass -o figure.png" in cutline("report p.csv --format png")[2]


def test_every_command_is_known_before_the_parser_is_imported():
    from cutline_tui import cli, commands

    assert {name for name in commands.cli if not name.startswith("-")} == set(cli.COMMANDS)
