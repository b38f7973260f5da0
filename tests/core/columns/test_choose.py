"""Which column is which, for layouts as tools write them."""

import numpy as np
import pytest

import cutline
from cutline import CutlineError
from tests.data import cells, naive_counts, predictions, saved

Y, P = predictions()
Q, CALL = (1 - P).round(3), (P >= 0.5).astype(int)
SURE, NOISE, IDS = np.maximum(P, Q), predictions(seed=5)[1], np.arange(60)
FLAG, LOGIT = predictions(seed=6)[0], np.log(P / Q)


def named(values, negative, positive):
    return np.where(values, positive, negative)


LAYOUTS = {
    "pandas": {"": IDS, "ratio": NOISE, "y_true": Y, "y_pred": CALL, "y_prob": P},
    "continuous y_pred": {"y": Y, "y_pred": P, "age": IDS * 3},
    "nameless": {"row": IDS, "a": Y, "b": P, "c": LOGIT},
    "minus one": {"target": 2 * Y - 1, "p_-1": Q, "p_1": P},
    "booleans": {"actual": Y == 1, "proba_0": Q, "proba_1": P},
    "h2o": {"predict": CALL, "p0": Q, "p1": P, "response": Y},
    "tidymodels": {
        ".pred_class": named(CALL, "no", "yes"),
        ".pred_no": Q,
        ".pred_yes": P,
        "churn": named(Y, "no", "yes"),
        "sex": named(FLAG, "m", "f"),
    },
    "mlr3": {
        "row_ids": IDS,
        "truth": named(Y, "neg", "pos"),
        "response": named(CALL, "neg", "pos"),
        "prob.pos": P,
        "prob.neg": Q,
    },
    "sas": {"P_BAD1": P, "P_BAD0": Q, "BAD": Y, "owner": FLAG},
    "datarobot": {"is_bad": Y, "is_bad_1_PREDICTION": P, "is_bad_0_PREDICTION": Q, "is_bad_PREDICTION": CALL},
    "knime": {
        "Churn": named(Y, "False", "True"),
        "P (Churn=False)": Q,
        "P (Churn=True)": P,
        "Prediction (Churn)": named(CALL, "False", "True"),
    },
    "rapidminer": {
        "label": named(Y, "no", "yes"),
        "confidence(no)": Q,
        "confidence(yes)": P,
        "prediction(label)": named(CALL, "no", "yes"),
    },
    "ml.net": {"Label": Y == 1, "Score": LOGIT, "Probability": P, "PredictedLabel": CALL == 1},
    "pycaret": {"target": Y, "prediction_label": CALL, "prediction_score": SURE},
    "hugging face": {"label": named(CALL, "NEGATIVE", "POSITIVE"), "score": SURE, "gold": Y},
    "topic": {"is_fraud": Y, "is_mobile": FLAG, "fraud_score": P},
    "feature called score": {"credit_score": IDS * 7 + 300, "default": Y, "default_probability": P},
    "class beats general": {"label": named(Y, "ham", "spam"), "score": NOISE, "prob_spam": P},
    "not x": {"label": named(Y, "non-toxic", "toxic"), "score": P},
    "not x columns": {"label": named(Y, "not fraud", "fraud"), "p_not_fraud": Q, "p_fraud": P},
    "hard prediction": {"truth": named(Y, "oak", "elm"), "pred": named(CALL, "oak", "elm"), "score": P},
    "none is a class": {"label": named(Y, "None", "Attack"), "prob_Attack": P},
    "japanese": {"正解": named(Y, "犬", "猫"), "猫の確率": P},
    "label and its name": {"label": Y, "label_name": named(Y, "ham", "spam"), "score": P},
    "model one": {"label": Y, "model_0_score": P},
    "judge": {"human_label": Y, "judge_label": CALL, "confidence": SURE},
    "any call beside a confidence": {"truth": Y, "gpt": CALL, "confidence": SURE},
    "broom": {"y": Y, ".fitted": P, ".hat": NOISE},
    "orange": {"y": Y, "LR (0)": Q, "LR (1)": P},
    "probability of the truth": {"label": Y, "score": P, "prob_true_label": np.where(Y, P, Q)},
    "timings": {"label": Y, "toxicity": P, "pred_time": LOGIT + 9, "score_threshold": np.full(60, 2.5)},
    "negated topic": {"is_fraud": Y, "prob_not_fraud": Q, "prob_fraud": P},
    "weight is no score": {"a": Y, "b": P, "sample_weight": NOISE},
}
NESTED = {
    "keras": {"label": Y, "score": P[:, None]},
    "one result": {"truth": Y, "output": [[{"score": p}] for p in P.tolist()]},
    "spark": {
        "label": Y,
        "rawPrediction": np.column_stack((-LOGIT, LOGIT)),
        "probability": [
            {"type": 1, "size": None, "indices": None, "values": [q, p]}
            for q, p in zip(Q.tolist(), P.tolist(), strict=True)
        ],
        "prediction": CALL,
    },
    "pairs in any order": {
        "label": Y,
        "out": [
            [{"label": "1", "score": p}, {"label": "0", "score": q}][:: 1 if p > q else -1]
            for q, p in zip(Q.tolist(), P.tolist(), strict=True)
        ],
    },
}


