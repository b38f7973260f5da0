import math

import pytest

from cutline.base import text

WORDINGS = [
    (text.inert, ["a\nb\x1b\u202e"], "a b\ufffd\ufffd"),
    (text.quoted, ["abc", 3], '"abc"'),
    (text.quoted, ["abcd", 3], '"abc…"'),
    (text.listed, ["a"], '"a"'),
    (text.listed, ["abc", "or"], '"a", "b" or "c"'),
    (text.listed, ["abcde", "and", 2], '"a", "b" and 3 more'),
    (text.suggestion, ["SCOR", ["Score", "label"]], ' Did you mean "Score"?'),
    (text.suggestion, ["xyz", ["score"]], ""),
    (text.plural, [1, "row"], "1 row"),
    (text.plural, [1200, "row"], "1,200 rows"),
    (text.shell_word, ["a b"], "'a b'"),
    (text.shell_word, ["a ~'\n"], "$'a ~\\x27\\x0a'"),
    (text.exact, [-0.0], "0"),
    (text.exact, [0.1 + 0.2], "0.30000000000000004"),
    (text.fixed, [-0.0001], "0.000"),
    (text.fixed, [math.nan], "—"),
    (text.rate, [0.8144], "0.814"),
    (text.rate, [0.0049], "0.0049"),
    (text.rate, [0.00996], "0.010"),
    (text.rate, [0.99987], "0.99987"),
    (text.rate, [-0.0004], "-0.00040"),
    (text.rate, [0], "0.000"),
    (text.rate, [1 - 1e-16], "1.000"),
    (text.rate, [1.0001], "1.000"),
    (text.rate, [math.nan], "—"),
    (text.rate_span, [(0.0001126, 0.001496), 0.0004], "0.00011–0.00150"),
    (text.rate_span, [(0.0003, 0.09), 0.02], "0.0003–0.090"),
    (text.rate_span, [(0, 0.00079), 0], "0.000–0.00079"),
    (text.rate_span, [(0.9, 0.9996), 0.98, 2], "0.90–0.9996"),
    (text.without_leading_zeros, ["-0.5 to 10.5"], "-.5 to 10.5"),
    (text.rough, [105.69], "106"),
    (text.rough, [36.251], "36.3"),
    (text.rough, [0.2291], "0.229"),
    (text.change, [0.5, 0.5004, text.rate], "−0.00040"),
    (text.change, [0.3, 0.1 + 0.2, text.rate], "+0.000"),
    (text.percent, [0.99996], "99.996%"),
    (text.percent, [1e-7], "0.00001%"),
    (text.percent, [1], "100%"),
    (text.percent, [0], "0%"),
    (text.amount, [0.01234], "0.0123"),
    (text.amount, [1234.5], "1,234.50"),
    (text.amount, [1234], "1,234"),
    (text.amount, [-123456.7], "-123,457"),
    (text.amount, [1e15], "1e+15"),
    (text.change, [2, 5], "−3"),
    (text.change, [5, 5], "+0"),
    (text.percent, [0.12345], "12.3%"),
    (text.span, [(0, 0.5), 1], "0.0–0.5"),
    (text.span, [(-0.5, 0.5), 1], "-0.5 to 0.5"),
    (text.p_value, [0.0001], "0.0001"),
    (text.p_value, [0.00009], "<0.0001"),
]


@pytest.mark.parametrize(("word", "arguments", "expected"), WORDINGS)
def test_wording(word, arguments, expected):
    assert word(*arguments) == expected


@pytest.mark.parametrize(
    ("typed", "number"),
    [("0.7%", 0.007), (" −1,500 ", -1500), ("inf", math.inf), ("0,5", None), ("nan", None), ("snan%", None)],
)
def test_typed_numbers(typed, number):
    assert text.typed_number(typed) == number


def test_a_class_that_is_a_number_takes_a_telling_columns_name():
    labels = ("churned", "y_true", "Label", "y", "a_very_long_name")
    assert [text.class_in_words("1", label) for label in labels] == ["churned=1", *["class 1"] * 4]
    assert text.class_in_words("spam", "kind") == "spam"
