from functools import partial

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

import cutline
from tests.data import saved


@pytest.fixture(autouse=True)
def small_forests(monkeypatch):
    """A few trees learn a leak as well as a hundred."""
    monkeypatch.setattr("cutline.datasets.fit.RandomForestClassifier", partial(RandomForestClassifier, n_estimators=20))


@pytest.mark.parametrize("kind", ["logistic", "forest", "boosting"])
def test_fitted_scores_are_out_of_fold_and_ignore_ids(kind):
    random = np.random.default_rng(0)
    truth = np.arange(200) < 100
    noise = {"customer": np.arange(200), "x": [None, *random.random(199)], "plan": random.choice(["a", "b", ""], 200)}
    evaluation = cutline.load(saved("d.csv", {"churn": truth, **noise}), label="churn", fit=kind)
    assert evaluation.roc_auc < 0.65
    assert 'fitted on "x" and "plan"' in " ".join(evaluation.notes)
    if kind == "logistic":
        saved("d.csv", {"churn": truth, **noise, "plan": np.where(truth | (np.arange(200) > 197), "b", "a")})
        assert cutline.load("d.csv", label="churn", fit=kind).roc_auc > 0.98


RANDOM = np.random.default_rng(1)
ROWS = 200
TRUTH = RANDOM.random(ROWS) < 0.4
NOISE = {name: RANDOM.normal(size=ROWS).round(2) for name in ("a", "b", "c")}
LEAKED = (0.6 * TRUTH + 0.4 * RANDOM.random(ROWS) + 0.1 * RANDOM.normal(size=ROWS)).clip(0, 1)
SOMETIMES = RANDOM.random(ROWS) < 0.2


def fitted(columns, kind="logistic"):
    evaluation = cutline.load(columns, label="churn", fit=kind)
    return evaluation.roc_auc, " ".join(evaluation.notes)


@pytest.mark.parametrize(
    ("name", "values", "reason"),
    [
        ("state", np.where(TRUTH, "gone", "here"), "giving the label away"),
        ("stayed", 1.0 - TRUTH, "giving the label away"),
        ("why", np.where(TRUTH, RANDOM.choice(["price", "moved"], ROWS), "active"), "giving the label away"),
        ("state", np.where(SOMETIMES, np.nan, TRUTH), "giving the label away"),
        ("state", np.where(SOMETIMES, "unknown", np.where(TRUTH, "gone", "here")), "giving the label away"),
        ("days_to_exit", np.where(TRUTH, LEAKED * 90, np.nan), "giving the label away"),
        ("xgb", LEAKED, "an earlier model's scores"),
        ("old_model_score", LEAKED * 100, "an earlier model's scores"),
        ("churn_risk", LEAKED, "an earlier model's scores"),
        ("predicted_churn", TRUTH ^ SOMETIMES, "predictions"),
        ("rf", TRUTH ^ SOMETIMES, "predictions"),
        ("part", np.where(SOMETIMES, "test", "train"), "marking splits"),
        ("fold", np.arange(ROWS) % 5, "marking splits"),
        ("sample_weight", 1 + LEAKED, "weights"),
    ],
)
def test_what_would_leak_is_left_out(name, values, reason):
    auc, notes = fitted({"churn": TRUTH, **NOISE, name: values})
    assert f'Left out as {reason}: "{name}".' in notes
    assert auc < 0.65
    assert "alone" not in notes


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("usage", TRUTH * 10 + NOISE["a"]),
        ("age", TRUTH * 40 + RANDOM.integers(20, 60, ROWS)),
        ("credit_score", (LEAKED * 500).round()),
        ("baseline_bmi", 20 + LEAKED * 10),
        ("profit_margin", LEAKED * 30),
        ("humidity", LEAKED),
        ("plan", np.where(TRUTH | (np.arange(ROWS) < 5), "basic", "gold")),
    ],
)
def test_an_honest_strong_feature_stays(name, values):
    for others in ({}, NOISE):
        auc, notes = fitted({"churn": TRUTH, **others, name: values})
        assert auc > 0.95
        assert "Left out" not in notes
        assert "share a fold" not in notes
        assert f'follows from "{name}" alone' in notes


@pytest.mark.parametrize("name", ["patient_id", "speaker", "UserID", "tag", None])
def test_rows_that_go_together_share_a_fold(name):
    subject = np.tile(np.arange(60), 4)
    columns = {"churn": TRUTH[subject]} | {key: values[subject] for key, values in NOISE.items()}
    if name:
        columns |= {key: columns[key] + RANDOM.normal(0, 0.01, len(subject)) for key in NOISE}
        columns[name] = [f"s{each}" for each in subject]
    auc, notes = fitted(columns, "forest")
    assert auc < 0.7
    assert (f'same "{name}" share a fold' if name else "240 rows have copies") in notes


@pytest.mark.parametrize("name", ["tag", "number", "id_of_eye"])
def test_a_subject_is_known_by_its_labels_though_some_differ(name):
    subject = np.tile(np.arange(60), 4)
    columns = {key: values[subject] + RANDOM.normal(0, 0.01, len(subject)) for key, values in NOISE.items()}
    columns |= {"churn": TRUTH[subject] ^ (np.arange(len(subject)) < 8), "user_id": np.arange(len(subject)) % 239}
    columns[name] = subject if name == "number" else np.char.mod("s%d", subject)
    auc, notes = fitted(columns, "forest")
    assert auc < 0.7
    assert f'"{name}" share a fold' in notes


def test_few_positives_or_groups():
    rows = 20_100
    assert fitted({"churn": np.arange(rows) < 2, "x": RANDOM.random(rows)}, "boosting")
    assert "(2 folds)" in fitted({"churn": TRUTH, **NOISE, "patient_id": SOMETIMES + 1})[1]
    with pytest.raises(cutline.CutlineError, match='have the same "patient_id"'):
        fitted({"churn": TRUTH, **NOISE, "patient_id": np.where(TRUTH, 0, 1 + np.arange(ROWS))})


def test_copies_share_a_fold_though_no_one_column_marks_them():
    original = np.tile(np.arange(80), 4)
    answers = np.random.default_rng(0).choice(["a", "b", "c"], (8, 80))
    columns = {f"q{number}": values[original] for number, values in enumerate(answers)}
    auc, _ = fitted({"churn": TRUTH[original], **columns}, "forest")
    assert auc < 0.7


def test_a_large_tables_trees_each_see_only_some_rows(monkeypatch):
    from cutline.datasets import fit

    monkeypatch.setattr(fit, "ROWS_FOR_A_TREE", 50)
    drawn = [fit._pipeline("forest", np.array([True]), np.arange(rows) % 2 == 0)[-1].max_samples for rows in (50, 51)]
    assert drawn == [None, 50]
