import numpy as np
import pytest

import cutline
from cutline import CutlineError
from tests.core.tables.examples import SCORES, TRUTH, assert_right, contents, opened


def test_arrays():
    np.savez("p.npz", y_true=TRUTH, y_prob=np.column_stack((1 - SCORES, SCORES)), seed=4)
    np.save("table.npy", np.column_stack((TRUTH, SCORES)).astype(">f8"))
    np.save("scores.npy", SCORES)
    np.save("y.npy", TRUTH.astype(bool))
    for evaluation in (
        cutline.load("p.npz"),
        cutline.load("table.npy"),
        cutline.load("scores.npy", labels_file="y.npy"),
    ):
        assert_right(evaluation)


def test_pickled_arrays_are_never_loaded():
    np.save("p.npy", np.array([{}, {}], object))
    with pytest.raises(CutlineError, match="pickled"):
        cutline.load("p.npy")


def test_long_text_is_read():
    np.save("label.npy", np.array(["negative", "positive"]))
    assert contents(opened("label.npy")) == {"label": ["negative", "positive"]}


def test_bytes_are_text_and_a_list_of_classes_is_no_column():
    np.savez("p.npz", label=np.array([b"a", b"b", b"a"]), classes=np.array(["a", "b"]))
    assert contents(opened("p.npz")) == {"label": ["a", "b", "a"]}


@pytest.mark.parametrize(("shape", "words"), [(4, '"b" has 4'), ((3, 2, 2), "not a column or a table")])
def test_arrays_that_make_no_table(shape, words):
    np.savez("p.npz", a=np.ones(3), b=np.ones(shape))
    with pytest.raises(CutlineError, match=words):
        opened("p.npz")
