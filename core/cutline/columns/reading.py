"""What was decided about a table, as a value: the holdout, a reload and the printed command all follow it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

from cutline.base.notes import Note
from cutline.base.options import Options

Role = Literal["label", "score", "positive class", "direction", "weight", "cluster", "models", "split"]

Cost = float | str | None
"""What a mistake costs: a number, the column that holds one for each row, or nothing if costs are not set."""

MINUS = " - "
"""Joins the two columns of a score that is their difference."""

LOWER = ":lower"
"""Follows a score whose low values are flagged."""


@dataclass(frozen=True)
class Reason:
    """Why a column or a class was given its role."""

    role: Role
    choice: str
    because: str


@dataclass(frozen=True)
class Subset:
    """The rows in which a column has one of some classes, and not one of its others."""

    column: str
    keys: frozenset[str]
    other_keys: frozenset[str]


@dataclass(frozen=True)
class StackedModel:
    """One of several models whose rows lie in the same columns."""

    name: str
    rows: Subset
    id_column: str | None
    """What pairs its rows with the other models'."""


@dataclass(frozen=True)
class Score:
    """Where one model's scores are."""

    column: str
    lower_is_positive: bool = False
    minus: str | None = None
    """A column to subtract, as the other class's logit must be."""
    calls: Subset | None = None
    """The rows that the model itself called positive, if the table says."""
    converted: bool = False
    """The column is the confidence in whichever class was called, so 1 minus it is used for the other rows."""
    stacked: StackedModel | None = None
    fitted: bool = False
    """The column was made by --fit, and is not in the source."""

    @property
    def columns(self) -> list[str]:
        return [self.column] if self.minus is None else [self.column, self.minus]

    @property
    def expression(self) -> str:
        """As --score takes it, without its direction."""
        return MINUS.join(self.columns)


@dataclass(frozen=True)
class Classes:
    """The label's values. A key is a value without its case, padding or spelling of numbers."""

    positive_key: str
    other_keys: frozenset[str]
    positive_name: str
    negative_name: str
    ignored_keys: frozenset[str] = frozenset()
    """Values such as -100, which mark a row that has no label."""
    missing_key: str | None = None
    """The class that a row with no label is taken to be of, if any."""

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
    count: str | None = None
    cluster: str | None = None
    """Rows that share a value of this column are not independent, if any do."""
    cost_fp: Cost = None
    cost_fn: Cost = None
    where: str | None = None
    training: Subset | None = None
    """Rows to leave out, because the model was trained on them."""
    reasons: tuple[Reason, ...] = ()
    notes: tuple[Note, ...] = ()

    @property
    def cost_columns(self) -> list[str]:
        return [cost for cost in (self.cost_fp, self.cost_fn) if isinstance(cost, str)]

    @property
    def numeric_columns(self) -> list[str]:
        columns = [column for score in self.scores for column in score.columns]
        columns += [column for column in (self.weight, self.count) if column is not None]
        return list(dict.fromkeys(columns + self.cost_columns))

    @property
    def saved_scores(self) -> tuple[str, ...]:
        """The scores that are in the source itself, without their directions."""
        return tuple(dict.fromkeys(score.expression for score in self.scores if not score.fitted))

    def name_of(self, score: Score) -> str:
        """What tells this model from the table's others."""
        directions = {other.lower_is_positive for other in self.scores if other.expression == score.expression}
        both_ways = len(directions) > 1
        name = self._with_direction(score) if both_ways else score.expression
        if score.stacked is None:
            return name
        if len(self.saved_scores) == 1 and not both_ways:
            return score.stacked.name
        return f"{score.stacked.name}: {name}"

    def _with_direction(self, score: Score) -> str:
        if not score.lower_is_positive:
            return score.expression
        return marked_lower(score.expression, self.columns)

    def spelled_out(self, options: Options) -> Options:
        """These options with every choice made, so that nothing is left to guess."""
        saved = [score for score in self.scores if not score.fitted]
        scores = self.saved_scores if options.lower_is_positive else dict.fromkeys(map(self._with_direction, saved))
        return replace(
            options,
            label=self.label,
            score=tuple(scores),
            positive=self.classes.positive_name,
            weight=self.weight or options.weight,
        )


def marked_lower(expression: str, columns: Iterable[str]) -> str:
    """What --score takes to flag a score's low values. A space keeps it from naming a column that ends in :lower."""
    marked = expression + LOWER
    if any(marked.casefold().endswith(column.casefold()) for column in columns if ends_in_lower(column)):
        return f"{expression} {LOWER}"
    return marked


def ends_in_lower(text: str) -> bool:
    return text.lower().endswith(LOWER) and len(text) > len(LOWER)
