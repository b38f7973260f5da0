import math
import sys
from decimal import Decimal
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cutline
from cutline.ranking.thresholds import shortest_decimal
from tests.data import naive_counts, predictions

SHORTEST = [
    (0.41, 0.52, 0.5),
    (0.2, 0.3, 0.3),
    (0.11, 0.19, 0.15),
    (0.99951, 0.99953, 0.99952),
    (0.3, 0.1 + 0.2, 0.1 + 0.2),
    (-3, 2, 0),
    (-3, 0, 0),
    (-1, 900, 0),
    (0, 0.8, 0.4),
    (2, 3, 3),
    (6, 10, 8),
    (0.6, 1, 1),
    (7, 17, 10),
    (0.98, math.inf, 1),
    (0.2, math.inf, 1),
    (5, math.inf, 6),
    (250, math.inf, 300),
    (-250, math.inf, 0),
    (-math.inf, 0.013, 0),
    (-math.inf, 1.5, 1),
    (-math.inf, -0.2, -1),
    (-math.inf, -250, -300),
    (-math.inf, math.inf, 0),
    (sys.float_info.max, math.inf, math.inf),
]


def test_shortest_decimals():
    assert [(low, high, shortest_decimal(low, high)) for low, high, _ in SHORTEST] == SHORTEST


def test_no_whole_number_in_a_gap_is_shorter_or_as_short_and_nearer_the_middle():
    ends = [1, 4, 8, 9, 10, 13, 19, 31, 77, 95, 99, 100, 104, 118, 260, 1001]
    for low, high in [*combinations(ends, 2), *combinations(sorted(-end for end in ends), 2)]:

        def fault(number, middle=(low + high) / 2):
            return len(Decimal(number).normalize().as_tuple().digits), abs(number - middle)

        found = shortest_decimal(low, high)
        assert low < found <= high
        digits, _ = fault(found)
        assert digits == min(map(fault, range(low + 1, high + 1)))[0]
        if len(str(low)) == len(str(high)):
            assert fault(found) == min(map(fault, range(low + 1, high + 1)))


@pytest.mark.parametrize("width", [32, 64])
@given(data=st.data())
@settings(max_examples=30)
def test_a_picked_threshold_gives_the_counts_it_was_picked_for(width, data):
    floats = st.floats(allow_nan=False, width=width)
    values = np.array(data.draw(st.lists(floats, min_size=1, max_size=6)), f"float{width}")
    scores = np.concatenate((values, np.nextafter(values, values.dtype.type(0))))
    evaluation = cutline.evaluate(np.arange(len(scores)) % 2, scores)
    for score in scores:
        typed = repr(evaluation.threshold_for(float(score)))
        assert evaluation.at(typed).flagged == (scores >= score).sum()


def test_a_threshold_is_short_in_the_type_of_the_scores():
    scores = np.array([np.nextafter(np.float32(0.7), 0), 0.7], np.float32)
    assert cutline.evaluate([0, 1], scores).choose().threshold == 0.7


def test_only_infinity_is_above_the_largest_number_of_a_type():
    assert shortest_decimal(float(np.finfo(np.float32).max), math.inf, np.float32) == math.inf


def test_a_threshold_is_never_minus_zero():
    assert repr(cutline.evaluate([1, 0], [-1, 1], lower_is_positive=True).choose().threshold) == "0.0"


@pytest.mark.parametrize(("rows", "rate", "digits"), [(20_000, 0.01, 9), (5000, 0.5, 2), (400, 0.5, 9), (5000, 0.3, 1)])
def test_stops_are_few_and_skip_at_most_two_percent(rows, rate, digits):
    truth, scores = predictions(rows, rate=rate, digits=digits)
    stops = cutline.evaluate(truth, scores).stops
    flagged = np.array([naive_counts(truth, scores, cut)[:2] for cut in stops])
    assert len(stops) <= 201
    assert (flagged[0].sum(), flagged[-1].sum()) == (rows, 0)
    for (low, high), step in zip(pairwise(stops), -np.diff(flagged, axis=0), strict=True):
        passed = set(scores[(scores >= low) & (scores < high)])
        assert step.any()
        assert (step <= 0.02 * flagged[0]).all() or len(passed) == 1


@pytest.mark.parametrize(("rows", "step"), [(1000, 10), (199, 1), (200, 2)])
@pytest.mark.parametrize("weighted", [False, True])
def test_stops_take_the_finest_step_that_keeps_them_few(rows, step, weighted):
    evaluation = cutline.evaluate(np.ones(rows), np.arange(rows), weight=np.ones(rows) if weighted else None)
    assert evaluation.stops == [*range(0, rows, step), math.inf]


def test_one_stop_too_many_takes_the_coarsest_step():
    evaluation = cutline.evaluate(np.arange(201) >= 100, np.arange(201))
    assert np.median(np.diff(evaluation.stops)) == 2


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([0.1, 0.2, 0.3], 0.5),
        ([0, 0, 1], 0.5),
        ([-2, 1, 9], 0),
        ([-0.5, 0.2, 0.3], 0),
        ([1, 2, 5], 2),
        ([0, 0.1, 0.2, 0.3, 0.4, 1.5], 0.3),
        ([-3, -2, -1, 0], -1),
    ],
)
def test_starting_threshold(scores, expected):
    assert cutline.evaluate(np.arange(len(scores)) % 2, scores).starting_threshold == expected


@pytest.mark.parametrize(("scores", "expected"), [([0.01, 0.02, 0.03], 0.5), ([1, 2, 3], 2)])
def test_starting_threshold_when_lower_is_positive(scores, expected):
    assert cutline.evaluate([1, 1, 0], scores, lower_is_positive=True).starting_threshold == expected


@pytest.mark.parametrize("stray", [np.inf, -np.inf])
def test_an_infinite_score_does_not_move_the_start(stray):
    assert cutline.evaluate([0, 0, 0, 1, 1], [0.1, 0.12, 0.13, 0.2, stray]).starting_threshold == 0.5
