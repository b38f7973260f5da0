import numpy as np
import pytest

import cutline
from cutline import CutlineError
from cutline.tables.where import RowFilter, sql_name, sql_text
from tests.core.tables.examples import IDS, SCORES, TRUTH, table_of
from tests.data import saved


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("Amount > 9", 50),
        ("region = 'north' and amount < 10", 5),
        ("label = '1' and amount >= 0", TRUTH.sum()),
        ("new", 30),
        ("day >= '2026-02-01'", 29),
        ("day < date '2026-01-03'", 2),
        ("region is null", 0),
    ],
)
def test_where(where, expected):
    saved(
        "p.csv",
        {
            "label": TRUTH,
            "score": SCORES,
            "amount": IDS,
            "region": ["north ", "south"] * 30,
            "new": IDS < 30,
            "day": np.datetime64("2026-01-01") + IDS.astype("m8[D]"),
        },
    )
    if expected:
        assert cutline.load("p.csv", where=where).rows == expected
    else:
        with pytest.raises(CutlineError, match="No row"):
            cutline.load("p.csv", where=where)


@pytest.mark.parametrize(
    "where", ["score > avg(score)", "score > 0.5 oops", "score", "label = north", "score > 'x'", "1); drop"]
)
def test_bad_filters(where):
    with pytest.raises(CutlineError, match="--where"):
        cutline.load(saved("p.csv", {"label": TRUTH, "score": SCORES}), where=where)


def test_where_orders_dates_and_numbers_by_value_or_refuses():
    times = [f"2024-01-01T{i % 24:02}:00:00" for i in IDS]
    saved("p.csv", {"label": TRUTH, "score": SCORES, "t": times, "us": ["02/01/2024"] * 60, "id": IDS})
    assert {cutline.load("p.csv", where=f"t >= '2024-01-01{gap}12:00:00'").rows for gap in "T "} == {24}
    for where in ("us >= '02/01/2023'", "id < '9'"):
        with pytest.raises(CutlineError, match="--where"):
            cutline.load("p.csv", where=where)


def passing(table, condition):
    return RowFilter(table, condition).mask(table.head).tolist()


@pytest.mark.parametrize("values", [[1.0, float("nan"), None], ["1", "nan", "NA"]])
def test_a_missing_number_passes_no_comparison(values):
    assert passing(table_of(x=values), "x > 0") == [True, False, False]


def test_a_missing_boolean_is_not_false():
    assert passing(table_of(x=["False", "TRUE", "NA"]), "not x") == [True, False, False]


def test_quoted_names_and_text_mean_only_themselves():
    name, value = 'a "b" c', "it's max(1)"
    table = table_of(**{name: [value, "other"]})
    assert passing(table, f"{sql_name(name)} = {sql_text(value)}") == [True, False]


def test_too_many_brackets():
    with pytest.raises(CutlineError, match="200 brackets"):
        RowFilter(table_of(x=[1]), "(" * 201 + "x > 0" + ")" * 201)


def test_a_word_among_numbers_is_reported_when_they_are_compared():
    with pytest.raises(CutlineError, match='row 3: column "x" holds "many"'):
        passing(table_of(x=["1", "2", "many"]), "x > 1")
