"""The columns that options name."""

import math
from dataclasses import dataclass

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.text import quoted, typed_number
from cutline.columns.column import Column
from cutline.columns.excerpt import Excerpt
from cutline.columns.reading import MINUS, Cost
from cutline.tables.table import Table

NO_WEIGHT = "none"


@dataclass(frozen=True)
class ScoreColumns:
    column: Column
    minus: Column | None = None


@dataclass(frozen=True)
class Given:
    excerpt: Excerpt
    options: Options
    label: Column | None
    scores: tuple[ScoreColumns, ...]
    weight: str | None
    cost_fp: Cost
    cost_fn: Cost

    @classmethod
    def of(cls, excerpt: Excerpt, options: Options) -> "Given":
        table = excerpt.table
        return cls(
            excerpt=excerpt,
            options=options,
            weight=_weight(table, options.weight),
            cost_fp=_cost(table, options.cost_fp, "--cost-fp"),
            cost_fn=_cost(table, options.cost_fn, "--cost-fn"),
            scores=tuple(dict.fromkeys(_score(excerpt, name) for name in options.score)),
            label=None if options.label is None else excerpt.columns[_label(table, options.label)],
        )

    @property
    def table(self) -> Table:
        return self.excerpt.table

    @property
    def score_columns(self) -> list[Column]:
        return [column for score in self.scores for column in (score.column, score.minus) if column]

    @property
    def free(self) -> list[Column]:
        """The columns that no option has taken."""
        taken = {self.weight, self.cost_fp, self.cost_fn, *(column.name for column in self.score_columns)}
        return [
            column for column in self.excerpt.columns.values() if column.name not in taken and column is not self.label
        ]

    @property
    def beside_the_scores(self) -> list[Column]:
        """The free columns that did not come from a file of labels."""
        return [column for column in self.free if column.name not in self.table.truth_columns]


def _label(table: Table, name: str) -> str:
    """Where labels were joined on, a name is looked for in their file first."""
    renamed = {saved: column for column, saved in table.truth_columns.items()}
    saved = table.match(name, list(renamed))
    return table.find(name, "--label") if saved is None else renamed[saved]


def _score(excerpt: Excerpt, text: str) -> ScoreColumns:
    table = excerpt.table
    first, minus, second = text.partition(MINUS)
    if minus and table.match(text) is None:
        return ScoreColumns(*(excerpt.columns[table.find(name, "--score")] for name in (first, second)))
    return ScoreColumns(excerpt.columns[table.find(text, "--score")])


def _weight(table: Table, name: str | None) -> str | None:
    if not name or name.casefold() == NO_WEIGHT:
        return None
    return table.find(name, "--weight")


def _cost(table: Table, text: str | None, option: str) -> Cost:
    if text is None:
        return None
    number = typed_number(text)
    if number is None:
        return table.find(text, option)
    if not 0 <= number < math.inf:
        raise CutlineError(f"{option} must be a column, or a number that is not negative, not {quoted(text)}.")
    return number
