import json
from contextlib import suppress
from itertools import zip_longest

import numpy as np
import pytest

import cutline
from cutline import CutlineError
from cutline.base.notes import ListPerClass
from tests.core.tables.examples import SCORES, TRUTH, assert_right, contents, opened
from tests.data import saved

HIGH, LOW = SCORES[TRUTH == 1].tolist(), SCORES[TRUTH == 0].tolist()
SAME = LOW[: len(HIGH)]


def as_json(lists):
    return saved("p.json", json.dumps(lists))


def as_npz(lists):
    np.savez("p.npz", **lists)
    return "p.npz"


def as_csv(lists):
    rows = [list(lists), *zip_longest(*lists.values(), fillvalue="")]
    return saved("p.csv", "".join(f"{first},{second}\n" for first, second in rows))


@pytest.mark.parametrize("save", [as_json, as_npz, as_csv])
class TestTwoLists:
    def test_they_give_the_same_answer(self, save):
        assert_right(cutline.load(save({"neg_scores": LOW, "pos_scores": HIGH})))

    @pytest.mark.parametrize(
        ("names", "labels"),
        [
            (("genuine", "impostor"), ("genuine", "impostor")),
            (("scoresFake", "scoresReal"), ("fake", "real")),
            (("target_scores", "non_target_scores"), ("target", "non_target")),
        ],
    )
    def test_equal_lengths_need_the_names_of_classes(self, save, names, labels):
        table = opened(save(dict(zip(names, (HIGH, SAME), strict=True))))
        assert contents(table) == {"label": np.repeat(labels, len(HIGH)).tolist(), "score": HIGH + SAME}
        assert table.notes == [ListPerClass(names)]
        assert table.place(len(HIGH) + 2) == f'item 2 of "{names[1]}"'

    def test_positive_can_name_a_list(self, save):
        assert_right(cutline.load(save({"oak": HIGH, "elm": LOW}), positive="oak"))

    @pytest.mark.parametrize("second", [SAME, LOW])
    @pytest.mark.parametrize(
        "names", ["y_true y_score", "fpr tpr", "xgb rf", "p0 p1", "model_a model_b", "train_scores test_scores"]
    )
    def test_other_pairs_are_not_classes(self, save, names, second):
        with suppress(CutlineError):
            assert opened(save(dict(zip(names.split(), (HIGH, second), strict=True)))).columns == names.split()

    def test_each_rows_two_probabilities_are_not_classes(self, save):
        lists = {"prob_pos": HIGH, "prob_neg": [1 - score for score in HIGH]}
        assert opened(save(lists)).columns == list(lists)


@pytest.mark.parametrize(
    "document",
    [
        {"name": "x", "out": {"pos": HIGH, "neg": LOW}, "roc": {"fpr": HIGH, "tpr": HIGH}},
        {"positive": {"scores": HIGH}, "negative": {"scores": LOW}},
        {"y_true": TRUTH.tolist(), "y_score": SCORES.tolist(), "top": {"pos": HIGH[:3], "neg": LOW[:4]}},
    ],
)
def test_lists_one_level_down_yield_to_a_table_with_labels(document):
    assert_right(cutline.load(as_json(document)))


def test_several_pairs_are_refused():
    pair = {"pos": HIGH, "neg": LOW}
    with pytest.raises(CutlineError, match='"dev" and "test"'):
        opened(as_json({"dev": pair, "test": pair}))
