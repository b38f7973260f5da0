import numpy as np
import polars as pl
import pytest

import cutline
from cutline.columns.column import Column
from cutline.columns.rules.subjects import repeated_subject
from tests.data import predictions, saved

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


def cluster(rows, **columns):
    truth, scores = predictions(rows)
    model = cutline.load(saved("p.csv", {"label": truth, "score": scores, **columns}))
    return model.ranking.clusters and (model.dataset.reading.cluster, model.ranking.clusters)


def test_a_repeated_subject_is_the_cluster_unless_that_is_switched_off():
    assert cluster(120, speaker=ROWS // 4) == ("speaker", 30)
    assert 'Rows that share a "speaker" may be alike' in cutline.load("p.csv").notes[0]
    assert cutline.load("p.csv", cluster="none").notes == ()


def test_a_category_with_an_id_is_no_cluster_but_a_thing_with_few_rows_is():
    assert cluster(120, store_id=ROWS % 25, visit_id=ROWS % 3) is None
    assert cluster(120, question_id=ROWS // 2) == ("question_id", 60)


def test_a_subject_is_found_in_a_table_that_is_sorted_by_visit():
    assert cluster(24_000, patient_id=np.arange(24_000) % 12_000) == ("patient_id", 12_000)
    assert cluster(24_000, patient_id=np.arange(24_000)) is None
    assert cutline.load("p.csv").notes == ()
