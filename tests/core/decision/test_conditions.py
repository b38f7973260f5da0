import math

import pytest

from cutline import CutlineError
from cutline.decision.conditions import Limit, parse_condition, split_conditions


@pytest.mark.parametrize(
    ("operator", "expected"),
    [(">=", "01111"), (">", "00001"), ("<=", "11110"), ("<", "10000"), ("=", "01110")],
)
@pytest.mark.parametrize("bound", [8, -8])
def test_a_value_within_the_tolerance_lies_on_the_bound(operator, expected, bound):
    limit = Limit(operator, bound)
    met = [limit.shortfall(bound + step, tolerance=0.25) == 0 for step in (-2.5, -2, 0, 2, 2.5)]
    assert met == [digit == "1" for digit in expected]


@pytest.mark.parametrize(
    ("limit", "value", "expected"),
    [
        (Limit(">=", 0.8), 0.6, 0.25),
        (Limit("<=", -4), 1, 1.25),
        (Limit("<=", 0), 3, 3),
        (Limit("<=", 1), math.nan, math.inf),
    ],
)
def test_a_shortfall_is_relative_to_the_bound(limit, value, expected):
    assert limit.shortfall(value, tolerance=0) == pytest.approx(expected)


def test_a_value_on_a_strict_bound_falls_just_short():
    assert 0 < Limit(">", 5).shortfall(5, tolerance=0) < 1e-6


@pytest.mark.parametrize(
    ("text", "name", "limit"),
    [
        ("recall>=0.9", "recall", Limit(">=", 0.9)),
        (" true positive rate  ≥ 90% ", "recall", Limit(">=", 0.9)),
        ("fpr ≤ 1", "fpr", Limit("<=", 1)),
        ("fpr =< 1e-3", "fpr", Limit("<=", 0.001)),
        ("lift => 2", "lift", Limit(">=", 2)),
        ("fn == 0", "fn", Limit("=", 0)),
        ("mcc > -0.5", "mcc", Limit(">", -0.5)),
        ("flagged < 1,500", "flagged", Limit("<", 1500)),
        ("flagged <= 5%", "flag_rate", Limit("<=", 0.05)),
    ],
)
def test_reading_a_condition(text, name, limit):
    condition = parse_condition(text)
    assert (condition.metric.name, condition.limit, condition.text) == (name, limit, " ".join(text.split()))


def test_conditions_are_split_by_and_and_by_commas_before_words():
    assert split_conditions("a<1 AND b<1,500, c<2&d<3 && e<4") == ["a<1", "b<1,500", "c<2", "d<3", "e<4"]


@pytest.mark.parametrize("text", ["recall", "recall >= high", "fp < inf", "0.1 < fpr < 0.2", "fp < 1 or fp < 2"])
def test_what_is_not_a_condition(text):
    with pytest.raises(CutlineError) as failure:
        parse_condition(f" {text} ")
    assert str(failure.value) == f'Cannot read the condition "{text}". Write one such as "recall >= 0.9".'


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("fpr <= 1.5", "fpr is never above 1. For a percentage, add a % sign."),
        ("mcc >= -5", "mcc is never above 1. For a percentage, add a % sign."),
        ("fp <= 5%", "fp is an amount, not a share. Give a plain number."),
    ],
)
def test_a_bound_in_the_wrong_units(text, why):
    with pytest.raises(CutlineError) as failure:
        parse_condition(text)
    assert str(failure.value) == f'In "{text}", {why}'
