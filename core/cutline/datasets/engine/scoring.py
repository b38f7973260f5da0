"""What a `Reading` says about each row, in SQL. `datasets/predictions.py` does the same for a file."""

from enum import IntEnum

import ibis

from cutline.columns.classes import NONE
from cutline.columns.reading import Reading, Score, Subset
from cutline.datasets.engine.connection import Connection
from cutline.datasets.engine.excerpts import EngineExcerpt
from cutline.datasets.engine.expressions import Value, without_nan

_DECIMAL_SCALE = 1e15
"""A 64-bit float holds any decimal of 15 places."""


class Fate(IntEnum):
    """What becomes of a row that passes the filter."""

    USED = 0
    TRAINING = 1
    OF_OTHER_MODEL = 2
    NO_LABEL = 3
    NO_SCORE = 4
    NEW_CLASS = 5
    UNLABELLED = 6
    """It has a score, and its label is yet to come."""


def is_narrow(engine: Connection, score: Score) -> bool:
    """Whether the scores are 32-bit floats."""
    return all(engine.column(name).type().is_float32() for name in score.columns)


def oriented_score(engine: Connection, excerpt: EngineExcerpt, score: Score) -> Value:
    """As a ranking holds it, and null where there is none."""
    number = engine.number(score.column)
    if score.minus is not None:
        number = without_nan(number - engine.number(score.minus))
    if score.converted and score.calls:
        number = _converted(engine, excerpt, score, score.calls)
    if is_narrow(engine, score) and (score.minus or score.converted):
        number = number.cast("float32").cast("float64")
    return -number if score.lower_is_positive else number


def _converted(engine: Connection, excerpt: EngineExcerpt, score: Score, calls: Subset) -> Value:
    confidence = engine.number(score.column)
    if is_narrow(engine, score):
        # By way of text, so that a narrow 0.8 becomes 0.8 and not 0.80000001.
        confidence = engine.column(score.column).cast("string").cast("float64")
    confidence = (confidence > 1).ifelse(1.0, confidence)
    # As decimals give it, so that 1 − 0.8 meets a threshold of 0.2.
    complement = (_rounded(confidence) == confidence).ifelse(_rounded(1 - confidence), 1 - confidence)
    return ibis.cases(
        (excerpt.has_class(calls.column, calls.keys), confidence),
        (excerpt.has_class(calls.column, calls.other_keys), complement),
    )


def _rounded(number: Value) -> Value:
    return (number * _DECIMAL_SCALE + 0.5).floor().cast("float64") / _DECIMAL_SCALE


def _has_no_label(engine: Connection, excerpt: EngineExcerpt, reading: Reading) -> Value:
    blanks = {None, NONE} - reading.classes.keys
    return engine.column(reading.label).isnull() | excerpt.has_class(reading.label, blanks)


def is_positive(engine: Connection, excerpt: EngineExcerpt, reading: Reading) -> Value:
    classes = reading.classes
    positive = excerpt.has_class(reading.label, {classes.positive_key})
    return (
        positive | _has_no_label(engine, excerpt, reading) if classes.missing_key == classes.positive_key else positive
    )


def fate(engine: Connection, excerpt: EngineExcerpt, reading: Reading, score: Score) -> Value:
    """Each row's `Fate`: the first reason to leave it out that applies."""
    tests = {}
    if training := reading.training:
        tests[Fate.TRAINING] = excerpt.has_class(training.column, training.keys)
    if stacked := score.stacked:
        tests[Fate.OF_OTHER_MODEL] = ~excerpt.has_class(stacked.rows.column, stacked.rows.keys).fill_null(False)
    label, classes = reading.label, reading.classes
    missing, no_score = _has_no_label(engine, excerpt, reading), oriented_score(engine, excerpt, score).isnull()
    tests[Fate.NO_LABEL] = excerpt.has_class(label, classes.ignored_keys - classes.keys)
    if classes.missing_key is None:
        tests[Fate.NO_LABEL] |= missing & no_score
        tests[Fate.UNLABELLED] = missing
    tests[Fate.NEW_CLASS] = ~missing & ~excerpt.has_class(label, classes.keys)
    tests[Fate.NO_SCORE] = no_score
    return ibis.cases(*((test, reason.value) for reason, test in tests.items()), else_=Fate.USED.value)
