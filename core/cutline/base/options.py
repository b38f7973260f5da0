"""What a user can ask for, the same in the app, in `report` and in `cutline.load`."""

import os
import re
from dataclasses import dataclass, fields
from enum import Enum
from typing import Annotated, get_args

from cutline.base.errors import CutlineError
from cutline.base.text import quoted, typed_number

MAX_MODELS = 6
NONE = "none"
"""Given to an option, it switches off what would be guessed or restored."""
FITS = ("logistic", "forest", "boosting")


class Topic(Enum):
    """The headings of --help, in order. Each option names its own, and a heading with no options is not shown."""

    EVERYDAY = "Everyday"
    DECISION = "Decisions"
    TIME = "Time"
    ROWS = "Weights and scores"
    FILES = "Files and databases"


@dataclass(frozen=True, kw_only=True)
class Options:
    label: Annotated[str | None, Topic.EVERYDAY] = None
    """The column of true classes."""
    score: Annotated[tuple[str, ...], Topic.EVERYDAY] = ()
    """The column of scores. Repeat it to compare models. NAME:lower flags that one's low values."""
    positive: Annotated[str | None, Topic.EVERYDAY] = None
    """The class to detect, against all the others."""
    weight: Annotated[str | None, Topic.ROWS] = None
    """A column of row weights."""
    count: Annotated[str | None, Topic.ROWS] = None
    """A column of row counts, as after GROUP BY."""
    cluster: Annotated[str | None, Topic.ROWS] = None
    """A column, such as a patient's id, whose rows are not independent. none turns the guess off."""
    lower_is_positive: Annotated[bool, Topic.ROWS] = False
    """Flag low scores, as for p-values."""
    labels_file: Annotated[str | None, Topic.FILES] = None
    """A second file that holds the labels."""
    join_on: Annotated[str | None, Topic.FILES] = None
    """The key that pairs rows across files, or "position"."""
    where: Annotated[str | None, Topic.EVERYDAY] = None
    """An SQL condition on rows, such as "region = 'north'"."""
    sheet: Annotated[str | None, Topic.FILES] = None
    """The Excel sheet to read."""
    encoding: Annotated[str | None, Topic.FILES] = None
    """The encoding of a text file that is not UTF-8."""
    table: Annotated[str | None, Topic.FILES] = None
    """The table to read from a database URL."""
    sample: Annotated[str | None, Topic.EVERYDAY] = None
    """cats-and-lions, breast-cancer, fraud or guardrail."""
    fit: Annotated[tuple[str, ...], Topic.ROWS] = ()
    """Score the rows out of fold with logistic, forest or boosting. Repeatable."""
    threshold: Annotated[tuple[str, ...], Topic.EVERYDAY] = ()
    """Where to cut: once, or once for each model."""
    goal: Annotated[str | None, Topic.EVERYDAY] = None
    """Choose the cut, as in "max recall where fpr <= 1%"."""
    review: Annotated[tuple[str, ...], Topic.DECISION] = ()
    """A looser cut, or a goal for one. Rows between the two go to review."""
    baseline: Annotated[str | None, Topic.DECISION] = None
    """Today's rule, as in "old >= 0.5", or a saved record."""
    decision: Annotated[str | None, Topic.DECISION] = None
    """A saved JSON record, to use as it is."""
    cost_fp: Annotated[str | None, Topic.DECISION] = None
    """The cost of a false positive: a number or a column."""
    cost_fn: Annotated[str | None, Topic.DECISION] = None
    """The cost of a false negative: a number or a column."""
    prevalence: Annotated[str | None, Topic.DECISION] = None
    """The real base rate, such as 0.002 or 2%."""
    holdout: Annotated[str | None, Topic.DECISION] = None
    """Other data on which to check the same threshold."""
    by: Annotated[str | None, Topic.EVERYDAY] = None
    """A column by which to slice. COLUMN:week gives periods."""
    missing_label: Annotated[str | None, Topic.TIME] = None
    """The class of rows that have no label yet."""


def topics() -> dict[str, Topic]:
    """Each option's topic, by its name."""
    return {option.name: get_args(option.type)[-1] for option in fields(Options)}


def names_a_file(baseline: str) -> bool:
    """Whether --baseline was given a record, and not a rule."""
    return os.path.isfile(baseline) or not (re.search("[<>=≤≥]", baseline) or baseline.casefold() == NONE)


def parse_threshold(text: str | float) -> float:
    value = typed_number(text)
    if value is None:
        raise CutlineError(f"The threshold {quoted(text)} is not a number. Give one such as 0.5, -2 or 1e-4.")
    return value


def parse_share(text: str | float, what: str) -> float:
    value = typed_number(text)
    if value is None or not 0 < value < 1:
        raise CutlineError(f"The {what} must lie between 0 and 1, such as 0.02 or 2%, not {quoted(text)}.")
    return value
