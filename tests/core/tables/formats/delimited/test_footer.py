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


def test_a_single_column_has_no_footer():
    assert contents(opened(saved("p.csv", "label\nlow\nlow\nmean\n"))) == {"label": ["low", "low", "mean"]}