@pytest.mark.parametrize("layout", LAYOUTS | NESTED)
def test_layouts_need_no_flags(layout):
    evaluation = cutline.load(saved("p.parquet" if layout in NESTED else "p.csv", (LAYOUTS | NESTED)[layout]))
    for threshold in P[:10]:
        assert cells(evaluation.at(threshold)) == naive_counts(Y, P, threshold)


QUESTIONS = {
    "class": ({"label": named(Y, "oak", "elm"), "score": P}, "--positive elm or --positive oak"),
    "one and two": ({"label": Y + 1, "score": P}, "--positive 1 or --positive 2"),
    "class columns": ({"obs": named(Y, "A", "B"), "A": Q, "B": P}, "Which class is positive"),
    "third class": ({"label": ["unsure", *named(Y, "no", "yes")[1:]], "score": P}, "unsure"),
    "two labels": ({"a": Y, "b": FLAG, "score": P}, "--label"),
    "only a prediction": ({"y_pred": CALL, "score": P}, "--label"),
    "two unnamed scores": ({"label": Y, "a": P, "b": NOISE}, "--score"),
    "complements": ({"label": Y, "prob_cat": P, "prob_dog": Q}, "--score"),
    "two logits": ({"label": Y, "logit_0": NOISE * 4, "logit_1": LOGIT}, "--score"),
    "score or feature": ({"label": Y, "credit_score": IDS * 7 % 50 + 300, "xgb": P}, "--score"),
    "no score": ({"label": Y, "colour": ["red"] * 60}, "--fit logistic"),
    "own output": ({"label": named(CALL, "NEGATIVE", "POSITIVE"), "score": SURE}, "own output"),
    "own output beside a truth": ({"Purchase": Y, "Label": CALL, "Score": SURE}, "own output"),
    "a call named label": ({"is_fraud": Y, "label": CALL, "score": P}, "may be the prediction"),
    "confidence in percent": ({"label": Y, "pred": CALL, "confidence": SURE * 100}, "not a probability"),
    "unknown predictions": ({"truth": Y, "label": named(CALL, "safe", "risky"), "score": SURE}, "confidence"),
}


@pytest.mark.parametrize("layout", QUESTIONS)
def test_doubt_is_a_question(layout):
    columns, words = QUESTIONS[layout]
    with pytest.raises(cutline.columns.question.Question, match=words):
        cutline.load(saved("p.csv", columns))


def test_a_score_named_for_the_other_class():
    saved("p.csv", {"label": named(Y, "no", "yes"), "prob_no": Q})
    assert cutline.load("p.csv").positive == "no"
    assert cutline.load("p.csv", lower_is_positive=True).positive == "yes"
    with pytest.raises(CutlineError, match="--lower-is-positive"):
        cutline.load("p.csv", positive="yes")


