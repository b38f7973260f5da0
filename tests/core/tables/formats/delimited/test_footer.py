import pytest

import cutline
from cutline.base.notes import FooterLeftOut
from tests.core.tables.examples import CLEAN, assert_right, contents, opened, text
from tests.data import saved

FORMS = {
    "totals": text("id,label,score\n", "{i},{y},{s}") + ",,\nTotal,24,30.1\n,,\n",
    "footer": CLEAN + "\n(60 rows)\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_answer(form):
    assert_right(cutline.load(saved("run[1].dat", FORMS[form])))


@pytest.mark.parametrize(
    ("last", "notes"),
    [
        ("Grand total:,3", [FooterLeftOut("line 4", "Grand total:", totals=True)]),
        ("#end", [FooterLeftOut("line 4", "#end", totals=False)]),
        ("made by hand,", [FooterLeftOut("line 4", "made by hand", totals=False)]),
        ("max,3", []),
        ("two words,3", []),
        ("2 words,", []),
        ("word,", []),
    ],
)
def test_a_last_line_is_left_out_only_if_it_cannot_be_data(last, notes):
    table = opened(saved("p.csv", f"name,score\nmax,0.1\nann,0.2\n{last}\n"))
    assert len(contents(table)["name"]) + len(notes) == 3
    assert table.notes == notes


@pytest.mark.parametrize("last", ["max,1,9.5", "Total,,", "Total,1,9000"])
def test_statistics_of_more_rows_than_are_compared(last):
    table = opened(saved("p.csv", "id,label,score\na,1,9.5\n" + "b,0,1.5\nc,1,2.5\n" * 3000 + last))
    assert len(contents(table)["id"]) == 6001


def test_a_single_column_has_no_footer():
    assert contents(opened(saved("p.csv", "label\nlow\nlow\nmean\n"))) == {"label": ["low", "low", "mean"]}


ROWS = "id,label,score\n" + "".join(f"n{i},{i % 2},0.{i + 1}\n" for i in range(8))


@pytest.mark.parametrize("last", ["#1041,0,0.3", "# a,1,0.5", "Total,1,0.35", "max,1,0.7", "Max,0,0.95", "min,0,0.3"])
def test_a_last_row_that_fits_is_data_whatever_its_name(last):
    table = opened(saved("p.csv", f"{ROWS}{last}\n"))
    assert (len(contents(table)["id"]), table.notes) == (9, [])


@pytest.mark.parametrize("last", ["Total,4,3.6", "mean,0.5,0.45", "mean,,0.4", "min,0,0.1\nmax,1,0.8", "n rows"])
def test_statistics_of_the_rows_are_not_data(last):
    table = opened(saved("p.csv", f"{ROWS}{last}\n"))
    assert (len(contents(table)["id"]), len(table.notes)) == (8, len(last.splitlines()))
