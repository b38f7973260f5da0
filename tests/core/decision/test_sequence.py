import numpy as np
import pytest
from scipy.stats import binom

from cutline.decision.sequence import passes, plan_tests


def test_a_pass_hands_its_risk_on_and_a_failure_loses_it():
    risks, p_values, expected = zip(
        (0.03, 0.03, True),
        (0, 0.02, True),
        (0.01, 0.035, True),
        (0, 0.05, False),
        (0, 0, False),
        (0.01, 0.02, False),
        (0.005, 0.004, True),
        strict=True,
    )
    assert tuple(passes(np.array(p_values), np.array(risks))) == expected


@pytest.mark.parametrize("rows", [1, 14, 15.5, 300, 10**9])
@pytest.mark.parametrize("floor", [1e-300, 0.01, 0.5, 0.8, 0.999999])
@pytest.mark.parametrize("risk", [1e-9, 0.05, 0.99])
def test_a_plan_spends_the_risk_once_and_ends_at_every_row(rows, floor, risk):
    plan = plan_tests(rows, floor, risk)
    assert plan.risks.sum() == pytest.approx(risk)
    assert plan.risks[0] > 0
    assert (np.diff(plan.sizes, prepend=0) > 0).all()
    assert plan.sizes[-1] == rows


def test_starts_triple_their_hits_and_early_ones_get_most_risk():
    plan = plan_tests(300, 0.8, 0.049)
    starts = plan.risks > 0
    assert plan.sizes[starts].tolist() == [15, 48, 149]
    assert plan.risks[starts] == pytest.approx([0.036, 0.009, 0.004])


@pytest.mark.parametrize("floor", [0.2, 0.8])
def test_each_step_is_where_the_test_is_most_lenient(floor):
    plan = plan_tests(1000, floor, 0.05)
    steps = np.flatnonzero(plan.risks == 0)[:-1]
    sizes = plan.sizes[steps]
    held = plan.risks.cumsum()[steps]
    one_fewer, hits, one_more = (binom.isf(held, sizes + more, floor) for more in (-1, 0, 1))
    assert (one_fewer == hits).all()
    assert (one_more > hits).all()


def test_steps_are_about_one_percent_apart_among_many_rows():
    sizes = plan_tests(10**7, 0.8, 0.05).sizes
    large = sizes[sizes > 10_000]
    assert (large[1:] / large[:-1]).max() < 1.012
    assert len(sizes) < 1500
