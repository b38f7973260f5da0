import math

import numpy as np
import pytest
from scipy import optimize, stats

from cutline.statistics.distributions import Z_95, t_for
from cutline.statistics.shares import Share, koopman, wilson
from tests.core import oracles


@pytest.mark.parametrize(("hits", "trials"), [(0, 9), (1, 1), (3, 10), (158, 194)])
def test_wilson_matches_scipy(hits, trials):
    assert wilson(hits, trials) == pytest.approx(oracles.wilson(hits, trials), rel=1e-12)


def test_wilson_is_exact_at_the_extremes():
    assert {(wilson(0, trials)[0], wilson(trials, trials)[1]) for trials in range(1, 200)} == {(0, 1)}
    assert wilson(0, 0) is None


@pytest.mark.parametrize("counts", [(36, 40, 16, 80), (3, 10, 1, 500), (10, 10, 4, 9), (0, 20, 5, 30), (7, 9, 0, 50)])
def test_at_koopmans_ends_the_likeliest_rates_are_just_rejected(counts):
    hits, trials = np.array(counts[::2]), np.array(counts[1::2])
    ends = koopman(Share(*counts[:2]), Share(*counts[2:]))
    assert (ends[0] == 0, ends[1] == math.inf) == tuple(hits == 0)
    for ratio in (end for end in ends if 0 < end < math.inf):
        both = np.array([ratio, 1])
        likeliest = optimize.minimize_scalar(
            lambda rate, both=both: -stats.binom.logpmf(hits, trials, both * rate).sum(),
            bounds=(0, 1 / both.max()),
            options={"xatol": 1e-12},
        )
        rates = both * likeliest.x
        assert ((hits - trials * rates) ** 2 / (trials * rates * (1 - rates))).sum() == pytest.approx(Z_95**2, rel=1e-4)


def test_koopman_needs_a_hit_and_both_classes():
    assert koopman(Share(0, 5), Share(0, 5)) is koopman(Share(1, 5), Share(0, 0)) is None


@pytest.mark.parametrize(("freedom", "within"), [(2, 0.01), (5, 2e-4), (30, 1e-7), (math.inf, 1e-12)])
def test_students_quantile(freedom, within):
    assert t_for(Z_95, freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=within)
