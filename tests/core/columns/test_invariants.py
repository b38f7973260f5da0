"""What holds for the reading of every table."""

from dataclasses import asdict

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cutline import CutlineError
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.columns.excerpt import Excerpt
from cutline.columns.question import Question
from cutline.columns.resolver import choose_reading
from cutline.study.opening import open_study
from cutline.study.request import Request
from cutline.tables.source import TableSource
from cutline.tables.table import MemoryTable
from tests.core.columns.layouts import LAYOUTS, QUESTIONS, P, Y

FLAGS = ["is_gold", "is_human", "gender", "newsletter", "x7", "true_name", "has_card", "weekend", "active", "status"]
NUMBERS = ["actual_amount", "credit_score", "ratio", "age", "weight", "x3", "pos", "price", "review_score", "target_hr"]
TEXTS = ["season", "actual_channel", "travel_class", "method", "mode", "city", "target_group"]

layouts = st.sampled_from(sorted(LAYOUTS.keys() - {"pandas"})).map(lambda name: pl.DataFrame(LAYOUTS[name]))
seeds = st.integers(0, 10**6).map(np.random.default_rng)


def meaning(frame):
    """What decides the numbers, or None for a question."""
    table = MemoryTable.of("table", frame)
    try:
        reading = choose_reading(Excerpt.head(table, None, Progress()), Options()).reading
    except Question:
        return None
    scores = {(score.expression, score.converted, score.lower_is_positive, score.stacked) for score in reading.scores}
    return reading.label, reading.classes.positive_key, scores, reading.weight, reading.training


def unrelated(name, random):
    if name in FLAGS:
        return random.integers(0, 2, 60)
    if name in TEXTS:
        return random.choice(["north", "south", "train"][: random.integers(2, 4)], 60)
    return [random.integers(300, 850, 60), random.normal(50, 9, 60), random.random(60)][random.integers(3)]


@settings(max_examples=400)
@given(layouts, st.sampled_from(FLAGS + NUMBERS + TEXTS), seeds)
def test_an_unrelated_column_gives_the_same_reading_or_a_question(frame, name, random):
    before = meaning(frame)
    after = meaning(frame if name in frame.columns else frame.with_columns(pl.Series(name, unrelated(name, random))))
    assert after in (before, None)


@pytest.mark.parametrize("layout", sorted({*LAYOUTS, *QUESTIONS} - {"pandas"}))
def test_the_order_of_rows_and_columns_does_not_matter(layout):
    frame = pl.DataFrame(LAYOUTS[layout] if layout in LAYOUTS else QUESTIONS[layout][0])
    random = np.random.default_rng(0)
    for shuffled in (frame[::-1, ::-1], frame[random.permutation(60), random.permutation(frame.columns).tolist()]):
        assert meaning(shuffled) == meaning(frame)


@pytest.mark.parametrize("layout", sorted({*LAYOUTS, *QUESTIONS} - {"pandas"}))
def test_nor_does_it_past_the_first_rows(layout):
    def loaded(frame):
        try:
            study = open_study(Request((TableSource("t", MemoryTable.of("t", frame)),), Options()))
        except Question:
            return None
        return [(model.label, model.positive, model.name, round(model.roc_auc, 9)) for model in study.models]

    frame = pl.DataFrame(LAYOUTS[layout] if layout in LAYOUTS else QUESTIONS[layout][0])
    expected = loaded(frame)
    # That layout has no column of Y, and repeating a few of its rows would make a link where there is none.
    for key in (-P,) if layout == "an unrelated label" else (Y, -P):
        assert loaded(frame[key.argsort(kind="stable").repeat(250)]) == expected


@given(st.sampled_from(FLAGS + NUMBERS + TEXTS), st.sampled_from(["label", "y_true", "target"]), seeds)
def test_plain_names_outrank_telling_words(name, label, random):
    found = meaning(pl.DataFrame({name: unrelated(name, random), label: Y, "score": P}))
    assert found[:3] == (label, "1", {("score", False, False, None)}) if found else name.endswith("_score")


@given(layouts, seeds)
def test_nothing_is_chosen_by_auc(frame, random):
    before = meaning(frame)
    label = before[0]
    # The truth, and any twin of it, moves against the scores. The model's own columns stay together.
    twins = [name for name in frame.columns if len(set(zip(frame[label], frame[name], strict=True))) == 2]
    order = random.permutation(60)
    assert meaning(frame.with_columns(frame[name].gather(order) for name in twins)) in (before, None)


@given(seeds, st.booleans(), st.booleans(), st.sampled_from([None, "x > 0.3"]))
def test_every_row_is_used_or_counted(random, stacked, split, where):
    cases = pl.DataFrame({"id": np.arange(60), "label": [None if random.random() < 0.1 else y for y in Y.tolist()]})
    cases = cases.with_columns(x=random.random(60), split=random.choice(["train", "test"], 60) if split else None)
    parts = [
        cases.with_columns(model=pl.lit(name), score=np.where(random.random(60) < 0.1, np.nan, P))
        for name in ("xgb", "rf")[: 1 + stacked]
    ]
    frame = pl.concat(parts)
    try:
        study = open_study(Request((TableSource("t", MemoryTable.of("t", frame)),), Options(where=where)))
    except CutlineError as error:
        pytest.fail(str(error))
    assert len(study.models) == len(parts)
    for model, part in zip(study.models, parts, strict=True):
        assert model.rows + sum(asdict(model.left_out).values()) == frame.height
        kept = part.filter(pl.col("x") > 0.3) if where else part
        held_out = kept.filter(pl.col("split") == "test") if split else kept
        assert model.left_out.no_label == held_out["label"].null_count()
        assert model.rows == held_out.drop_nulls("label").drop_nans("score").height
        assert model.left_out.by_filter == (part.height - kept.height) * len(parts)
