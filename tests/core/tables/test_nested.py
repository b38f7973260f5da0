import pytest

import cutline
from cutline.tables.nested import flattened
from tests.core.tables.examples import assert_right, contents, table_of, text
from tests.data import saved

FORMS = {
    "vector": text("label,probability\n", '{y},"[{q},{s}]"'),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_answer(form):
    assert_right(cutline.load(saved("run[1].dat", FORMS[form])))


def test_a_lone_item_keeps_the_name_and_a_long_list_stays_whole():
    table = table_of(score=[[0.9]], pair=[[0.1, 0.9]], embedding=[[0.0] * 101])
    assert flattened(table).columns == ["score", "pair.0", "pair.1", "embedding"]


def test_pairs_are_read_by_class():
    cat, dog = {"p": 0.2, "label": "cat"}, {"p": 0.8, "label": "dog"}
    table = table_of(out=[[cat, dog], [dog, cat]])
    assert contents(flattened(table)) == {"out.cat": [0.2, 0.2], "out.dog": [0.8, 0.8]}


def test_sparse_and_dense_spark_vectors():
    sparse = {"type": 0, "size": 2, "indices": [1], "values": [1.0]}
    dense = {"type": 1, "size": None, "indices": None, "values": [0.3, 0.7]}
    assert contents(flattened(table_of(p=[sparse, dense]))) == {"p.0": [0, 0.3], "p.1": [1, 0.7]}


def test_text_among_vectors_stays_to_be_reported():
    table = table_of(p=["[0.1 0.9]", "[0.4, 0.6]", "timed out"])
    assert contents(flattened(table))["p.1"] == ["0.9", "0.6", "timed out"]


@pytest.mark.parametrize("spelling", ["(0.1, 0.9)", "{0.1,0.9}", "[np.float32(0.1), np.float32(0.9)]", "[[0.1, 0.9]]"])
def test_vectors_in_other_spellings(spelling):
    table = table_of(p=[spelling, None, spelling, "(timed, out)"])
    assert contents(flattened(table))["p.1"] == ["0.9", None, "0.9", "(timed, out)"]


def test_a_number_in_parentheses_is_no_vector():
    assert flattened(table_of(p=["(0,5)", "(1,5)"])).columns == ["p"]


def test_pairs_that_name_no_class_are_read_by_position():
    table = table_of(out=[[{"x": 1, "y": 2}, {"x": 3, "y": 4}]])
    assert flattened(table).columns == ["out.0.x", "out.0.y", "out.1.x", "out.1.y"]


def test_a_sparse_vector_is_as_long_as_its_size():
    sparse = {"type": 0, "size": 3, "indices": [1], "values": [1.0]}
    assert contents(flattened(table_of(p=[sparse]))) == {"p.0": [0], "p.1": [1], "p.2": [0]}
