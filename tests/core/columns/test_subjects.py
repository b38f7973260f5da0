import numpy as np
import polars as pl
import pytest

from cutline.columns.column import Column
from cutline.columns.rules.subjects import repeated_subject

ROWS = np.arange(120)


def chosen(**columns):
    found = repeated_subject(Column(name, pl.Series(values)) for name, values in columns.items())
    return found and found.name


@pytest.mark.parametrize("name", ["patient_id", "patientid", "Subject", "user_name", "session", "order_id", "id"])
def test_a_subject_is_one_only_if_it_repeats(name):
    assert chosen(**{name: ROWS // 3}) == name
    assert chosen(**{name: [*ROWS.astype(str), "NA", "NA", None, None]}) is None


def test_what_only_describes_a_subject_is_not_one():
    assert chosen(patient_age=ROWS // 3, user=ROWS % 2, visit=ROWS % 6, store_id=ROWS % 4, fold=ROWS % 30) is None


def test_a_person_comes_before_an_occasion_or_a_thing():
    assert chosen(item_id=ROWS // 5, visit_id=ROWS % 3, patient_id=ROWS // 3) == "patient_id"
    assert chosen(visit_id=ROWS % 3, eye_id=ROWS // 3) == "eye_id"
