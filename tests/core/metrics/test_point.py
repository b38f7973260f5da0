import pytest
from sklearn.metrics import fbeta_score

import cutline
from cutline.metrics.lookup import find_metric
from tests.data import cells

# At 0.5, TP is 4, FP is 1, FN is 2 and TN is 3.
TRUTH = [1, 1, 1, 1, 0, 1, 1, 0, 0, 0]
SCORES = [0.9] * 5 + [0.1] * 5


def point(**options):
    return cutline.evaluate(TRUTH, SCORES, cost_fp=2, cost_fn=3, **options).at(0.5)


@pytest.mark.parametrize(
    ("name", "working"),
    [
        ("precision", "4 / 5"),
        ("accuracy", "7 / 10"),
        ("cost", "2 + 6"),
        ("f2", "5·4 / (5·4 + 1 + 4·2)"),
        ("mcc", "(4·3 − 1·2) / √(product of the margins)"),
        ("kappa", "2·(4·3 − 1·2) / ((4+1)(1+3) + (4+2)(2+3))"),
        ("balanced_accuracy", "(0.667 + 0.750) / 2"),
        ("youden", "0.667 + 0.750 − 1"),
        ("flagged", "4 + 1"),
        ("lift", "0.800 / ((4 + 2) / 10)"),
        ("net_benefit", "(4 − 1·t/(1−t)) / 10"),
        ("fn", "2"),
    ],
)
def test_the_working_holds_the_counts(name, working):
    assert point().working(find_metric(name)) == working


def test_counts_of_rows_are_integers_and_nothing_else_is():
    plain = point()
    assert {type(value) for value in (*cells(plain), plain.flagged)} == {int}
    others = (plain.cost, plain.recall, point(weight=[1] * 10).tp, point(prevalence=0.6).tp)
    assert {type(value) for value in others} == {float}


def test_any_f_score_can_be_asked_for():
    assert point()["f3"] == pytest.approx(fbeta_score(TRUTH, [score > 0.5 for score in SCORES], beta=3))


def test_a_point_shows_its_cells_and_lists_its_metrics():
    assert repr(point()) == "Point(threshold=0.5, tp=4, fp=1, fn=2, tn=3)"
    assert {"threshold", "tn", "recall"} <= set(dir(point()))
    assert "f0.5" not in dir(point())
    with pytest.raises(AttributeError, match="recal"):
        _ = point().recal
