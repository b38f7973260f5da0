import numpy as np
import polars as pl
import pytest

import cutline
from cutline import CutlineError
from tests.data import cells, predictions

Y, P = predictions()


@pytest.mark.parametrize("wrap", [list, np.array, pl.Series])
def test_arrays_of_any_kind(wrap):
    evaluation = cutline.evaluate(wrap(["yes", "no", None, "yes"]), wrap([0.9, 0.2, 0.5, None]))
    assert (cells(evaluation.at(0.5)), evaluation.skipped) == ((1, 0, 0, 1), 2)


def test_evaluate_leaves_its_arguments_alone_and_checks_them():
    scores = P.copy()
    cutline.evaluate(np.ones(60), scores)
    assert (scores == P).all()
    for arguments, words in [((Y, P[1:]), "differ in length"), (([], []), "no rows"), ((P, Y), "not classes")]:
        with pytest.raises(CutlineError, match=words):
            cutline.evaluate(*arguments)
    with pytest.raises(CutlineError, match="not negative"):
        cutline.evaluate(Y, P, weight=-P)
