"""However the lines fall into blocks, the table is the one that they make together."""

import json
import math
import random

import numpy as np
import pytest

import cutline
from cutline.base.progress import Progress
from cutline.tables.formats.json import lines, parsing
from cutline.tables.nested import flattened
from tests.core.tables.examples import assert_refused, contents, opened
from tests.data import saved


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch):
    monkeypatch.setattr(lines, "BLOCK", 300)
    monkeypatch.setattr(lines, "HEAD_ROWS", 3)
    monkeypatch.setattr("cutline.tables.table.HEAD_ROWS", 3)


def written(rows, **style):
    return saved("p.jsonl", "".join(json.dumps(row, **style) + "\n" for row in rows))


USUAL = {"n": 1, "judge": {"score": 2}, "probs": [1, 2], "raw": '{"a": "b\\"", "c": [1]}: "x": NaN,', "none": None}
AS_USUAL = {"n": 1, "judge.score": 2, "probs.0": 1, "probs.1": 2, "raw": USUAL["raw"]}
SURPRISES = {
    "a key": ({"error": "slow"}, {"error": "slow"}),
    "an inner key": ({"judge": {"score": 2, "n": 7}}, {"judge.n": 7}),
    "a fraction": ({"n": 0.5}, {"n": 0.5}),
    "true among numbers": ({"n": True}, {"n": 1}),
    "text for an object": ({"judge": "timeout"}, {"judge.text": "timeout", "judge.score": None}),
    "a fraction in a list": ({"probs": [0.5, 2]}, {"probs.0": 0.5}),
    "a longer list": ({"probs": [1, 2, 3]}, {"probs.2": 3}),
    "a number for a list": ({"probs": 5}, {"probs.0": 5, "probs.1": None}),
    "a value for a null": ({"none": False}, {"none": False}),
    "nan": ({"n": math.nan}, {"n": None}),
    "nan in a list": ({"probs": [math.nan, 2]}, {"probs.0": None}),
}


@pytest.mark.parametrize("separators", [(", ", ": "), (",", ":"), (" , ", " : "), (",", ":  ")])
@pytest.mark.parametrize("first", range(0, len(SURPRISES), 3))
def test_late_keys_and_other_types_are_kept(first, separators):
    """Every surprise comes with every spacing, at other positions each time."""
    draw = random.Random(f"{first}{separators}")
    surprises = (list(SURPRISES) * 2)[first : first + 5]
    rows, expected = [dict(USUAL) for _ in range(40)], [dict(AS_USUAL) for _ in range(40)]
    for position, name in zip(draw.sample(range(40), 5), surprises, strict=True):
        change, found = SURPRISES[name]
        rows[position] |= change
        expected[position] |= found
    table = flattened(opened(written(rows, separators=separators)))
    names = {"none", *(name for row in expected for name in row)}
    assert contents(table) == {name: [row.get(name) for row in expected] for name in names}
    for name in names:
        alone = [value for batch in table.batches([name]) for value in batch[name]]
        assert alone == [row.get(name) for row in expected]


@pytest.mark.parametrize(
    ("late", "expected"),
    [
        ({"b": 1}, {"a.text": ["x", None], "a.b": [None, 1]}),
        (["y", "z"], {"a.0": ["x", "y"], "a.1": [None, "z"]}),
        (2**70 + 1, {"a": ["x", str(2**70 + 1)]}),
        (-math.inf, {"a": ["x", "-Infinity"]}),
    ],
)
def test_text_does_not_hide_what_comes_later(late, expected):
    found = contents(flattened(opened(written([{"a": "x"}] * 99 + [{"a": late}]))))
    assert {name: values[-2:] for name, values in found.items()} == expected


def test_long_ids_are_not_rounded():
    ids = [1] * 99 + [2**63 + 1]
    assert contents(opened(written({"id": each} for each in ids))) == {"id": list(map(str, ids))}


def test_regular_lines_are_read_once_and_not_by_python(monkeypatch):
    rows = [USUAL | {"judge": {"score": i / 7, "why": f"because {i}"}, "label": "ab"[i % 2]} for i in range(900)]
    monkeypatch.setattr(lines, "BLOCK", 20_000)
    by_python = []
    monkeypatch.setattr(parsing, "parsed", lambda name, text, line: by_python.append(line) or json.loads(text))
    table = opened(written(rows))
    assert max(by_python) <= 50
    saved("p.jsonl", "gone")
    found = [value for batch in table.batches(["judge.score", "label"]) for value in batch["judge.score"]]
    assert found == [i / 7 for i in range(900)]


def test_text_is_not_held():
    table = opened(written({"score": i, "text": f"the text of row {i}"} for i in range(200)))
    written({"score": i, "text": f"THE TEXT OF ROW {i}"} for i in range(200))
    assert contents(table)["text"][-1] == "THE TEXT OF ROW 199"


def test_rows_are_taken_by_their_lines():
    table = opened(saved("p.jsonl", "".join(f'{{"a": {line}}}\n  \n' for line in range(1, 400, 2))))
    places = np.array([1, 201, 399])
    assert table.take(places, ["a"], Progress())["a"].to_list() == [1, 201, 399]
    assert table.whole(Progress()).places.tolist() == list(range(1, 400, 2))


@pytest.mark.parametrize(
    ("line", "words"),
    [('{"label": 0, "sco', "line 201: this is not valid JSON"), ('{"a":' * 9999 + "1" + "}" * 9999, "nested more")],
    ids=["cut short", "deep"],
)
def test_a_late_bad_line_is_refused(line, words):
    good = '{"label": 1, "score": 0.5}\n{"label": 0, "score": 0.25}\n' * 100
    assert_refused(good + line + "\n" + good, words)


def test_parts_may_order_their_inner_fields_differently(tmp_path):
    (tmp_path / "parts").mkdir()
    for name, fields in [("a", '"score": 0.9, "cost": 0.1'), ("b", '"cost": 0.2, "score": 0.8')]:
        rows = [f'{{"label": {label}, "out": [{{{fields}}}]}}\n' for label in (0, 1)]
        (tmp_path / "parts" / f"{name}.jsonl").write_text("".join(rows))
    evaluation = cutline.load(tmp_path / "parts", score="out.0.score")
    assert evaluation.ranking.positive.scores.tolist() == [0.8, 0.9]


def test_a_late_null_changes_nothing_when_lines_are_read_again():
    rows = [{"judge": "timeout", "text": f"row {i}", "meta": {}} for i in range(200)]
    rows[100]["meta"] = {"error": None}
    rows[199]["judge"] = {"score": 0.5}
    table = opened(written(rows))
    assert table.take(np.array([101]), table.columns, Progress())["judge.text"].to_list() == ["timeout"]
    assert contents(table)["judge.score"] == [None] * 199 + [0.5]


@pytest.mark.parametrize(
    ("usual", "other", "score", "rows"),
    [
        ({"score": 0.5}, {"score": 0.5, "cached": 1}, "out.score", 4),
        ({"score": 0.5}, "timeout", "out.score", 2),
        ([0.25, 0.75], None, "out.1", 2),
    ],
)
def test_parts_may_differ_inside_a_field(usual, other, score, rows):
    for name, out in (("a", usual), ("b", other)):
        saved(f"parts/{name}.jsonl", "".join(json.dumps({"label": label, "out": out}) + "\n" for label in (0, 1)))
    evaluation = cutline.load("parts", score=score)
    assert (evaluation.rows, evaluation.skipped) == (rows, 4 - rows)
