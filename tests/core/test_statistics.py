import numpy as np
import pytest
from hypothesis import given
from scipy.stats import binomtest, norm
from sklearn import metrics

import cutline
from cutline.base.progress import Progress
from cutline.statistics.intervals import wilson
from tests.data import cases, cells, naive_counts, predictions, saved


def wins(truth, scores):
    positive, negative = scores[truth == 1, None], scores[truth == 0]
    return (positive > negative) + 0.5 * (positive == negative)


def delong_variance(pairs):
    return pairs.mean(1).var(ddof=1) / pairs.shape[0] + pairs.mean(0).var(ddof=1) / pairs.shape[1]


@given(cases())
def test_delong_interval_matches_the_pairwise_definition(case):
    truth, scores, _ = case
    pairs, found = wins(truth, scores), cutline.evaluate(truth, scores).roc_auc_interval
    if min(pairs.shape) < 2:
        assert found is None
    else:
        half = norm.ppf(0.975) * np.sqrt(delong_variance(pairs))
        assert found == pytest.approx(np.clip([pairs.mean() - half, pairs.mean() + half], 0, 1), abs=1e-9)


@pytest.mark.parametrize(("hits", "trials"), [(0, 9), (3, 10), (10, 10), (158, 194)])
def test_wilson_matches_scipy(hits, trials):
    assert wilson(hits, trials) == pytest.approx(tuple(binomtest(hits, trials).proportion_ci(method="wilson")))


@pytest.mark.parametrize("rows", [300, 4000])
def test_the_bootstrap_of_counts_matches_a_bootstrap_of_rows(rows):
    truth, scores = predictions(rows, digits=6)
    draws = np.random.default_rng(1).integers(0, rows, (400, rows))
    expected = np.quantile([metrics.average_precision_score(truth[i], scores[i]) for i in draws], [0.025, 0.975])
    found = cutline.evaluate(truth, scores).average_precision_interval
    assert found == pytest.approx(expected, abs=0.12 * np.ptp(expected))
    assert found == cutline.evaluate(truth[::-1], scores[::-1]).average_precision_interval


def test_weights_give_no_intervals():
    evaluation = cutline.evaluate(*predictions(), weight=np.full(60, 1000))
    assert set(evaluation.intervals(evaluation.at(0.5)).values()) == {None}


@pytest.mark.parametrize("weights", [None, np.arange(1, 501)])
def test_calibration(weights):
    truth, scores = predictions(500, digits=2)
    found = cutline.evaluate(truth, scores, weight=weights).calibration
    assert found.brier == pytest.approx(metrics.brier_score_loss(truth, scores, sample_weight=weights))
    assert found.log_loss == pytest.approx(metrics.log_loss(truth, scores, sample_weight=weights))
    masses = np.ones(500) if weights is None else weights
    members = [(scores >= each.low) & (scores <= each.high) for each in found.bins]
    assert len(members) == 10
    assert (np.sum(members, axis=0) == 1).all()
    assert found.ece == pytest.approx(sum(abs(masses[m] @ (truth - scores)[m]) for m in members) / masses.sum())


def test_scores_that_are_not_probabilities_have_rates_and_no_losses():
    found = cutline.evaluate([0, 0, 1, 1], [1, 2, 2, 5]).calibration
    assert (found.brier, found.log_loss, found.ece) == (None, None, None)
    assert [each.rate for each in found.bins] == [0, 0.5, 1]


@pytest.fixture
def two_models():
    truth, first = predictions(200, digits=2)
    return truth, first, (first + np.random.default_rng(3).normal(0, 0.3, 200)).round(1)


def assert_paired(found, truth, first, second):
    gaps = wins(truth, first) - wins(truth, second)
    assert found.method == "DeLong, paired"
    assert (found.difference, found.z) == pytest.approx((gaps.mean(), gaps.mean() / np.sqrt(delong_variance(gaps))))


def test_paired_test_uses_the_rows_that_both_models_scored(two_models):
    truth, first, second = two_models
    second[:10] = np.nan
    a, b = cutline.load_all(saved("p.csv", {"label": truth, "a": first, "b": second}), score=["a", "b"])
    assert_paired(a.compare(b), truth[10:], first[10:], second[10:])
    right_a, right_b = ((scores[10:] >= 0.5) == truth[10:] for scores in (first, second))
    assert a.compare(b).pairs.only_right(0.5, 0.5) == ((right_a & ~right_b).sum(), (right_b & ~right_a).sum())


