import numpy as np
import pandas as pd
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


@pytest.mark.parametrize(("scale", "words"), [(1e90, r"is below 1e\+60"), (1e-170, "Multiply them all")])
def test_weights_too_large_or_small_to_compute_with_are_refused(scale, words):
    with pytest.raises(CutlineError, match=words):
        cutline.evaluate(Y, P, weight=P * scale)


def test_some_tiny_weights_among_others_are_accepted():
    assert cutline.evaluate([0, 0, 1, 1], [1, 2, 3, 4], weight=[1, 1e-170, 1e-170, 1]).roc_auc == 1


def figures(evaluation):
    return evaluation.rows, evaluation.roc_auc, cells(evaluation.at(0.5))


PLAIN = figures(cutline.evaluate(Y, P))
PAIRS = np.column_stack([1 - P, P])
IDS = np.arange(len(Y)) + 100


@pytest.mark.parametrize(
    ("yes", "no", "positive", "column"),
    [(1, 0, None, 1), (0, 1, 0, 0), ("cat", "lion", "cat", 0), ("fraud", "not fraud", None, 0), (10, 2, 10, 1)],
)
def test_columns_are_in_sorted_order_of_the_classes(yes, no, positive, column):
    scores = PAIRS if column else PAIRS[:, ::-1]
    assert figures(cutline.evaluate(np.where(Y, yes, no), scores, positive=positive)) == PLAIN


@pytest.mark.parametrize(
    ("yes", "no", "names"),
    [
        ("lion", "cat", ["lion", "cat"]),
        ("lion", "cat", ["prob_lion", "prob_cat"]),
        ("spam", "not spam", ["p_spam", "p_not_spam"]),
        (1, 0, ["p1", "p0"]),
        (True, False, ["pos", "neg"]),
        (1, 2, [0, 1]),
    ],
)
def test_columns_that_are_named_for_classes_go_by_their_names(yes, no, names):
    scores = pd.DataFrame(PAIRS[:, ::-1], columns=names)
    assert figures(cutline.evaluate(np.where(Y, yes, no), scores, positive=yes)) == PLAIN


def test_one_hot_labels_give_the_order_unless_names_do():
    labels = pd.DataFrame({"lion": Y == 1, "cat": Y == 0})
    for scores in (PAIRS[:, ::-1], pd.DataFrame(PAIRS, columns=["p_cat", "p_lion"])):
        assert figures(cutline.evaluate(labels, scores, positive="lion")) == PLAIN


@pytest.mark.parametrize("scores", [pd.Series(list(PAIRS)), pl.Series(PAIRS), pl.Series(PAIRS.tolist())])
def test_a_series_of_pairs_and_categories_in_another_order(scores):
    labels = pl.Series(np.where(Y, "lion", "cat"), dtype=pl.Enum(["lion", "cat"]))
    assert figures(cutline.evaluate(labels, scores, positive="lion")) == PLAIN


@pytest.mark.parametrize("classes", [2, 3])
def test_logits_rank_as_their_softmax_does(classes):
    labels = IDS % classes
    logits = np.random.default_rng(0).normal(size=(len(Y), classes))
    softmax = np.exp(logits) / np.exp(logits).sum(axis=1, keepdims=True)
    expected = cutline.evaluate(labels == 1, softmax[:, 1])
    for truth in (labels, np.eye(classes)[labels]):
        assert figures(cutline.evaluate(truth, softmax, positive=1)) == figures(expected)
        from_logits = cutline.evaluate(truth, logits, positive=1)
        assert (from_logits.roc_auc, cells(from_logits.at(0))) == figures(expected)[1:]


@pytest.mark.parametrize(
    ("labels", "scores", "words"),
    [
        (Y, np.column_stack([P, P / 2]), "neither probabilities nor logits"),
        (IDS % 3, PAIRS, "2 columns, and label has 3"),
        (np.where(Y, "cat", "lion"), PAIRS, "Which class"),
        (Y, pd.DataFrame(PAIRS, columns=["positive", "other"]), "is where class"),
        (np.ones((60, 2)), P, "not one-hot"),
    ],
)
def test_columns_that_cannot_be_told_apart(labels, scores, words):
    with pytest.raises(CutlineError, match=words):
        cutline.evaluate(labels, scores)


GAPS = IDS % 7 == 0


