"""Fetching the rows of a large table that could change what is concluded from its first ones.

They are the rows that `columns/survey.py` finds in a file. One query sums the table up, a second fetches rows
and, if a score could need converting, a third its ends. All are real rows, since it matters how columns go together.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import ibis
import polars as pl

from cutline.base.progress import Progress
from cutline.columns.classes import MAX_CLASSES
from cutline.columns.column import FEW_VALUES, Column
from cutline.columns.rules.calls import could_be_calls
from cutline.columns.survey import FEW_CLASSES, ROWS_OF_A_NEW_VALUE, could_hold_classes, could_need_converting
from cutline.datasets.engine.connection import KEPT, PLACE, Connection
from cutline.datasets.engine.expressions import Relation, Value, is_among
from cutline.tables.table import HEAD_ROWS

_COLUMNS_A_QUERY = 60
"""Spark groups by at most 64."""
_MOST_GROUPS = 2 * (MAX_CLASSES + 2)
"""Enough to show that a column has too many values for classes, in rows that the filter keeps and leaves out."""
_ROWS_OF_ONE_VALUE_IN_MANY = 16
"""One would do, but a draw that aims at fewer could miss the value."""
_GOLDEN_RATIO = (math.sqrt(5) - 1) / 2


@dataclass(frozen=True)
class Survey:
    rows: pl.DataFrame
    """Some of `Connection.all_rows`."""
    size: int
    """How many rows the whole table has."""
    kept: int
    """How many of them pass the filter."""

    @classmethod
    def of_all(cls, rows: pl.DataFrame) -> "Survey":
        return cls(rows, rows.height, int(rows[KEPT].sum()))


@dataclass(frozen=True)
class _Summary:
    """One column's values, in the whole table."""

    column: str
    groups: pl.DataFrame
    """For each `value` and `kept`: its `size` in rows, and each watched score's `low_0`, `high_0` and so on."""


def surveyed(engine: Connection, head: pl.DataFrame, columns: Mapping[str, Column], progress: Progress) -> Survey:
    """Rows from all through the table, some with each class, and the ends of scores that could need converting."""
    flat = [column for name, column in columns.items() if engine.is_flat(name)]
    of_classes = [column.name for column in flat if could_hold_classes(column)]
    scores = [column.name for column in flat if engine.is_numeric(column.name) and could_need_converting(column)]
    # Every row has a value of KEPT, so its summary is that of the whole table.
    whole, *summaries = _summaries(engine, [KEPT, *of_classes], scores, progress)
    size = int(whole.groups["size"].sum())
    kept = int(whole.groups.filter("kept")["size"].sum())

    tests = [_drawn(engine, HEAD_ROWS / max(size, 1))]
    tests += [test for summary in summaries for test in _tests_for_values(engine, summary, head)]
    found = engine.fetch(engine.numbered_rows.filter(_any_of(tests)), progress)
    rows = pl.concat([_first_sightings(head, of_classes), found], how="vertical_relaxed")
    rows = rows.unique(maintain_order=True).sort(PLACE).drop(PLACE)

    of_calls = [whole, *(summary for summary in summaries if _holds_few_calls(summary, columns))]
    if ends := [test for summary in of_calls for test in _tests_for_ends(engine, summary, scores, rows)]:
        rows = pl.concat([rows, _one_row_for_each(engine, ends, progress)], how="vertical_relaxed")
    return Survey(rows, size, kept)


def _first_sightings(head: pl.DataFrame, names: list[str]) -> pl.DataFrame:
    """The first row with each value of each column, of the rows that the filter keeps and of the rest."""
    wanted = pl.repeat(False, head.height, eager=True)
    for name in names:
        pairs = pl.DataFrame({"value": head.get_column(name), "kept": head[KEPT]})
        wanted |= pairs.to_struct().is_first_distinct()
    return head.filter(wanted)


def _drawn(engine: Connection, share: float) -> Value:
    """True for this share of the rows. Multiples of the golden ratio spread evenly, and keep step with no pattern."""
    turns = engine.numbered_rows[PLACE].cast("float64") * _GOLDEN_RATIO
    return turns - turns.floor() < share


def _values(engine: Connection, name: str, rows: Relation) -> Value:
    return rows[KEPT] if name == KEPT else engine.column(name, rows)


def _summaries(engine: Connection, names: list[str], scores: list[str], progress: Progress) -> Iterator[_Summary]:
    for start in range(0, len(names), _COLUMNS_A_QUERY):
        some = names[start : start + _COLUMNS_A_QUERY]
        found = engine.fetch(_summary_sql(engine, some, scores), progress)
        for index, name in enumerate(some):
            yield _Summary(name, found.filter(which=index).rename({f"value_{index}": "value"}))


