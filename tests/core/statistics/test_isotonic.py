import subprocess
import sys
import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cutline
from cutline.base import threads
from cutline.ranking.ranking import UNSCALED, ClassScores, Ranking
from cutline.statistics import isotonic
from cutline.statistics.isotonic import fit_isotonic
from tests.core import oracles
from tests.core.oracles import Case
from tests.data import cases, predictions


def assert_fit_matches(case, lower_is_positive=False):
    given = replace(case, scores=-case.scores) if lower_is_positive else case
    fit = given.evaluate(lower_is_positive=lower_is_positive).calibration.isotonic
    steps = [fit.step_at(score) for score in case.scores]
    np.testing.assert_allclose(fit.rates[steps], oracles.isotonic(case), atol=1e-10)
    np.testing.assert_allclose(fit.sizes, np.bincount(steps, case.masses))
    if case.weight is None:
        assert (np.diff(fit.rates) > 0).all()


@given(cases(), st.sampled_from([None, 0.02]), st.booleans(), st.booleans())
@settings(max_examples=150, derandomize=True)
def test_the_fit_matches_scikit_learn(rows, prevalence, lower_is_positive, infinite):
    truth, scores, weights = rows
    if infinite:
        scores = np.where(abs(scores) > 1, np.copysign(np.inf, scores), scores)
    assert_fit_matches(Case(truth, scores, weights, prevalence), lower_is_positive)


@pytest.mark.parametrize("chunk", [333, 1 << 18])
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize(("rate", "digits"), [(0.5, 12), (0.5, 3), (0.95, 12), (0.9, 1), (0.03, 12)])
def test_skipping_and_chunks_lose_no_step(rate, digits, weighted, chunk, monkeypatch):
    monkeypatch.setattr(isotonic, "_CHUNK", chunk)
    weights = np.random.default_rng(1).lognormal(0, 2, 20_000) if weighted else None
    truth, scores = predictions(20_000, rate=rate, digits=digits)
    assert_fit_matches(Case(truth, scores.astype(np.float32), weights))


@pytest.mark.parametrize("heavy", [0.001, 30, 1e6])
def test_one_heavy_negative_swallows_the_steps_below_it(heavy):
    shares = np.linspace(0.01, 0.99, 500)
    truth = np.repeat([1, 0], [500, 501])
    scores = np.concatenate((shares, shares, [0.9]))
    assert_fit_matches(Case(truth, scores, np.concatenate((shares, 1 - shares, [heavy]))))


def test_weights_that_are_lost_in_rounding_lose_no_step():
    truth, scores = predictions(5000, digits=9)
    weights = np.where(np.random.default_rng(2).random(5000) < 0.7, 1e-30, 1)
    found = cutline.evaluate(truth, scores, weight=weights).calibration
    without = cutline.evaluate(truth[weights == 1], scores[weights == 1]).calibration
    assert found.discrimination == pytest.approx(without.discrimination, rel=1e-12)


@pytest.mark.parametrize("label", [0, 1])
def test_one_class_is_one_step(label):
    fit = cutline.evaluate([label] * 3, [0.2, 0.4, 0.9]).calibration.isotonic
    assert (fit.cuts.tolist(), fit.rates.tolist(), fit.step_at(0)) == ([0.2], [label], 0)


def test_memory_is_bounded_even_when_nothing_can_be_skipped(monkeypatch):
    monkeypatch.setattr(isotonic, "_CHUNK", 1 << 11)
    monkeypatch.setattr(threads, "WORKERS", 2)
    evens = np.arange(0.0, 1_000_000, 2)
    ranking = Ranking(ClassScores(evens, len(evens)), ClassScores(evens + 1, len(evens)))
    tracemalloc.start()
    fit = fit_isotonic(ranking, UNSCALED)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert fit.rates.tolist() == [0.5]
    assert peak < evens.nbytes / 4


def test_a_summary_imports_neither_scipy_nor_scikit_learn():
    code = "import sys, cutline; cutline.evaluate([0, 1], [0.2, 0.7]).summary; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"scipy", "sklearn"} & set(modules)