def test_one_against_the_rest_takes_that_class_column():
    saved(
        "p.csv",
        {"label": np.where(Y, "lion", named(FLAG, "cat", "tiger")), "p_cat": Q / 2, "p_lion": P, "p_tiger": Q / 2},
    )
    evaluation = cutline.load("p.csv", positive="Lion")
    assert (evaluation.negative, cells(evaluation.at(0.5))) == ("not lion", naive_counts(Y, P, 0.5))


def test_equally_named_scores_are_models():
    models = cutline.load_all(saved("p.csv", {"label": Y, "score_1": P, "score_2": NOISE}))
    assert [(model.name, model.positive) for model in models] == [("score_1", "1"), ("score_2", "1")]


@pytest.mark.parametrize("beside", [{"y_pred": CALL}, {"label": Y}, {"top_customer": FLAG}, {"response": FLAG}])
def test_real_scores_can_all_be_high(beside):
    evaluation = cutline.load(saved("p.csv", {"y_true": Y, **beside, "y_score": 0.99 + P / 100}))
    assert evaluation.roc_auc == cutline.evaluate(Y, P).roc_auc


@pytest.mark.parametrize("file", ["p.csv", "p.parquet"])
class TestWhatTheFirstRowsHide:
    rows = 12_000
    late = np.arange(rows) >= 11_000
    scores = np.random.default_rng(0).uniform(0.6, 1, rows)

    def test_a_second_class(self, file):
        saved(file, {"label": named(self.late, "ham", "spam"), "p_spam": self.scores})
        assert cutline.load(file).positives == 1000

    def test_a_third_class_until_it_is_filtered_out(self, file):
        saved(file, {"label": np.where(self.late, 2, np.arange(self.rows) % 2), "score": self.scores})
        with pytest.raises(CutlineError, match="3 classes"):
            cutline.load(file)
        assert cutline.load(file, where="label <> 2").positives == 5500

    def test_another_possible_label(self, file):
        with pytest.raises(CutlineError, match="--label"):
            cutline.load(saved(file, {"a": self.late, "b": np.arange(self.rows) % 2, "score": self.scores}))

    def test_a_confidence_is_judged_before_the_filter(self, file):
        saved(file, {"truth": np.arange(self.rows) % 2, "pred": self.late.astype(int), "score": self.scores})
        assert cutline.load(file, where="pred = 0").at(0.5).flagged == 0

    def test_a_low_score(self, file):
        scores = np.append(self.scores[1:], 0.2)
        saved(file, {"truth": self.late, "pred": np.arange(self.rows) % 2, "score": scores})
        assert cutline.load(file).at(0.5).flagged == self.rows - 1


def test_a_failed_call_is_skipped_and_the_other_confidences_are_converted():
    calls = ["error", *named(CALL, "no", "yes")[1:]]
    evaluation = cutline.load(saved("p.csv", {"label": named(Y, "no", "yes"), "verdict": calls, "confidence": SURE}))
    assert (evaluation.skipped, cells(evaluation.at(0.5))) == (1, naive_counts(Y[1:], P[1:], 0.5))


def test_a_list_of_classes_overrules_position():
    with pytest.raises(CutlineError, match="--score"):
        cutline.load(
            saved("p.jsonl", {"label": Y, "classes": [["1", "0"]] * 60, "scores": np.column_stack((P, Q)).tolist()})
        )


def test_a_lone_true_in_the_first_row_is_data():
    assert cutline.load(saved("p.csv", "True,0.9\nFalse,0.1\nFalse,0.2\n")).positives == 1


def test_a_lone_column_of_decimal_commas_is_not_two_columns():
    saved("s.txt", "".join(f"{p}\n".replace(".", ",") for p in P))
    evaluation = cutline.load("s.txt", labels_file=saved("l.txt", "".join(f"{y}\n" for y in named(Y, "no", "yes"))))
    assert cells(evaluation.at(0.5)) == naive_counts(Y, P, 0.5)
