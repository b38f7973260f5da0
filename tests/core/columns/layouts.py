"""Tables as tools write them. In each layout the truth is Y and the score is P."""

import numpy as np

from tests.data import predictions

Y, P = predictions()
Q, CALL = (1 - P).round(3), (P >= 0.5).astype(int)
SURE, NOISE, IDS = np.maximum(P, Q), predictions(seed=5)[1], np.arange(60)
POINTS = IDS * 7 % 50 + 300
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
    "a weight of one": {"a": Y, "b": P, "sample_weight": np.ones(60)},
    "score or feature": {"label": Y, "credit_score": POINTS, "xgb": P},
    "gold members": {"label": Y, "score": P, "is_gold": FLAG, "actual_amount": POINTS, "true_name": FLAG == 1},
    "travel class": {"class": named(FLAG, "Eco", "Business"), "satisfied": Y, "satisfied_prob": P},
    "sentiment features": {"label": Y, "score": P, "neg": NOISE, "pos": 1 - NOISE},
    "run together": {"utilisation": NOISE, "ytrue": Y, "ypred": CALL, "ypredproba": P},
    "run together with a topic": {"fraudlabel": Y, "mobile": FLAG, "fraudscore": P},
    "capitals": {"GTLabel": Y, "MLScore": P, "isActive": FLAG},
    "spanish": {"género": named(FLAG, "f", "m"), "etiqueta": named(Y, "No", "Sí"), "predicción": P},
    "the label twice": {"target": Y, "label": named(Y, "ham", "spam"), "score": P},
    "named by the twin's classes": {"label": Y, "kind": named(Y, "ham", "spam"), "p_ham": Q, "p_spam": P},
    "a label named for its class": {"is_fraud": named(Y, "legit", "fraud"), "score": P},
    "another ending": {"diagnosis": named(Y, "benign", "malignant"), "malignancy_prob": P},
    "a constant setting": {"readmitted": Y, "probability": P, "POSITIVE_CLASS": np.ones(60, int)},
    "the target's name": {"target": ["churn"] * 60, "churned": Y, "probability": P},
    "demographics": {"gender": FLAG, "season": named(FLAG, "dry", "wet"), "hetionet": Y, "final_score": P},
    "an earlier event": {"previous_default": FLAG, "default": Y, "pd": P},
    "own call beside a verdict": {"score": P, "label": CALL, "analyst_verdict": Y},
    "own call beside a target": {"target": Y, "Label": CALL, "Score": P},
    "graded": {"y": Y, "y_hat": P, "correct": Y == CALL},
    "a flag that is the truth": {"account_id": IDS, "fraud_flag": Y, "model_score": P},
    "confidence beside the probability": {"label": Y, "confidence": SURE, "score": SURE, "fraud_prob": P},
    "a vaguely named call": {"truth": Y, "answer": CALL, "score": SURE},
    "tensors": {"label": [f"tensor({y})" for y in Y], "score": P},
    "a decile beside its score": {"outcome": Y, "risk_decile": (P * 10).astype(int), "risk": P},
    "expected and got": {"expected": Y == 1, "output": CALL == 1, "score": P, "latency": NOISE},
    "calls in any language": {"wirklich": Y, "geschaetzt": CALL, "wert": P},
    "calls that share the truth's topic": {"is_spam": Y, "spam_score": P, "spam_flag": CALL},
    "actual output": {"expected": named(Y, "safe", "unsafe"), "actual": named(CALL, "safe", "unsafe"), "score": P},
    "chinese": {"真实标签": Y, "预测标签": CALL, "预测概率": P},
    "a narrower label": {"toxic": Y, "severe_toxic": FLAG, "toxic_prob": P},
    "an event among features": {"IsActiveMember": FLAG, "Age": POINTS, "Exited": Y, "Probability": P},
    "a period in the name": {"sex": FLAG, "two_year_recid": Y, "risk_score": P},
    "an anomaly detector": {"value": POINTS, "is_anomaly": Y, "reconstruction_error": P},
    "errors worked out": {"ground_truth": Y, "prediction": P, "pred_error": abs(Y - P), "loss": abs(Y - P)},
    "the truth's own probability": {"label": Y, "score": P, "true_prob": np.where(Y, P, Q)},
    "betting odds": {"won": Y, "odds": 1 + NOISE * 9, "model_prob": P},
    "an ordinary class": {"label": named(Y, "benign", "malignant"), "score": P},
    "an ordinary class with its own score": {"label": named(Y, "ham", "spam"), "prob_ham": Q, "prob_spam": P},
    "an ordinary class beside a confidence": {
        "true_label": named(Y, "NORMAL", "PNEUMONIA"),
        "predicted_label": named(CALL, "NORMAL", "PNEUMONIA"),
        "confidence": SURE,
    },
    "complements told apart by the calls": {"label": Y, "prediction": CALL, "prob_real": Q, "prob_fake": P},
    "p at the end": {"target": Y, "jury_p": P, "coherence": IDS % 5, "steps": POINTS},
    "initials": {"diagnosis": named(Y, "B", "M"), "target": 1 - Y, "prob_malignant": P},
    "an outlier detector's calls": {"label": Y, "anomaly_score": P, "prediction": 1 - 2 * CALL},
    "one against features": {"exited": Y, "satisfaction_score": NOISE * 5, "tenure": POINTS, "exit_probability": P},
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


