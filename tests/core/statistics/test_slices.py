import numpy as np
import pytest
from scipy.stats import chi2_contingency

import cutline
from cutline.metrics.counts import Counts
from cutline.metrics.deployment import Deployment
from cutline.metrics.point import Point
from cutline.ranking.ranking import ByClass
from cutline.statistics.slices import differences
from tests.core import oracles
from tests.data import predictions


def marks(part, rest, slices, scales=(1, 1)):
    by_cell = np.tile(scales, 2)
    point = Point(0.5, Counts(*(part * by_cell)), whole=False)
    overall = Point(0.5, Counts(*((part + rest) * by_cell)), whole=False)
    return differences(point, overall, Deployment(scales=ByClass(*scales)), slices)


@pytest.mark.parametrize("scales", [(1, 1), (0.07, 1.6)])
def test_a_mark_appears_exactly_where_scipys_g_test_passes_bonferronis_level(scales):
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
            assert name not in marks(part, rest, on_the_level * 1.001, scales)
            if direction:
                assert marks(part, rest, on_the_level * 0.999, scales)[name] == direction


@pytest.mark.parametrize(("caught", "missed", "expected"), [(10, 10, {"recall": 1}), (9, 99, {}), (99, 9, {})])
def test_a_rate_needs_ten_rows_in_the_slice_and_ten_outside(caught, missed, expected):
    assert marks(np.array([caught, 0, 0, 0]), np.array([0, 0, missed, 0]), slices=2) == expected


def test_a_rate_that_is_zero_everywhere_is_not_marked():
    assert marks(np.array([20, 0, 0, 20]), np.array([90, 0, 0, 90]), slices=2) == {}


def test_slices_are_marked_for_a_real_difference_and_not_for_noise_or_with_weights():
    truth, scores = predictions(20_000)
    group = np.arange(20_000) % 40

    def marked(scores, **options):
        evaluation = cutline.evaluate(truth, scores, by=group, **options)
        found = {}
        for name, part in evaluation.slices("by").items():
            if signs := part.differences(part.evaluation.at(0.5), evaluation.at(0.5), 40):
                found[name] = signs
        return found

    skewed = scores + 0.25 * ((group == 7) & (truth == 0))
    assert marked(scores) == {}
    assert marked(skewed) == marked(skewed, prevalence=0.01) == {"7": {"precision": -1, "fpr": 1}}
    assert marked(skewed, weight=np.ones(20_000)) == {}
