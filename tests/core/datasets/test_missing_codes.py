import numpy as np
import pytest

import cutline
from tests.data import cells, naive_counts, predictions, saved

Y, P = predictions()


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("code", [-1, -999, 999])
def test_a_code_among_probabilities_is_refused_with_both_ways_out(code, lower):
    saved("p.csv", {"label": Y, "prob": np.append(code, P[1:])})
    with pytest.raises(cutline.CutlineError, match=f"--where 'prob <> {code}', or pass --score prob"):
        cutline.load("p.csv", lower_is_positive=lower)
    assert cells(cutline.load("p.csv", where=f"prob <> {code}").at(0.5)) == naive_counts(Y[1:], P[1:], 0.5)
    assert cutline.load("p.csv", score="prob").rows == 60


@pytest.mark.parametrize("scores", [np.append(-1, 2 * P[1:] - 1), np.arange(60) % 3 - 1, np.append(-2, P[1:])])
def test_other_scales_may_end_at_such_a_number(scores):
    assert cutline.load(saved("p.csv", {"label": Y, "score": scores})).rows == 60
