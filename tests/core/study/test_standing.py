"""A baseline must say the same of its rows whether they are at hand or only on record."""

import json
from types import SimpleNamespace

import numpy as np
import pytest

import cutline
from cutline import CutlineError
from cutline.base.progress import Progress
from cutline.study.against import pairs_with
from tests.data import naive_counts, predictions, saved

TRUTH, SCORES = predictions(200)
COLUMNS = {"label": TRUTH, "score": SCORES, "g": ["a"] * 80 + ["b"] * 120}


def decided(**options):
    return cutline.decide(saved("p.csv", COLUMNS), **options)


def on_record(**options):
    return saved("d.json", json.dumps(decided(**options)))


@pytest.mark.parametrize("is_saved", [False, True])
def test_each_slice_is_gated_against_the_same_slice_of_the_baseline(is_saved):
    baseline = on_record(threshold=0.7, by="g") if is_saved else "score >= 0.7"
    record = decided(threshold=0.4, by="g", baseline=baseline, require="tp >= baseline in every slice")
    expected = {
        name: tuple(naive_counts(TRUTH[rows], SCORES[rows], cut)[0] for cut in (0.4, 0.7))
        for name, rows in (("a", slice(80)), ("b", slice(80, None)))
    }
    assert {each["slice"]: (each["value"], each["baseline"]) for each in record["requirements"]} == expected


def test_a_record_without_those_slices_cannot_gate_them():
    with pytest.raises(CutlineError, match='The baseline has no slices by "g"'):
        decided(by="g", baseline=on_record(), require="tp >= baseline in every slice")


def test_what_the_baseline_leaves_undefined_fails_its_gate_and_has_no_change():
    record = decided(threshold=0, baseline=on_record(threshold=2), require="precision >= baseline")
    (verdict,) = record["requirements"]
    assert (verdict["met"], verdict["value"], verdict["shortfall"]) == (False, TRUTH.mean(), None)
    against = record["models"][0]["against_baseline"]
    assert (against["change"]["precision"], against["intervals"]["precision"]) == (None, None)
    assert against["change"]["recall"] == 1


@pytest.mark.parametrize("count", [-1, float("inf")])
def test_a_saved_count_that_no_rows_could_give_is_refused(count):
    record = decided()
    record["models"][0]["counts"]["fp"] = count
    with pytest.raises(CutlineError, match="fp"):
        decided(baseline=saved("d.json", json.dumps(record)))


def test_a_baseline_is_paired_only_with_the_same_rows_at_the_same_weights():
    def pairs(truth, weights):
        ours = cutline.evaluate(TRUTH, SCORES, weight=np.full(200, 2))
        theirs = cutline.evaluate(truth, SCORES**2, weight=weights)
        return pairs_with(ours, SimpleNamespace(model=theirs), Progress())

    assert pairs(TRUTH, np.full(200, 2)).rows == 200
    assert pairs(TRUTH, np.arange(200) % 3 + 1) is None
    assert pairs(TRUTH[::-1], np.full(200, 2)) is None
