import numpy as np
import pytest

from cutline.ranking import draining, squares
from cutline.ranking.draining import sorted_by_first, tail_sums
from cutline.ranking.squares import TailSquares

SCORES = {
    "distinct": lambda random, size: random.normal(size=size),
    "narrow": lambda random, size: random.random(size, np.float32),
    "mostly one value": lambda random, size: random.normal(size=size) * (random.random(size) < 0.3),
    "few values": lambda random, size: random.choice([-np.inf, -0.0, 0.0, 0.5, np.inf], size),
}


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(draining, "CHUNK", 50)
    monkeypatch.setattr(squares, "_AT_ONCE", 64)


@pytest.mark.parametrize("size", [0, 1, 199, 201, 1000])
@pytest.mark.parametrize("kind", SCORES)
def test_rows_are_sorted_stably_and_whole(kind, size):
    scores = SCORES[kind](np.random.default_rng(size), size)
    ranked, positions = sorted_by_first([scores.copy(), np.arange(size)])
    assert positions.tolist() == scores.argsort(kind="stable").tolist()
    assert ranked.tolist() == sorted(scores.tolist())


def test_large_columns_give_up_their_memory():
    columns = [np.random.default_rng(0).random(1000) for _ in range(2)]
    sorted_by_first(columns)
    assert [len(column) for column in columns] == [50, 50]


@pytest.mark.parametrize("size", [0, 1, 31, 32, 33, 50, 63, 64, 65, 128, 333])
def test_sums_from_every_index(size):
    weights = np.random.default_rng(size).integers(1, 9, size) / 2
    tail = tail_sums(weights.copy())
    assert tail.tolist() == [weights[index:].sum() for index in range(size + 1)]

    expected = np.array([(weights[index:] ** 2).sum() for index in range(size + 1)])
    anywhere = np.random.default_rng(0).integers(0, size + 1, 40)
    for index in (np.arange(size + 1), anywhere, anywhere[:0], 0, size):
        assert TailSquares(tail)[index].tolist() == expected[index].tolist()
