"""The manual's commands and code run as written, and what it shows is what the program gives."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from cutline.metrics.table import METRICS
from cutline_tui.cli import run_command
from docs import make_assets

ROOT = Path(__file__).parents[1]
PAGES = "\n".join(path.read_text(encoding="utf-8") for path in make_assets.PAGES)


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGES, re.DOTALL)


LINES = [line for block in blocks("sh") for line in block.replace("\\\n", " ").splitlines()]
NEEDS_A_SERVER_OR_A_TERMINAL = re.compile("://|--follow")
COMMANDS = [line for line in LINES if line.startswith("cutline") and not NEEDS_A_SERVER_OR_A_TERMINAL.search(line)]


@pytest.fixture(autouse=True)
def beside_the_samples(in_a_scratch_folder):
    shutil.copytree(ROOT / "sample_data", "sample_data")


@pytest.mark.parametrize("line", COMMANDS)
def test_command(line, monkeypatch):
    monkeypatch.setenv("TERM", "dumb")
    assert run_command(shlex.split(line, comments=True)[1:]) == 0


@pytest.mark.parametrize("code", [block for block in blocks("python") if "explore(" not in block])
def test_code(code, capsys):
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code)


@pytest.mark.parametrize("page", make_assets.PAGES, ids=lambda page: page.name)
def test_output_and_pictures_are_the_programs(page):
    fresh = make_assets.fresh_files(page)
    stale = [path.name for path, text in fresh.items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "Run python docs/make_assets.py, and check that the prose still fits."


def test_the_key_table_is_in_the_manual():
    assert make_assets.key_table() in PAGES


def test_the_first_picture_moves_and_is_light():
    picture = (ROOT / "docs/pictures/drag.svg").read_text(encoding="utf-8")
    assert "@keyframes" in picture
    assert len(set(re.findall(r"TP \d+", picture))) > 10
    assert len(picture.encode()) < 1_000_000


@pytest.mark.parametrize("page", make_assets.PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text(encoding="utf-8")):
        target = (page.parent / file if file else page).read_text(encoding="utf-8", errors="replace")
        headings = re.findall(r"^#+ (.*)", target.lower(), re.MULTILINE)
        assert not anchor or anchor in [heading.replace(".", "").replace(" ", "-") for heading in headings]


def test_every_metric_is_defined():
    assert [name for name in METRICS if f"`{name}`" not in PAGES] == []
