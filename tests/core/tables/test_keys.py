import polars as pl
import pytest

from cutline.tables.keys import Key, Side, choose_key, comparable, key_values
from tests.core.tables.examples import table_of

NAMES = ["a", "b", "c"]
CHOICES = {
    "an id beats another unique column": ({"name": NAMES, "id": NAMES}, None, Key("id", "id")),
    "fractions are no key": ({"x": [0.1, 0.2, 0.3]}, None, None),
    "two rows show nothing": ({"name": NAMES[:2]}, None, None),
    "position on request": ({"id": NAMES}, "position", None),
    "a column named position": ({"position": NAMES}, "position", Key("position", "position")),
}


@pytest.mark.parametrize("case", CHOICES)
def test_the_key_of_two_files_with_the_same_columns(case):
    columns, join_on, expected = CHOICES[case]
    table = table_of(**columns)
    side = Side(table, table.rows)
    assert choose_key(side, side, join_on) == expected


def test_a_column_that_is_unique_in_only_one_file_is_no_key():
    scores, labels = table_of(name=NAMES), table_of(name=["x", "x", "y"])
    assert choose_key(Side(scores, scores.rows), Side(labels, labels.rows), None) is None


@pytest.mark.parametrize(
    ("ours", "expected"), [(["7", "8", "10"], 3), (["07", "8", "10"], 2), (["+7", "8.0", "10"], 2)]
)
def test_keys_are_numbers_only_where_that_loses_nothing(ours, expected):
    first, second = comparable(key_values(pl.Series(ours)), key_values(pl.Series([7, 8, 10])))
    assert (first == second).sum() == expected