QUESTIONS = {
    "class": ({"label": named(Y, "oak", "elm"), "score": P}, "--positive elm or --positive oak"),
    "one and two": ({"label": Y + 1, "score": P}, "--positive 1 or --positive 2"),
    "class columns": ({"obs": named(Y, "A", "B"), "A": Q, "B": P}, "Which class is positive"),
    "third class": ({"label": ["unsure", *named(Y, "no", "yes")[1:]], "score": P}, "unsure"),
    "two labels": ({"a": Y, "b": FLAG, "score": P}, "--label"),
    "only a prediction": ({"y_pred": CALL, "score": P}, "--label"),
    "complements": ({"label": Y, "prob_cat": P, "prob_dog": Q}, "--score"),
    "no truth": ({"id": IDS, "is_mobile": FLAG, "gender": named(Y, "f", "m"), "score": P}, "No column"),
    "only a feature with a telling word": ({"actual_channel": named(FLAG, "web", "shop"), "score": P}, "No column"),
    "only its own verdict": ({"id": IDS, "label": CALL, "score": P}, "own output"),
    "its own verdict at another cut": ({"is_anomaly": P > 0.7, "score": P}, "own output"),
    "own output in numbers": ({"label": CALL, "score": SURE}, "own output"),
    "a constant beside a flag": ({"labels": np.zeros(60, int), "truth_value_x": Y, "score": P}, "same in every row"),
    "withheld labels": ({"label": np.full(60, -1), "score": P}, "withheld"),
    "opposite twins": ({"is_fake": Y, "is_active": 1 - Y, "score": P}, '"is_fake" or "is_active"'),
    "a third value beside two classes": ({"label": np.where(IDS < 5, 2, Y), "p0": Q, "p1": P}, "--where"),
    "features only": ({"label": Y, "a": POINTS, "b": LOGIT, "c": POINTS[::-1], "ratio": NOISE}, "--fit"),
    "a feature's score": (
        {"label": Y, "credit_score": POINTS, "a": LOGIT, "b": NOISE * 9, "c": IDS % 7},
        "--fit",
    ),
    "points beside a probability": ({"label": Y, "score": POINTS, "toxicity_prob": P}, '"score" or "toxicity_prob"'),
    "votes": ({"label": Y, "score_0": NOISE * 9, "score_1": P * 9}, "--score"),
    "two weights": ({"label": Y, "score": P, "sample_weight": NOISE, "survey_wt": Q}, "--weight"),
    "a score for the ordinary class": ({"label": named(Y, "benign", "malignant"), "score": Q}, "Which class does"),
    "a data set": ({"Exited": Y, "CreditScore": POINTS, "Age": IDS % 50 + 18, "Balance": NOISE * 900}, "--fit"),
    "only an age": ({"label": Y, "age": POINTS}, "--fit"),
    "mirror images": ({"label": Y, "esm_llr": -LOGIT, "esm_score": LOGIT, "pos": POINTS}, '"esm_llr" or "esm_score"'),
    "a regression": ({"actual_mpa": NOISE * 50, "predicted_mpa": P * 50}, "regression"),
    "only hard calls": ({"Actual": Y, "Predicted": CALL}, "only classes"),
    "a program's label": ({"id": IDS, "pseudo_label": Y, "score": P}, "No column"),
    "an unrelated label": ({"id": IDS, "private_label": FLAG, "return_prob": P}, "No column"),
    "a target that is a place": ({"target": named(FLAG, "prod", "test"), "failed": Y, "p_fail": P}, '"failed"'),
    "no score": ({"label": Y, "colour": ["red"] * 60}, "--fit logistic"),
    "own output": ({"label": named(CALL, "NEGATIVE", "POSITIVE"), "score": SURE}, "own output"),
    "own output beside a truth": ({"Purchase": Y, "Label": CALL, "Score": SURE}, "own output"),
    "a call named label": ({"is_fraud": Y, "label": CALL, "score": P}, "may be the prediction"),
    "confidence in percent": ({"label": Y, "pred": CALL, "confidence": SURE * 100}, "not a probability"),
    "unknown predictions": ({"truth": Y, "label": named(CALL, "safe", "risky"), "score": SURE}, "confidence"),
}
