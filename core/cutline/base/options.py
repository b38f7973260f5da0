"""What a user can ask for, the same in the app, in `report` and in `cutline.load`."""

from dataclasses import dataclass

from cutline.base.errors import CutlineError
from cutline.base.text import quoted, typed_number

MAX_MODELS = 6
FITS = ("logistic", "forest", "boosting")


@dataclass(frozen=True, kw_only=True)
class Options:
    label: str | None = None
    """The column of true classes."""
    score: tuple[str, ...] = ()
    """The column of scores. Repeat it to compare models. NAME:lower flags that one's low values."""
    positive: str | None = None
    """The class to detect. Of three or more, it stands against the rest."""
    weight: str | None = None
    """A column of row weights."""
    count: str | None = None
    """A column that says how many rows each one stands for, as after GROUP BY."""
    cluster: str | None = None
    """A column, such as a patient's id, whose rows are not independent. none turns the guess off."""
    lower_is_positive: bool = False
    """Flag scores at or below the threshold, as for p-values."""
    labels_file: str | None = None
    """A second file that holds the labels."""
    join_on: str | None = None
    """The key that pairs rows across files, or "position"."""
    where: str | None = None
    """An SQL condition on rows, such as "region = 'north'"."""
    sheet: str | None = None
    """The Excel sheet to read."""
    encoding: str | None = None
    """The encoding of a text file that is not UTF-8."""
    table: str | None = None
    """The table to read from a database URL."""
    sample: str | None = None
    """Open a sample: cats-and-lions, breast-cancer, fraud or guardrail."""
    fit: tuple[str, ...] = ()
    """Score the rows out of fold with logistic, forest or boosting. Repeatable."""
    threshold: tuple[str, ...] = ()
    """Where to cut: once, or once for each model."""
    goal: str | None = None
    """Choose the threshold, such as "max recall where fpr <= 1%"."""
    cost_fp: str | None = None
    """The cost of a false positive: a number or a column."""
    cost_fn: str | None = None
    """The cost of a false negative: a number or a column."""
    prevalence: str | None = None
    """The real base rate, such as 0.002 or 2%."""
    holdout: str | None = None
    """Other data on which to check the same threshold."""
    by: str | None = None
    """A column by which to slice the results."""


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
