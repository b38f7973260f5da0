import numpy as np
import polars as pl
import pytest

import cutline
from cutline.tables.numbers import NumberReader, as_text, complement
from tests.core.tables.examples import CLEAN, assert_refused, assert_right, text
from tests.data import saved

FORMS = {
    "decimal commas": text("label;score\n", "{y};{c}"),
    "quoted decimal commas": text("label,score\n", '{y},"{c}"'),
    "spaces and decimal commas": text("label score\n", "{w} {c}"),
    "percentages": text("label,score\n", "{w},{p}%"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_answer(form):
    assert_right(cutline.load(saved("run[1].dat", FORMS[form])))


REFUSALS = {
    "words": (CLEAN.replace("\n", "\n1,about 0.5\n", 1), 'line 2: column "score" holds "about 0.5"'),
    "words in the first row": (text("label,score\nyes,high\n", "{w},{s}"), 'line 2: column "score" holds "high"'),
    "thousands or decimals": ("label\tscore\n0\t1,234\n1\t2,500\n0\t980\n", "decimals or thousands"),
    "control characters": ("label,score\n1,0.5\n0,0.4\n0,\x1b]52;c;eA==\x07\n", '"\ufffd]52;c;eA==\ufffd"'),
}


@pytest.mark.parametrize("fault", REFUSALS)
def test_refusals_name_the_file_and_the_cause(fault):
    assert_refused(*REFUSALS[fault])


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["1,234.5", "2,000", "3"], [1234.5, 2000, 3]),
        (["1.234,5", "2.000", "0,5"], [1234.5, 2000, 0.5]),
        (["1 234,5", "1,250", "−2"], [1234.5, 1.25, -2]),
        (["1.250", "3", "$4"], [1.25, 3, 4]),
    ],
)
def test_ambiguous_numbers_follow_their_column(values, expected):
    assert NumberReader().read(pl.Series(values)).floats.tolist() == expected


def test_the_decimal_mark_is_remembered_from_batch_to_batch():
    reader = NumberReader()
    reader.read(pl.Series(["0,5"]))
    assert reader.read(pl.Series(["1.234"])).floats.tolist() == [1234]


def test_missing_values_are_not_unread_but_undecidable_ones_are():
    values = pl.Series(["0,5", "0.5", " N/A", None, "1,234", "high"])
    assert NumberReader().read(values).unread.tolist() == [4, 5]


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_a_complement_is_the_decimal_one(dtype):
    assert complement(np.array([0.8], dtype))[0] == dtype(0.2)


def test_booleans_are_numbers_and_lists_can_be_text():
    assert NumberReader().read(pl.Series([True, False])).floats.tolist() == [1, 0]
    assert as_text(pl.Series([[1, 2], None])).to_list() == ["[1, 2]", None]


@pytest.mark.parametrize(
    "cell",
    ["tensor(0.93)", "tensor([0.93], device='cuda:0')", "np.float32(0.93)", "array([[0.93]], dtype=float32)"],
)
def test_a_number_is_read_from_inside_its_wrapper(cell):
    floats, unread = NumberReader().read(pl.Series([cell, ".", "#DIV/0!", "log(0.93)", "tensor([0.1, 0.9])"]))
    assert floats[0] == 0.93
    assert unread.tolist() == [3, 4]
