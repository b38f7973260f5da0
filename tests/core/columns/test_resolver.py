"""Which column is which."""

import numpy as np
import pytest

import cutline
from cutline import CutlineError
from cutline.columns.question import Question
from tests.core.columns.layouts import (
    CALL,
    FLAG,
    IDS,
    LAYOUTS,
    LOGIT,
    NESTED,
    NOISE,
    POINTS,
    QUESTIONS,
    SURE,
    P,
    Q,
    Y,
    named,
)
from tests.data import cells, naive_counts, saved


@pytest.mark.parametrize("layout", LAYOUTS | NESTED)
def test_layouts_need_no_flags(layout):
    evaluation = cutline.load(saved("p.parquet" if layout in NESTED else "p.csv", (LAYOUTS | NESTED)[layout]))
    for threshold in P[:10]:
        assert cells(evaluation.at(threshold)) == naive_counts(Y, P, threshold)


@pytest.mark.parametrize("layout", QUESTIONS)
def test_doubt_is_a_question(layout):
    columns, words = QUESTIONS[layout]
    with pytest.raises(Question, match=words):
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


def reasons(evaluation):
    return {reason.role: (reason.choice, reason.because) for reason in evaluation.dataset.reading.reasons}


def test_each_choice_has_its_reason():
    found = reasons(cutline.load(saved("p.csv", {"is_fraud": Y, "is_mobile": FLAG, "fraud_score": P})))
    assert found["label"][0] == "is_fraud" and '"fraud_score" is named for it' in found["label"][1]
    assert found["score"][0] == "fraud_score" and 'named for "is_fraud"' in found["score"][1]
    assert found["positive class"] == ("1", "that is the convention")
    assert reasons(cutline.load("p.csv", label="is_mobile"))["label"] == ("is_mobile", "--label names it")


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"y_true": Y, "xgb": P, "rf": NOISE, "lr": NOISE[::-1]}, ["xgb", "rf", "lr"]),
        (
            {"fold": IDS % 5, "bad": Y, "constant": np.full(60, 0.3), "a": P, "b": P + NOISE / 99},
            ["a", "b"],
        ),
        ({"label": Y, "raw_score": LOGIT, "anomaly_score": NOISE * 90}, ["raw_score", "anomaly_score"]),
        ({"label": Y, "xgb_prob": P, "tenure": POINTS, "svm_score": NOISE * 4 - 2}, ["xgb_prob", "svm_score"]),
        ({"target": Y, "oof_xgb": NOISE, "oof_cat": P}, ["oof_xgb", "oof_cat"]),
        ({"y": Y, "m1_p_0": Q, "m1_p_1": P, "m2_p_0": 1 - NOISE, "m2_p_1": NOISE}, ["m1_p_1", "m2_p_1"]),
        ({"label": Y, "prob_a": P, "prob_b": P**2}, ["prob_a", "prob_b"]),
        ({"label": Y, "score": P, "prob": P}, ["prob"]),
    ],
)
def test_equally_good_scores_are_several_models(columns, expected):
    assert [model.name for model in cutline.load_all(saved("p.csv", columns))] == expected


def test_rivals_are_named_and_restatements_are_not():
    rivals = {"clf_target": FLAG, "old_score": NOISE, "logit": LOGIT, "p_0": Q, "is_new": FLAG[::-1]}
    evaluation = cutline.load(saved("p.csv", {"label": Y, "score": P, **rivals}))
    assert evaluation.notes == ('Passed over "clf_target" as a label, and "old_score" as a score.',)


@pytest.mark.parametrize("names", [("logit_neg", "logit_pos"), ("logits_0", "logits_1")])
def test_a_pair_of_logits_ranks_by_its_difference(names):
    negative = NOISE * 9
    saved("p.csv", {"label": Y, names[0]: negative, names[1]: negative + LOGIT})
    evaluation = cutline.load("p.csv")
    assert evaluation.name == f"{names[1]} - {names[0]}"
    assert cells(evaluation.at(0.01)) == naive_counts(Y, LOGIT, 0.01)
    assert cutline.load("p.csv", score=evaluation.name).roc_auc == evaluation.roc_auc


def test_log_probabilities_start_where_they_tie():
    evaluation = cutline.load(saved("p.csv", {"label": Y, "logprob_yes": np.log(P), "logprob_no": np.log(Q)}))
    assert cells(evaluation.at(evaluation.starting_threshold)) == naive_counts(Y, P, 0.5)


