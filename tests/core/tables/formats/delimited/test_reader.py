import csv

import pytest

import cutline
from cutline import CutlineError
from cutline.base.progress import Progress
from cutline.tables.numbers import NumberReader
from tests.core.tables.examples import (
    CLEAN,
    assert_refused,
    assert_right,
    contents,
    opened,
    text,
)
from tests.data import saved

FORMS = {
    "no last line end": CLEAN.strip(),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr cr lf": CLEAN.replace("\n", "\r\r\n"),
    "double spaced": CLEAN.replace("\n", "\n\n"),
    "prose": text("note,label,score\n", '"a; b | c, ""d""\ne {i}",{y},{s}'),
    "empty last column": text("label,score,note\n", "{y},{s},"),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_answer(form):
    assert_right(cutline.load(saved("run[1].dat", FORMS[form])))


REFUSALS = {
    "header alone": ("label,score\n", "no rows"),
    "long row": (CLEAN + "1,0,9\n0,0.2\n", "line 62: the row has 3 fields where the table has 2. Put quotes"),
    "long first row": (CLEAN.replace("\n", "\n1,0,9\n", 1), "line 2: the row has 3 fields"),
    "short row": (text("label,score,x\n", "{y},{s},1") + "1,1\n0,0.2,1\n", "line 62: the row has 2 fields"),
    "long row below a blank line": (CLEAN + "\n1,0,9\n0,0.2\n", "line 63: the row has 3 fields"),
    "cut short": (CLEAN + "1", "line 62: the row has 1 field where the table has 2. Complete"),
    "unquoted decimal commas": (text("label,score\n", "{y},{c}"), "line 2: the row has 3 fields"),
    "stray quote": (text("x,label,score\n", "a,{y},{s}") + '"5, 6 pipe,1,0.3\nb,0,0.1\n', "line 62: a quote"),
    "wide": ("a," * 30_000 + "\n" + "1," * 30_000, "limit is 20,000"),
}


@pytest.mark.parametrize("fault", REFUSALS)
def test_refusals_name_the_file_and_the_cause(fault):
    assert_refused(*REFUSALS[fault])


@pytest.mark.parametrize("filler", ["7," * 70, '"a, ""b"" ' + '",' + "c," * 30])
def test_wide_rows_are_checked_although_only_some_columns_are_parsed(filler):
    extra = len(next(csv.reader([filler]))) - 1
    rows = [f"{filler}{i % 2},0.{i}" for i in range(9000)]
    header = "".join(f"x{i}," for i in range(extra)) + "label,score\n"
    rows[8000:8002] = "," * (extra + 1), f"{filler},"
    evaluation = cutline.load(saved("p.csv", header + "\n".join(rows)))
    assert (evaluation.rows, evaluation.skipped) == (8998, 1)
    rows[8500:8502] = f"{filler}1,0,9", f"{filler}1"
    with pytest.raises(CutlineError, match=f"line 8,502: the row has {extra + 3} fields"):
        cutline.load(saved("p.csv", header + "\n".join(rows)))


def test_large_text_keeps_its_line_numbers_across_blocks():
    rows = [f'"two\nlines {i}",{i % 2},0.{i}' for i in range(60_000)]
    dataset = cutline.load(saved("p.csv", "text,label,score\n" + "\n".join(rows))).dataset
    places = dataset.rows(Progress()).places[[59_999, 5, 30_000]]
    fetched = dataset.fetch(places, Progress())
    assert fetched.places_in_words[0] == "line 120,000"
    assert fetched.frame["text"].to_list() == ["two\nlines 59999", "two\nlines 5", "two\nlines 30000"]
    rows[50_000] = "x,1,high"
    assert_refused("text,label,score\n" + "\n".join(rows), 'line 100,002: column "score" holds "high"')


def test_an_empty_line_in_a_single_column_is_a_missing_value():
    assert contents(opened(saved("p.csv", "score\n0.1\n\n0.3\n"))) == {"score": ["0.1", None, "0.3"]}


def test_a_point_among_decimal_commas_marks_thousands():
    table = opened(saved("p.csv", "label;score\n1;0,5\n0;1.234\n"))
    [batch] = table.batches(["score"], numeric=["score"])
    assert table.numbers(batch, "score", NumberReader()).tolist() == [0.5, 1234]


def test_a_row_of_empty_quotes_is_blank():
    assert contents(opened(saved("p.csv", 'a,b\n1,2\n"",""\n3,4\n')))["a"] == ["1", "3"]
