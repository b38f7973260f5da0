import bz2
import lzma
import tarfile
import zipfile

import pytest

import cutline
from cutline import CutlineError
from tests.core.tables.examples import CLEAN, assert_right
from tests.data import saved


def zipped(members):
    with zipfile.ZipFile("p.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return "p.zip"


@pytest.mark.parametrize("library", [bz2, lzma])
def test_compressions(library):
    assert_right(cutline.load(saved("p.bin", library.compress(CLEAN.encode()))))


def test_a_zip_of_one_table():
    assert_right(cutline.load(zipped({"run/": "", "run/p.csv": CLEAN, "__MACOSX/run/._p.csv": "x", "README.md": "x"})))


def test_a_tar_of_one_table():
    with tarfile.open("p.tgz", "w:gz") as archive:
        archive.add(saved("run/p.csv", CLEAN))
    assert_right(cutline.load("p.tgz"))


@pytest.mark.parametrize(
    ("members", "words"),
    [({"a.csv": CLEAN, "_b.csv": CLEAN}, '"a.csv" and "_b.csv"'), ({}, "no data"), ({"m/data.pkl": "x"}, "pickle")],
)
def test_archives_without_one_table(members, words):
    with pytest.raises(CutlineError, match=words):
        cutline.load(zipped(members))
