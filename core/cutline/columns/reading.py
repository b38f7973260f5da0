"""What was decided about a table, as a value: the holdout, a reload and the printed command all follow it."""

from dataclasses import dataclass, replace
from typing import Literal

from cutline.base.notes import Note
from cutline.base.options import Options

Role = Literal["label", "score", "positive class"]

Cost = float | str | None
"""What a mistake costs: a number, the column that holds one for each row, or nothing if costs are not set."""


@dataclass(frozen=True)
class Reason:
    """Why a column or a class was given its role."""

    role: Role
    choice: str
    because: str


@dataclass(frozen=True)
class Conversion:
    """How to get a score from the confidence in whichever class the column `calls` predicts.

    The sets hold that column's values, as class keys.
    """

    calls: str
    positives: frozenset[str]
    others: frozenset[str]
    failures: frozenset[str]
    """Values such as "error", which are no class and leave their row without a score."""


@dataclass(frozen=True)
class Score:
    """Where one model's scores are."""

    column: str
    lower_is_positive: bool = False
    conversion: Conversion | None = None
    fitted: bool = False
    """The column was made by --fit, and is not in the source."""


@dataclass(frozen=True)
class Classes:
    """The label's values. A key is a value without its case, padding or spelling of numbers."""

    positive_key: str
    other_keys: frozenset[str]
    positive_name: str
    negative_name: str

    @property
    def keys(self) -> frozenset[str]:
        return self.other_keys | {self.positive_key}


@dataclass(frozen=True)
class Reading:
    """Which column of a table is which, which class is positive, which rows count, and why."""

    columns: tuple[str, ...]
    """Every column of the table."""
    label: str
    scores: tuple[Score, ...]
    classes: Classes
    weight: str | None = None
    cost_fp: Cost = None
    cost_fn: Cost = None
    where: str | None = None
    reasons: tuple[Reason, ...] = ()
    notes: tuple[Note, ...] = ()

    @property
    def cost_columns(self) -> list[str]:
        return [cost for cost in (self.cost_fp, self.cost_fn) if isinstance(cost, str)]

    @property
    def numeric_columns(self) -> list[str]:
        columns = [score.column for score in self.scores]
        if self.weight is not None:
            columns.append(self.weight)
        return columns + self.cost_columns

    @property
    def class_columns(self) -> list[str]:
        calls = [score.conversion.calls for score in self.scores if score.conversion]
        return [self.label, *calls]

    @property
    def saved_scores(self) -> tuple[str, ...]:
        """The score columns that are in the source itself."""
        return tuple(score.column for score in self.scores if not score.fitted)

    def spelled_out(self, options: Options) -> Options:
        """These options with every choice made, so that nothing is left to guess."""
        return replace(options, label=self.label, score=self.saved_scores, positive=self.classes.positive_name)
