from dataclasses import replace

import numpy as np
import pytest

import cutline
from cutline import UnmetGoal
from cutline.base.errors import RowsUnavailable
from cutline.base.notes import ConstantScore, OneClass, RunsBackwards
from cutline.base.progress import Progress
from cutline.ranking.ranking import Bands
from tests.data import cells, naive_counts, predictions, saved

COLUMNS = {
    "text": (["north", " north", "o'hare", None, "south"] * 120, 4),
    "fifty": (np.arange(600) % 50, 50),
    "numbers": ([None, *np.linspace(0.01, 987, 599).tolist()], 11),
    "dates": (np.datetime64("2025-01-01") + np.arange(600).astype("m8[D]"), 20),
    "tail": ([f"shop {row % 200}" for row in range(600)], 50),
    "flags": ([True, False, None] * 200, 3),
}


def test_an_evaluation_says_what_it_holds():
    evaluation = cutline.evaluate(["oak", "elm", "elm"] * 1000, np.arange(3000), positive="oak")
    assert repr(evaluation) == "<Evaluation of 'score': 3,000 rows, 1,000 of them 'oak'>"


@pytest.mark.parametrize(
    ("truth", "scores", "warnings"),
    [
        ([0, 0, 1, 1], [1, 2, 3, 4], []),
        ([1, 1, 1, 1, 0, 0, 0, 0], [1, 2, 3, 4, 5, 6, 7, 8], [RunsBackwards()]),
        ([1, 1, 1, 1, 0, 0, 0, 0], [1, 2, 3, 6, 4, 5, 7, 8], []),
        ([0, 0, 1, 1], [3, 3, 3, 3], [ConstantScore()]),
        ([1, 1, 1, 1], [1, 2, 3, 4], [OneClass()]),
    ],
)
def test_what_looks_wrong_beyond_chance_comes_before_what_was_assumed(truth, scores, warnings):
    evaluation = cutline.evaluate([*truth, 1], [*scores, None])
    assert evaluation.assumptions
    assert evaluation.notes == tuple(str(note) for note in (*warnings, *evaluation.assumptions))


def test_net_benefit_takes_the_threshold_as_typed():
    evaluation = cutline.evaluate([0, 1], np.array([0.8, 0.9], np.float32))
    assert evaluation.at("10%").net_benefit == pytest.approx((1 - 1 / 9) / 2, rel=1e-15)


def test_an_unmet_goal_holds_the_nearest_point():
    with pytest.raises(UnmetGoal) as failure:
        cutline.evaluate([0, 1, 0], [0.9, 0.7, 0.4]).choose("max tp where precision >= 0.9")
    assert cells(failure.value.nearest) == (1, 1, 0, 1)
    assert str(failure.value) == (
        'No threshold meets "max tp where precision >= 0.9". The nearest is score >= 0.5, with precision 0.500, tp 1.'
    )


def test_the_rule_follows_the_direction():
    assert str(cutline.evaluate([1, 0], [1, 2], lower_is_positive=True).rule_at(1.5)) == "score <= 1.5"


class Engine:
    """Counts two scores as one band until it is asked to split them."""

    def __init__(self, ranking):
        self.ranking = ranking
        self.split = []

    def split_at(self, cut):
        self.split.append(cut)
        return self.ranking

    def pairs_with(self, other, progress):
        return self.rows(progress) if other is self else None

    def rows(self, progress):
        progress.report("Reading")
        raise RowsUnavailable("The rows stay in the engine.")


@pytest.fixture
def in_bands():
    banded = cutline.evaluate([0, 1, 0, 1], [1, 1, 1, 3], prevalence=0.2)
    ranking = replace(banded.ranking, bands=Bands(lows=np.array([1.0, 3]), highs=np.array([2.0, 3])))
    return replace(banded, ranking=ranking, dataset=Engine(cutline.evaluate([0, 1, 0, 1], [1, 2, 1, 3]).ranking))


def test_only_a_threshold_inside_a_band_asks_the_engine_again(in_bands):
    assert (in_bands.at(2.5).recall, in_bands.at(1.5).recall) == (0.5, 1)
    assert in_bands.dataset.split == [1.5]


def test_bounds_are_at_the_prevalence(in_bands):
    assert in_bands.bounds["average_precision"] == pytest.approx(((1 + 0.1 / 0.9) / 2, 1))


def test_rows_in_an_engine_cannot_be_paired(in_bands):
    test = in_bands.compare(in_bands)
    assert (test.difference, test.method) == (0, "no test: pairing needs rows, which stay in the engine")


@pytest.mark.parametrize("file", ["p.csv", "p.parquet"])
@pytest.mark.parametrize("kind", COLUMNS)
def test_slices_split_the_rows_and_their_conditions_select_them(kind, file):
    truth, scores = predictions(600)
    column, count = COLUMNS[kind]
    slices = list(cutline.load(saved(file, {"label": truth, "score": scores, "a b": column})).slices("A B").values())
    assert len(slices) == count
    totals = np.sum([cells(each.evaluation.at(0.5)) for each in slices], axis=0)
    assert tuple(totals) == naive_counts(truth, scores, 0.5)
    for each in [*slices[:2], *slices[-2:]]:
        assert cells(cutline.load(file, where=each.where).at(0.5)) == cells(each.evaluation.at(0.5))


@pytest.mark.parametrize(("positives", "negatives", "small"), [(10, 10, False), (9, 50, True), (50, 9, True)])
def test_a_slice_is_small_below_ten_rows_of_a_class(positives, negatives, small):
    truth = [1] * positives + [0] * negatives
    slices = cutline.evaluate(truth, truth, by=["north"] * len(truth)).slices("by")
    assert (slices["north"].name, slices["north"].small) == ("north", small)


def test_a_slice_keeps_only_its_counts():
    truth, scores = predictions()
    scores[0] = np.nan
    whole = cutline.evaluate(truth, scores, by=["north", "south"] * 30)
    north = whole.slices("by")["north"]
    assert (whole.skipped, north.evaluation.skipped, north.evaluation.notes) == (1, 0, ())
    assert north.evaluation.compare(north.evaluation).paired is False
    with pytest.raises(RowsUnavailable, match=r"load the source with where=.*north"):
        north.evaluation.dataset.rows(Progress())
