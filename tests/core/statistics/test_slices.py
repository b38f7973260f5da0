import numpy as np
import pytest
from scipy.stats import chi2_contingency

import cutline
from cutline.statistics.slices import differences, weakness
from cutline.statistics.tally import Tally
from tests.core import oracles
from tests.data import predictions
from tests.simulation import Study, false_marks


def marks(part, rest, slices):
    return differences(Tally(part), Tally(part + rest), slices)


def test_a_mark_appears_exactly_where_scipys_g_test_passes_bonferronis_level():
    random = np.random.default_rng(0)
    for _ in range(25):
        part = random.integers(5, 40, 4)
        rest = random.integers(5, 200, 4)
        for name in ("precision", "recall", "fpr"):
            hits, trials = np.transpose([oracles.shares(*cells)[name] for cells in (part, rest)])
            p = chi2_contingency([hits, trials - hits], lambda_="log-likelihood").pvalue
            # With this many slices and three rates, the p-value lies on the level.
            on_the_level = 0.05 / 3 / p
            direction = np.sign(hits[0] / trials[0] - hits[1] / trials[1])
            assert name not in marks(part, rest, on_the_level * 1.001)
            if direction:
                assert marks(part, rest, on_the_level * 0.999)[name] == direction


@pytest.mark.parametrize(("caught", "missed", "expected"), [(10, 10, {"recall": 1}), (9, 99, {}), (99, 9, {})])
def test_a_rate_needs_ten_rows_in_the_slice_and_ten_outside(caught, missed, expected):
    assert marks(np.array([caught, 0, 0, 0]), np.array([0, 0, missed, 0]), slices=2) == expected


def test_a_rate_that_is_zero_everywhere_is_not_marked():
    assert marks(np.array([20, 0, 0, 20]), np.array([90, 0, 0, 90]), slices=2) == {}


@pytest.mark.parametrize(
    ("part", "worst"),
    [
        ([20, 20, 30, 80], "recall"),
        ([40, 50, 10, 50], "fpr"),
        ([10, 30, 40, 70], "recall"),
        ([35, 70, 15, 30], "fpr"),
        ([49, 2, 1, 98], None),
    ],
)
def test_a_weakness_is_the_clearer_of_more_misses_and_more_false_alarms(part, worst):
    part, rest = np.array(part), np.array([400, 200, 100, 800])
    found = weakness(Tally(part), Tally(part + rest))
    if worst is None:
        assert found is None
        return
    hits, trials = np.transpose([oracles.shares(*cells)[worst] for cells in (part, rest)])
    g = chi2_contingency([hits, trials - hits], lambda_="log-likelihood").statistic
    assert found == pytest.approx((worst, *(hits / trials), g))


def test_weighted_slices_are_tested_as_independent_samples_of_their_effective_sizes():
    truth, scores = predictions(400)
    scores[:100] -= 0.3 * truth[:100]
    weights = np.random.default_rng(1).lognormal(size=400)
    whole, part = (
        cutline.evaluate(truth[rows], scores[rows], weight=weights[rows]).tally(0.5)
        for rows in (slice(400), slice(100))
    )
    hits, trials = np.transpose([side.share(("tp",), ("tp", "fn")) for side in (part, whole.without(part))])
    g = chi2_contingency([hits, trials - hits], lambda_="log-likelihood").statistic
    assert weakness(part, whole).evidence == pytest.approx(g)


def test_slices_are_marked_for_a_real_difference_and_not_for_noise():
    truth, scores = predictions(20_000)
    group = np.arange(20_000) % 40

    def marked(scores, **options):
        evaluation = cutline.evaluate(truth, scores, by=group, **options)
        found = {}
        for name, part in evaluation.slices("by").items():
            if signs := part.differences(0.5, evaluation.tally(0.5), 40):
                found[name] = signs
        return found

    skewed = scores + 0.25 * ((group == 7) & (truth == 0))
    assert marked(scores) == {}
    assert marked(skewed) == marked(skewed, prevalence=0.01) == {"7": {"precision": -1, "fpr": 1}}
    assert marked(skewed, weight=np.full(20_000, 9)) == marked(skewed)


@pytest.mark.parametrize("by", ["of subjects", "of rows"])
def test_clusters_do_not_make_marks_by_chance(by):
    assert false_marks(Study(30, 50, 0.8, rows_each=8), 60, by) <= 0.1


def test_a_difference_within_subjects_is_found_though_they_differ_far_more_among_themselves():
    random = np.random.default_rng(0)
    subject = np.arange(8000) // 200
    truth, device = random.integers(0, 2, (2, 8000))
    scores = random.normal(0, 2, 40)[subject] + truth + 0.8 * device + random.normal(size=8000)
    evaluation = cutline.evaluate(truth, scores, cluster=subject, by=device)
    assert evaluation.slices("by")["1"].differences(1, evaluation.tally(1), 2) == {"recall": 1, "fpr": 1}