@pytest.mark.parametrize(
    ("labels", "scores"),
    [
        (Y, np.ma.masked_array(P, GAPS)),
        (Y, np.ma.masked_array(PAIRS, np.column_stack([GAPS, GAPS]))),
        (np.ma.masked_array(Y, GAPS), P),
        (np.ma.masked_array(np.where(Y, "yes", "no"), GAPS), P),
        (pd.Series(Y, dtype="boolean").mask(GAPS), PAIRS),
        (pd.Series(Y.astype(int), dtype="category").mask(GAPS), PAIRS),
        (pd.Series(np.where(Y, "yes", "no"), dtype="category").mask(GAPS), P),
        (Y, pd.Series(P, dtype="Float64").mask(GAPS)),
        (pd.Series(Y, dtype="boolean").mask(GAPS).tolist(), P),
        (Y, pd.DataFrame(PAIRS, dtype="Float64").mask(np.column_stack([GAPS, GAPS]))),
    ],
)
def test_what_is_masked_or_missing_is_skipped(labels, scores):
    before = repr((labels, scores))
    evaluation = cutline.evaluate(labels, scores)
    assert figures(evaluation) == figures(cutline.evaluate(Y[~GAPS], P[~GAPS]))
    assert (evaluation.skipped, repr((labels, scores))) == (GAPS.sum(), before)


def test_series_go_by_index_only_where_that_is_sure():
    labels, scores = pd.Series(Y, IDS), pd.Series(P, IDS)
    assert figures(cutline.evaluate(labels, scores.sort_values())) == PLAIN
    assert figures(cutline.load(scores.sort_values().to_frame("score"), labels_file=labels.to_frame("label"))) == PLAIN
    assert figures(cutline.evaluate(pd.Series(Y, IDS[::-1] - 90), pd.Series(P))) == PLAIN
    with pytest.raises(CutlineError, match="different orders"):
        cutline.evaluate(pd.Series(Y), pd.Series(P).sort_values())
    with pytest.raises(CutlineError, match="different orders"):
        cutline.evaluate(labels, scores.sort_values(), weight=P)


class Tensor:
    def __init__(self, values, needs=("detach", "cpu", "float")):
        self.values, self.needs = values, set(needs)

    def __getattr__(self, step):
        if step not in ("detach", "cpu", "float"):
            raise AttributeError(step)
        return lambda: Tensor(self.values, self.needs - {step})

    def __array__(self, dtype=None, copy=None):
        if self.needs:
            raise TypeError(self.needs)
        return np.asarray(self.values)


@pytest.mark.parametrize("scores", [Tensor(P), Tensor(PAIRS), [Tensor(each) for each in P]])
def test_tensors(scores):
    assert figures(cutline.evaluate(Tensor(Y), scores)) == PLAIN


@pytest.mark.parametrize("groups", [("train", "test"), ("xgboost", "logistic")])
def test_groups_are_only_groups(groups):
    evaluation = cutline.evaluate(np.tile(Y, 2), np.tile(P, 2), by=np.repeat(groups, len(Y)))
    assert (evaluation.rows, set(evaluation.slices("by"))) == (2 * len(Y), set(groups))


@pytest.mark.parametrize("frame", [dict, pd.DataFrame, pl.DataFrame, pl.LazyFrame])
def test_frames_are_read_as_files_are(frame):
    days = np.datetime64("2026-01-01", "ms") + (IDS - 100).astype("m8[D]")
    whole = frame({"y_true": Y, "prob": P, "day": days})
    assert figures(cutline.load(whole)) == PLAIN
    assert cutline.load(whole, where="day < '2026-01-11'").rows == 10
    labels = frame({"id": IDS[::-1], "label": Y[::-1]})
    assert figures(cutline.load(frame({"id": IDS, "score": P}), labels_file=labels)) == PLAIN


def test_a_frame_may_hold_anything_and_change_afterwards():
    frame = pd.DataFrame({"label": Y, "score": P, "band": pd.cut(P, 3), "thing": object()})
    evaluation = cutline.load(frame)
    frame.loc[:, "score"] = 0.0
    assert figures(evaluation.slices("thing").popitem()[1].evaluation) == PLAIN


def test_what_is_no_frame():
    with pytest.raises(CutlineError, match="Cannot load a ndarray"):
        cutline.load(P)
