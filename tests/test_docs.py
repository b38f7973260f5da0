"""The manual's commands and code run as written."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import pytest

from cutline.metrics.table import METRICS
from cutline_tui.cli import run_command

ROOT = Path(__file__).parents[1]
PAGES = "\n".join(path.read_text(encoding="utf-8") for path in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))))


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES, re.DOTALL)


LINES = [line for block in blocks("sh") for line in block.replace("\\\n", " ").splitlines()]


@pytest.fixture(autouse=True)
def beside_the_samples(in_a_scratch_folder):
    shutil.copytree(ROOT / "sample_data", "sample_data")


@pytest.mark.parametrize("line", [line for line in LINES if line.startswith("cutline") and "://" not in line])
def test_command(line, monkeypatch):
    monkeypatch.setenv("TERM", "dumb")
    assert run_command(shlex.split(line, comments=True)[1:]) == 0


@pytest.mark.parametrize("code", [block for block in blocks("python") if "explore(" not in block])
def test_code(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code)


def test_the_key_table_is_the_apps():
    assert runpy.run_path(str(ROOT / "docs/make_assets.py"))["key_table"]() in PAGES


def test_every_metric_is_defined():
    assert [name for name in METRICS if f"`{name}`" not in PAGES] == []
