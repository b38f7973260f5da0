"""The columns that options name."""

import math
from dataclasses import dataclass, replace

from cutline.base.errors import CutlineError
from cutline.base.options import NONE, Options
from cutline.base.text import quoted, typed_number
from cutline.columns.column import Column
from cutline.columns.excerpt import Excerpt
from cutline.columns.reading import LOWER, MINUS, Cost, ends_in_lower
from cutline.tables.table import Table


@dataclass(frozen=True)
class ScoreColumns:
    column: Column
    minus: Column | None = None
    marked_lower: bool = False


@dataclass(frozen=True)
class Given:
    excerpt: Excerpt
    options: Options
    label: Column | None
    scores: tuple[ScoreColumns, ...]
    weight: str | None
    count: str | None
    cluster: str | None
    cost_fp: Cost
    cost_fn: Cost

    @classmethod
    def of(cls, excerpt: Excerpt, options: Options) -> "Given":
        table = excerpt.table
        return cls(
            excerpt=excerpt,
            options=options,
            weight=_unless_none(table, options.weight, "--weight"),
            count=_unless_none(table, options.count, "--count"),
            cluster=_unless_none(table, options.cluster, "--cluster"),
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

    def says_lower(self, score: ScoreColumns) -> bool:
        """Whether an option says to flag this score's low values."""
        return self.options.lower_is_positive or score.marked_lower

    @property
    def free(self) -> list[Column]:
        """The columns that no option has taken."""
        taken = {self.weight, self.count, self.cost_fp, self.cost_fn, *(column.name for column in self.score_columns)}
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
    """A column's real name wins over both :lower and a difference."""
    table = excerpt.table
    names_columns = all(table.match(name) for name in _operands(table, text))
    if ends_in_lower(text.rstrip()) and not names_columns:
        unmarked = text.rstrip()[: -len(LOWER)]
        return replace(_score_columns(excerpt, unmarked), marked_lower=True)
    return _score_columns(excerpt, text)


def _score_columns(excerpt: Excerpt, text: str) -> ScoreColumns:
    table = excerpt.table
    column, *minus = (excerpt.columns[table.find(name, "--score")] for name in _operands(table, text))
    return ScoreColumns(column, minus[0] if minus else None)


def _operands(table: Table, text: str) -> list[str]:
    return [text] if table.match(text) else text.split(MINUS, maxsplit=1)


def _unless_none(table: Table, name: str | None, option: str) -> str | None:
    if not name or name.casefold() == NONE:
        return None
    return table.find(name, option)


def _cost(table: Table, text: str | None, option: str) -> Cost:
    if text is None:
        return None
    number = typed_number(text)
    if number is None:
        return table.find(text, option)
    if not 0 <= number < math.inf:
        raise CutlineError(f"{option} must be a column, or a number that is not negative, not {quoted(text)}.")
    return number
