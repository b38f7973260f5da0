import numpy as np
import pytest

import cutline
from cutline import CutlineError
from cutline.base.progress import Progress
from cutline.tables.join import with_labels
from tests.core.tables.examples import IDS, SCORES, TRUTH, contents, table_of
from tests.data import cells, naive_counts, saved


def test_joining_labels():
    saved("s.csv", {"id": IDS, "target": SCORES})
    saved("l.parquet", {"id": np.append(IDS[::-1][:-2], 99.0), "target": np.append(TRUTH[::-1][:-2], 1)})
    for label in (None, "target"):
        evaluation = cutline.load("s.csv", labels_file="l.parquet", label=label)
        assert (cells(evaluation.at(0.5)), evaluation.skipped) == (naive_counts(TRUTH[2:], SCORES[2:], 0.5), 2)
        assert "Unmatched: 2 scores and 1 label" in " ".join(evaluation.notes)


@pytest.mark.parametrize(
    ("labels", "words"),
    [
        ({"id": [7, *IDS[1:]], "label": TRUTH}, '"7", for the second time'),
        ({"label": TRUTH[1:]}, "60 rows and l.csv has 59"),
        ({"case_id": IDS[::-1], "label": TRUTH}, "different orders"),
    ],
)
def test_unsafe_joins(labels, words):
    with pytest.raises(CutlineError, match=words):
        cutline.load(saved("s.csv", {"id": IDS, "score": SCORES}), labels_file=saved("l.csv", labels))


def test_keys_are_found_by_their_values_and_beat_row_numbers():
    files = [f"{i}.png" for i in IDS]
    for ours, theirs in [
        ({"file": files}, {"image": files[::-1]}),
        ({"index": IDS, "id": files}, {"index": IDS, "id": files[::-1]}),
    ]:
        evaluation = cutline.load(
            saved("s.csv", ours | {"score": SCORES}), labels_file=saved("l.csv", theirs | {"label": TRUTH[::-1]})
        )
        assert cells(evaluation.at(0.5)) == naive_counts(TRUTH, SCORES, 0.5)


def test_a_name_in_both_files_is_prefixed():
    scores = table_of(id=["a", "b", "c"], y=[0.1, 0.2, 0.3])
    joined = with_labels(scores, table_of(id=["c", "a", "z"], y=[1, 0, 1]), None, Progress())
    assert contents(joined)["labels.y"] == [0, None, 1]
    assert joined.truth_columns == {"labels.y": "y"}


@pytest.mark.parametrize(("keys", "words"), [([4, 5, 6], "in common"), ([1, None, 3], "row 2.*needs a key")])
def test_keys_that_pair_nothing(keys, words):
    with pytest.raises(CutlineError, match=words):
        with_labels(table_of(id=[1, 2, 3]), table_of(id=keys), None, Progress())