def test_files_are_paired_only_by_a_key(two_models):
    truth, first, second = two_models
    ids = np.arange(200)
    files = (
        saved("a.csv", {"id": ids, "label": truth, "score": first}),
        saved("b.parquet", {"id": ids[::-1], "label": truth[::-1], "score": second[::-1]}),
    )
    a, b = cutline.load_all(*files)
    spread = np.sqrt(sum(delong_variance(wins(truth, scores)) for scores in (first, second)))
    assert (a.compare(b).method, a.compare(b).z) == (
        "DeLong, unpaired",
        pytest.approx((a.roc_auc - b.roc_auc) / spread),
    )
    a, b = cutline.load_all(*files, join_on="id")
    assert_paired(a.compare(b), truth, first, second)


COLUMNS = {
    "text": (["north", " north", "o'hare", None, "south"] * 120, 4),
    "fifty": (np.arange(600) % 50, 50),
    "numbers": ([None, *np.linspace(0.01, 987, 599).tolist()], 11),
    "dates": (np.datetime64("2025-01-01") + np.arange(600).astype("m8[D]"), 20),
    "tail": ([f"shop {i % 200}" for i in range(600)], 50),
    "flags": ([True, False, None] * 200, 3),
}


@pytest.mark.parametrize("file", ["p.csv", "p.parquet"])
@pytest.mark.parametrize("kind", COLUMNS)
def test_slices_split_the_rows_and_their_conditions_select_them(kind, file):
    (truth, scores), (column, count) = predictions(600), COLUMNS[kind]
    slices = cutline.load(saved(file, {"label": truth, "score": scores, "a b": column})).slices("A B")
    assert len(slices) == count
    totals = np.sum([cells(each.evaluation.at(0.5)) for each in slices.values()], axis=0)
    assert tuple(totals) == naive_counts(truth, scores, 0.5)
    for each in [*list(slices.values())[:2], *list(slices.values())[-2:]]:
        assert cells(cutline.load(file, where=each.where).at(0.5)) == cells(each.evaluation.at(0.5))


def test_slices_are_marked_for_a_real_difference_and_not_for_noise():
    truth, scores = predictions(20_000)
    group = np.arange(20_000) % 40

    def marked(scores):
        evaluation = cutline.evaluate(truth, scores, by=group)
        slices = list(evaluation.slices("by").values())
        found = {each.name: each.differences(each.evaluation.at(0.5), evaluation.at(0.5), 40) for each in slices}
        return {name: marks for name, marks in found.items() if marks}

    assert marked(scores) == {}
    assert marked(scores + 0.25 * ((group == 7) & (truth == 0))) == {"7": {"precision": -1, "fpr": 1}}


@pytest.mark.parametrize("file", ["p.csv", "p.parquet", "p.jsonl"])
def test_rows_behind_a_cell(file):
    truth, scores = predictions(digits=6)
    origin = cutline.load(
        saved(file, {"text": [f"a,\n{i}" for i in range(60)], "label": truth, "score": scores})
    ).dataset
    rows = origin.rows(Progress())
    missed = sorted(np.flatnonzero((truth == 1) & (scores < 0.5)), key=lambda i: scores[i])
    fetched = origin.fetch(rows.places[rows.cell("fn", 0.5).page(0, 99)], Progress())
    where, frame = fetched.places, fetched.frame
    assert frame["text"].to_list() == [f"a,\n{i}" for i in missed]
    assert where[0] == {"p.csv": f"line {2 + 2 * missed[0]}", "p.parquet": f"row {missed[0] + 1}"}.get(
        file, f"line {missed[0] + 1}"
    )
    assert set(rows.flipped(0.3, 0.6).page(0, 99)) == set(np.flatnonzero((scores >= 0.3) & (scores < 0.6)))
    saved(file, {"label": truth, "score": scores})
    with pytest.raises(cutline.CutlineError, match="has changed"):
        origin.fetch(rows.places[:1], Progress())