def _summary_sql(engine: Connection, names: list[str], scores: list[str]) -> str:
    """One scan groups by each column in turn. Ibis has no way to write grouping sets."""
    rows = engine.all_rows
    values = {f"value_{index}": _values(engine, name, rows) for index, name in enumerate(names)}
    numbers = {f"score_{index}": engine.number(name, rows) for index, name in enumerate(scores)}
    selected = engine.sql(rows.select(kept=rows[KEPT], **values, **numbers))

    which = " ".join(f"WHEN {value} IS NOT NULL THEN {index}" for index, value in enumerate(values))
    outputs = ["kept", *values, f"CASE {which} END AS which", "COUNT(*) AS size"]
    for index, number in enumerate(numbers):
        outputs += [f"MIN({number}) AS low_{index}", f"MAX({number}) AS high_{index}"]
    sets = ", ".join(f"(kept, {value})" for value in values)
    grouped = f"SELECT {', '.join(outputs)} FROM ({selected}) AS selected GROUP BY GROUPING SETS ({sets})"
    rank = "ROW_NUMBER() OVER (PARTITION BY which ORDER BY kept DESC, size DESC)"
    ranked = f"SELECT *, {rank} AS nth FROM ({grouped}) AS grouped"
    return f"SELECT * FROM ({ranked}) AS ranked WHERE nth <= {_MOST_GROUPS}"


def _tests_for_values(engine: Connection, summary: _Summary, head: pl.DataFrame) -> Iterator[Value]:
    """Conditions that pick enough rows of each of a few classes or, of many, some with each that `head` lacks."""
    groups = summary.groups.select("value", "kept", "size").rows()
    wanted = ROWS_OF_A_NEW_VALUE
    if summary.groups["value"].n_unique() > FEW_CLASSES:
        seen = set(zip(head.get_column(summary.column), head[KEPT], strict=True))
        groups = [(value, kept, size) for value, kept, size in groups if (value, kept) not in seen]
        wanted = _ROWS_OF_ONE_VALUE_IN_MANY

    # Values with about as many rows are thinned alike, which keeps the conditions few.
    alike: dict[tuple[bool, int], list[object]] = defaultdict(list)
    for value, kept, size in groups:
        halvings = max(0, math.floor(math.log2(size / wanted)))
        alike[kept, halvings].append(value)

    rows = engine.numbered_rows
    for (kept, halvings), values in alike.items():
        has_value = is_among(engine.column(summary.column, rows), values)
        yield _drawn(engine, 0.5**halvings) & has_value & (rows[KEPT] == kept)


def _holds_few_calls(summary: _Summary, columns: Mapping[str, Column]) -> bool:
    return could_be_calls(columns[summary.column].title) and summary.groups["value"].n_unique() <= FEW_VALUES


def _tests_for_ends(engine: Connection, summary: _Summary, scores: list[str], held: pl.DataFrame) -> Iterator[Value]:
    """For each value of a column, conditions for its lowest and highest scores, if they are not yet `held`."""
    rows = engine.all_rows
    for (value,), groups in summary.groups.partition_by("value", as_dict=True).items():
        has_value = is_among(_values(engine, summary.column, rows), [value])
        held_with_value = held.get_column(summary.column) == value
        for index, score in enumerate(scores):
            held_scores = set(held.get_column(score).filter(held_with_value).cast(pl.Float64))
            ends = {groups[f"low_{index}"].min(), groups[f"high_{index}"].max()}
            for end in ends - held_scores - {None}:
                yield has_value & (engine.number(score, rows) == end)


def _one_row_for_each(engine: Connection, tests: list[Value], progress: Progress) -> pl.DataFrame:
    """A row for each mix of the tests that rows pass, since millions can tie at one end of a score."""
    rows = engine.all_rows
    passed = ibis.array([test.fill_null(False) for test in tests])
    ranked = rows.filter(_any_of(tests)).mutate(**{PLACE: ibis.row_number().over(group_by=passed, order_by=KEPT)})
    return engine.fetch(ranked.filter(ranked[PLACE] == 0).drop(PLACE), progress)


def _any_of(tests: list[Value]) -> Value:
    """Joined as a balanced tree, since a long chain would be too deep to compile."""
    if len(tests) == 1:
        return tests[0]
    middle = len(tests) // 2
    return _any_of(tests[:middle]) | _any_of(tests[middle:])
