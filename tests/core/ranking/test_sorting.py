import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cutline.ranking import sorting
from cutline.ranking.sorting import sort_in_place, sorted_with_order


def assert_stably_sorted(scores):
    ranked, order = sorted_with_order(scores)
    np.testing.assert_array_equal(order, scores.argsort(kind="stable"))
    np.testing.assert_array_equal(ranked, np.sort(scores))
    assert not np.shares_memory(ranked, scores)


@given(st.lists(st.floats(allow_nan=False), max_size=50))
def test_the_fast_argsort_is_a_stable_argsort(values):
    assert_stably_sorted(np.array(values + [np.nextafter(value, 0) for value in values]))


@pytest.mark.parametrize("values", [[], [3], [2, 1], [0.0, -0.0, 0.0], [-1, -2, 5, -3]])
@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_short_arrays_and_signs(values, kind):
    assert_stably_sorted(np.array(values, kind))


@pytest.mark.parametrize("centres", [[1], [1, 2, 3], [-2, -1, 1, 2], [-1e-320, 1e-320]])
def test_near_equal_scores_across_stretches(centres, monkeypatch):
    monkeypatch.setattr(sorting, "_NUMBERED_AT_ONCE", 7)
    monkeypatch.setattr(sorting, "_SETTLED_AT_ONCE", 16)
    random = np.random.default_rng(0)
    assert_stably_sorted(random.choice(centres, 300) * (1 + random.integers(0, 2000, 300) * 2.0**-52))


@pytest.mark.parametrize("workers", [1, 2, 8])
def test_sorting_on_threads(workers, monkeypatch):
    monkeypatch.setattr(sorting, "WORKERS", workers)
    random = np.random.default_rng(0)
    arrays = [random.random(size) for size in (120_001, 0, 50)]
    expected = [np.sort(array) for array in arrays]
    sort_in_place(*arrays)
    assert all(map(np.array_equal, arrays, expected))
