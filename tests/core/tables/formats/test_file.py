import gzip

import pytest

import cutline
from cutline import CutlineError
from cutline.tables.formats import file
from tests.core.tables.examples import (
    CLEAN,
    assert_refused,
    assert_right,
    text,
)
from tests.data import saved

FORMS = {
    "mark": "\ufeff" + CLEAN,
    "cr": CLEAN.replace("\n", "\r"),
    "gzip": gzip.compress(CLEAN.encode()),
    "zstd": file.zstd.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_answer(form):
    assert_right(cutline.load(saved("run[1].dat", FORMS[form])))


REFUSALS = {
    "cut gzip": (gzip.compress(CLEAN.encode())[:-30], "cut short"),
    "cut zstd": (file.zstd.compress(CLEAN.encode())[:-30], "cut short"),
}


@pytest.mark.parametrize("fault", REFUSALS)
def test_refusals_name_the_file_and_the_cause(fault):
    assert_refused(*REFUSALS[fault])


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "cp1252"])
def test_other_encodings_need_naming(encoding):
    saved("p.csv", text("é,label,score\n", "{i},{y},{s}").encode(encoding))
    assert_right(cutline.load("p.csv", encoding=encoding))
    with pytest.raises(CutlineError, match=r"is not UTF-8 text.*--encoding"):
        cutline.load("p.csv")


def test_a_line_past_the_limit(monkeypatch):
    monkeypatch.setattr(file, "MAX_LINE", 1 << 20)
    with pytest.raises(CutlineError, match="longer than the limit"):
        cutline.load(saved("p.csv", "label,score\n1," + "9" * 3_000_000))


def test_pieces_end_with_a_line_and_lose_nothing():
    pieces = list(file.File("p.csv", CLEAN.encode()).pieces(None, size=50))
    assert b"".join(piece.text for piece in pieces) == CLEAN.encode()
    assert all(piece.text.endswith(b"\n") for piece in pieces)
    assert pieces[0].fraction == len(pieces[0].text) / len(CLEAN)
