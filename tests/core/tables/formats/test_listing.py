import os
from pathlib import Path

import pytest

import cutline
from cutline import CutlineError
from cutline.base.notes import FilesIgnored, LinksIgnored
from tests.core.tables.examples import CLEAN, contents, opened
from tests.data import saved


def test_links_are_followed_and_nothing_is_read_twice():
    saved("out/v2/a.csv", "id,score\n1,0.1\n")
    saved("elsewhere/b.csv", "id,score\n2,0.2\n")
    for link, target in {"more": "../elsewhere", "latest": "v2", "v2/loop": "..", "up": ".."}.items():
        os.symlink(target, f"out/{link}")
    table = opened("out")
    assert contents(table)["id"] == ["2", "1"]
    assert LinksIgnored(("latest", "up", "v2/loop")) in table.notes


@pytest.mark.parametrize("target", ["gone", "link"])
def test_a_broken_link_is_refused(target):
    saved("out/a.csv", CLEAN)
    os.symlink(target, "out/link")
    with pytest.raises(CutlineError, match="out/link is a broken link"):
        opened("out")


def test_an_unreadable_subfolder_is_refused(monkeypatch):
    saved("out/a.csv", CLEAN)
    saved("out/shut/b.csv", CLEAN)
    iterdir = Path.iterdir

    def guarded(path):
        if path.name == "shut":
            raise PermissionError(13, "Permission denied", str(path))
        return iterdir(path)

    monkeypatch.setattr(Path, "iterdir", guarded)
    with pytest.raises(CutlineError, match="out/shut: Permission denied"):
        opened("out")


def test_what_is_left_out_by_name_is_noted():
    for name in ("_kind=a/a.csv", "readme_scores.csv", "_b.csv", "_temporary/c.csv", "_SUCCESS", ".a.csv.crc"):
        saved(f"out/{name}", CLEAN)
    table = opened("out")
    assert len(contents(table)["score"]) == 120
    assert FilesIgnored(("_b.csv", "_temporary")) in table.notes


@pytest.mark.parametrize("folder", ["all", "all/table", "all/table/data/day=1"])
@pytest.mark.parametrize(
    ("marker", "kind"),
    [("_delta_log/0.json", "Delta"), ("metadata/v1.metadata.json", "Iceberg"), (".hoodie/hoodie.properties", "Hudi")],
)
def test_a_table_with_a_log_is_refused_by_name(folder, marker, kind):
    saved("all/table/data/day=1/a.csv", CLEAN)
    saved(f"all/table/{marker}", "{}")
    with pytest.raises(CutlineError, match=kind):
        cutline.load(folder)