def test_a_confidence_just_over_one_is_still_converted():
    most = SURE.argmax()
    saved("p.csv", {"label": Y, "pred": CALL, "probability": np.where(most == IDS, 1.00001, SURE)})
    evaluation = cutline.load("p.csv")
    assert cells(evaluation.at(0.5)) == naive_counts(Y, P, 0.5)
    assert evaluation.summary["brier"] is not None
    assert cutline.evaluate([0, 1, 1], [-1e-7, 0.2, 1.00001]).starting_threshold == 0.5
    assert cutline.evaluate([0, 1, 1], [-1e-7, 1e-7, 2e-7]).starting_threshold == 0


@pytest.mark.parametrize("mark", ["-100", "-999", "?", "-"])
def test_marks_for_no_label_are_skipped_even_with_a_positive_class(mark):
    saved("p.csv", {"label": np.where(IDS < 9, mark, Y.astype(str)), "score": P})
    for positive in (None, "1"):
        evaluation = cutline.load("p.csv", positive=positive)
        assert (evaluation.left_out.no_label, cells(evaluation.at(0.5))) == (9, naive_counts(Y[9:], P[9:], 0.5))


@pytest.mark.parametrize("label", [None, "result"])
def test_a_third_value_that_the_filter_removes_is_no_class(label):
    saved("p.csv", {"result": np.where(IDS < 9, 0.5, Y), "prob": P})
    evaluation = cutline.load("p.csv", label=label, where="result <> 0.5")
    assert cells(evaluation.at(0.5)) == naive_counts(Y[9:], P[9:], 0.5)
    with pytest.raises(Question, match="--where"):
        cutline.load("p.csv", label=label)


def test_a_constant_score_is_read_and_remarked_on():
    evaluation = cutline.load(saved("p.csv", {"label": Y, "score": np.full(60, 0.5)}))
    assert (evaluation.roc_auc, "same score" in evaluation.notes[0]) == (0.5, True)


def test_ids_are_never_offered():
    with pytest.raises(Question) as asked:
        cutline.load(saved("p.csv", {"patient_id": IDS * 3, "n": IDS, "label": Y, "ca19": P * 90, "crp": NOISE * 7}))
    assert asked.value.ask.endswith('"ca19" or "crp"?')
    assert [column.name for column in asked.value.columns if column.id_like] == ["patient_id", "n"]


class TestTheFilesOwnCalls:
    @pytest.mark.parametrize("rows", [60, 12_000])
    def test_give_the_starting_threshold(self, rows):
        truth, scores = np.resize(Y, rows), np.sort(np.random.default_rng(0).random(rows))
        evaluation = cutline.load(saved("p.csv", {"y_true": truth, "y_pred": scores >= 0.8, "y_score": scores}))
        assert cells(evaluation.at(evaluation.starting_threshold)) == naive_counts(truth, scores, 0.8)
        assert any("y_pred" in note for note in evaluation.notes)

    @pytest.mark.parametrize("calls", [CALL, FLAG, np.where(P.argmin() == IDS, 1, P > 0.3), np.zeros(60, int)])
    def test_leave_it_alone_if_it_gives_them_or_no_cut_does(self, calls):
        evaluation = cutline.load(saved("p.csv", {"label": Y, "pred": calls, "score": P}))
        assert (evaluation.starting_threshold, evaluation.notes) == (0.5, ())

    @pytest.mark.parametrize("lower", [False, True])
    def test_may_be_in_words_of_their_own(self, lower):
        saved("p.csv", {"label": Y, "decision": named(P > 0.7, "allow", "block"), "score": P})
        evaluation = cutline.load("p.csv", lower_is_positive=lower)
        assert evaluation.at(evaluation.starting_threshold).flagged == ((P > 0.7) != lower).sum()

    def test_may_have_been_made_before_the_scores_were_rounded(self):
        evaluation = cutline.load(saved("p.csv", {"label": Y, "pred": P >= 0.3, "score": P.round(1)}))
        assert evaluation.starting_threshold == 0.3

    def test_show_that_low_scores_are_flagged(self):
        evaluation = cutline.load(saved("p.csv", {"label": Y, "pred": CALL, "score": -LOGIT}))
        assert cells(evaluation.at(evaluation.starting_threshold)) == naive_counts(Y, P, 0.5)
        assert "flag low values" in evaluation.notes[0]
