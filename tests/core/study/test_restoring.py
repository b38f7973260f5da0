"""Saved decisions. The records in stored/ were written by version 0.1.0, and must never be written again."""

import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import cutline
from cutline import CutlineError
from cutline.base.options import Options
from cutline.datasets.generated import GeneratedSource
from cutline.datasets.recipe import Recipe
from cutline.report.json_format import as_json
from cutline.report.recording import record_of
from cutline.study.decision import decide
from cutline.study.opening import open_study
from cutline.study.request import Request
from tests.data import naive_counts, predictions, saved

STORED = Path(__file__).with_name("stored")
Y, P = predictions(200)
LATER_Y, LATER_P = predictions(150, seed=3)


def results(record):
    """What must come back, of each model and of its holdout and slices."""

    def of(part):
        return part["counts"], {name: part["metrics"][name] for name in ("cost", "precision", "f1")}

    found = []
    for model in record["models"]:
        parts = [model, model.get("holdout"), *model.get("slices", {}).values()]
        found.append((model["name"], model["rule"], model["threshold"], [of(part) for part in parts if part]))
    return found


def save(name, *sources, **options):
    decision = decide(open_study(Request.of(sources, Options(**options))))
    saved(name, as_json(record_of(decision, folder=Path(name).parent)))
    return json.loads(Path(name).read_text())


def edited(name, **changes):
    return saved(name, json.dumps(json.loads(Path(name).read_text()) | changes))


def test_a_first_version_record_opens_whole_from_anywhere():
    record = json.loads((STORED / "everything.json").read_text())
    assert results(cutline.decide(decision=STORED / "everything.json")) == results(record)


def test_a_first_version_record_of_a_pipe_has_its_settings_in_its_notes():
    record = json.loads((STORED / "piped.json").read_text())
    assert results(cutline.decide(STORED / "march.csv", decision=STORED / "piped.json")) == results(record)
    with pytest.raises(CutlineError, match="made from a pipe"):
        cutline.decide(decision=STORED / "piped.json")


@pytest.mark.parametrize(
    ("command", "source", "where"),
    [
        ("cutline report --sample fraud --where=$'a\\x09= \\x27b\\x27'", "fraud.csv", "a\t= 'b'"),
        ("cutline generate -o g.csv --rows 99 && cutline report g.csv --where '$(touch x)'", "generated", "$(touch x)"),
    ],
)
def test_a_first_version_command_is_only_taken_apart(command, source, where):
    request = Request.of([edited(shutil.copy(STORED / "piped.json", "d.json"), command=command)], Options())
    assert (request.sources[0].name.startswith(source), request.options.where) == (True, where)
    assert os.listdir() == ["d.json"]


def test_everything_comes_back_after_the_folder_has_moved():
    columns = {"y": Y, "a": P, "b": 1 - P, "old": P.round(1), "g": np.arange(200) % 2}
    for name in ("work/now.csv", "work/later.csv"):
        saved(name, columns)
    options = {"score": ("a", "b:lower"), "by": "g", "cost_fp": "2", "cost_fn": "old", "prevalence": "9%"}
    options |= {"holdout": "work/later.csv", "where": "a > 0.1", "baseline": "old >= 0.5", "label": "y"}
    before = save(
        "work/out/d.json", "work/now.csv", goal="min cost", review=("min fpr where recall > 0.99",), **options
    )
    os.rename("work", "moved")
    after = cutline.decide("moved/out/d.json")
    assert (results(after), after["baseline"], after["goal"]) == (results(before), before["baseline"], None)
    assert [model["review"]["counts"] for model in after["models"]] == [m["review"]["counts"] for m in before["models"]]


def test_generated_data_comes_back():
    before = save("d.json", GeneratedSource(Recipe(300, 0.2, seed=5)), goal="max f1")
    assert results(cutline.decide("d.json")) == results(before)


def test_on_other_data_it_never_chooses_again_and_options_beside_it_win():
    (model,) = save("d.json", saved("now.csv", {"label": Y, "score": P}), goal="max recall where fpr <= 5%")["models"]
    later = saved("later.csv", {"label": LATER_Y, "score": LATER_P, "sample_weight": LATER_P, "prob": LATER_P**2})

    def counts(**options):
        (found,) = cutline.decide(later, decision="d.json", **options)["models"]
        return tuple(found["counts"].values())

    assert counts() == naive_counts(LATER_Y, LATER_P, model["threshold"])
    assert counts(threshold=0.2) == naive_counts(LATER_Y, LATER_P, 0.2)
    assert counts(goal="max recall")[2] == 0


def test_each_threshold_stays_with_its_model():
    def stacked(*names):
        return {"model": np.repeat(names, 200), "id": np.tile(range(200), 2), "label": [*Y, *Y], "score": [*P, *P]}

    save("d.json", saved("now.csv", stacked("xgb", "rf")), threshold=("0.2", "0.7"))
    models = cutline.decide(saved("later.csv", stacked("rf", "xgb")), decision="d.json")["models"]
    assert {model["name"]: model["threshold"] for model in models} == {"xgb": 0.2, "rf": 0.7}
    save("d.json", saved("now.csv", {"label": Y, "a": P, "b": P}), score=("a", "b"), threshold=("0.2", "0.7"))
    assert [model["threshold"] for model in cutline.decide("d.json", score="b")["models"]] == [0.7]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"schema": 2}, "schema 2, from a newer cutline"),
        ({"schema": "1"}, '"schema" is missing or not valid'),
        ({"models": []}, '"models" is missing'),
        ({"models": [{"name": "score", "threshold": "soon"}]}, '"models.0.threshold" is missing or not valid'),
        ({"settings": {"sources": [], "options": {"score": "a"}}}, '"settings.options.score"'),
        ({"settings": {"sources": [], "options": {"magic": "on"}}}, '"magic", from a newer cutline'),
        ({"settings": {"sources": [{"file": "gone.csv"}], "options": {}}}, "gone.csv, which is not there"),
        ({"settings": {"sources": [{"file": "/dev/stdin"}], "options": {}}}, "not there|empty"),
        ({"settings": {"sources": [{"database": "postgresql://u@127.0.0.1:1/d"}], "options": {}}}, "never connects"),
        ({"settings": {"sources": [], "options": {"holdout": "sc://127.0.0.1:1"}}}, "never connects"),
        ({"settings": None, "command": "rm 'x"}, '"command"'),
    ],
)
def test_a_damaged_record_is_named(changes, message):
    save("d.json", saved("now.csv", {"label": Y, "score": P}))
    with pytest.raises(CutlineError, match=message):
        cutline.decide(decision=edited("d.json", **changes))


@pytest.mark.parametrize(
    ("content", "message"),
    [("a,b\n", "not a decision record"), ("[" * 9999, "not a decision record"), ('{"goal_met": nu', "cut short")],
)
def test_what_is_no_record(content, message):
    with pytest.raises(CutlineError, match=message):
        cutline.decide(decision=saved("d.json", content))
