import json

import pytest

import cutline
from cutline.tables.nested import flattened
from tests.core.tables.examples import FRAME, assert_refused, assert_right, contents, opened, text
from tests.data import saved

FORMS = {
    "json lines": text("", '{{"label": {y}, "score": {s}}}', "\r\n\r\n"),
    "json with nan": text("", '{{"label": "{w}", "x": NaN, "out": {{"score": {s}}}, "tags": ["a"]}}'),
    "json records": json.dumps(FRAME.to_dicts(), indent=1),
    "json lists": json.dumps(FRAME.to_dict(as_series=False) | {"model": "x"}),
    "json wrapped": json.dumps({"model": "x", "predictions": FRAME.to_dicts()}),
    "json by column": json.dumps({c.name: dict(enumerate(c)) for c in FRAME}),
    "json by row": json.dumps(dict(enumerate(FRAME.to_dicts()))),
    "json values": json.dumps(FRAME.rows()),
    "json split": json.dumps({"columns": FRAME.columns, "data": FRAME.rows()}),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_answer(form):
    assert_right(cutline.load(saved("run[1].dat", FORMS[form])))


REFUSALS = {
    "broken json": ('{"label": 1, "score": 0.5}\n\n{"label": 0, "sco', "line 3: this is not valid JSON"),
    "two json tables": (json.dumps({"train": FRAME.to_dicts(), "test": FRAME[:9].to_dicts()}), "several tables"),
    "deep json": ('{"a":' * 100_000 + "1" + "}" * 100_000, "nested more than 32"),
}


@pytest.mark.parametrize("fault", REFUSALS)
def test_refusals_name_the_file_and_the_cause(fault):
    assert_refused(*REFUSALS[fault])


def test_failed_calls_are_skipped_and_late_keys_are_found():
    failures = '{"label": 1, "result": "timeout"}\n' * 200
    evaluation = cutline.load(saved("p.jsonl", failures + text("", '{{"label": {y}, "result": {{"score": {s}}}}}')))
    assert (evaluation.name, evaluation.rows, evaluation.skipped) == ("result.score", 60, 200)


def test_blank_lines_count_towards_a_place():
    table = opened(saved("p.jsonl", '{"a": 1}\n\n  \n{"a": 2}\n'))
    assert [table.place(place) for place in table.head.places] == ["line 1", "line 4"]


def test_an_error_in_a_document_names_its_line():
    assert_refused('[\n{"a": 1},\n{"a": }\n]', "line 3: this is not valid JSON")


def test_brackets_in_text_are_not_nesting():
    row = json.dumps({"note": '"' + "[" * 40}) + "\n"
    assert opened(saved("p.jsonl", row * 2)).head.size == 2


def test_values_take_the_richest_shape_in_their_column():
    rows = '{"a": [1, 2], "b": {"c": 1}}\n{"a": 3, "b": "failed"}\n{"a": null, "b": {"c": NaN}}\n'
    assert contents(flattened(opened(saved("p.jsonl", rows)))) == {
        "a.0": [1, 3, None],
        "a.1": [2, None, None],
        "b.c": [1, None, None],
        "b.text": [None, "failed", None],
    }


def test_lists_of_floats_are_vectors_and_other_lists_are_rows():
    assert opened(saved("p.json", "[[0.1, 0.9], [0.6, 0.4]]")).columns == ["score"]
    assert opened(saved("p.json", "[[1, 0.9], [0, 0.4]]")).columns == ["column 1", "column 2"]


def test_a_lone_object_is_one_row():
    assert contents(opened(saved("p.json", '{"label": 1, "score": 0.5}'))) == {"label": [1], "score": [0.5]}


def test_lines_keep_their_types():
    assert contents(opened(saved("p.jsonl", {"score": [0.1, 0.9]}))) == {"score": [0.1, 0.9]}


def test_rows_under_data_need_no_list_of_columns():
    assert opened(saved("p.json", '{"data": [{"score": 0.5}]}')).columns == ["score"]


def test_nesting_is_limited_across_lines_too():
    assert_refused("[\n" * 100_000 + "]\n" * 100_000, "nested more than 32")


def test_a_spark_vector_among_irregular_values():
    vector = {"type": 0, "size": 2, "indices": [1], "values": [0.3, 0.7]}
    assert contents(flattened(opened(saved("p.json", json.dumps([[{}, vector]])))))["column 2.1"] == [0.3]
