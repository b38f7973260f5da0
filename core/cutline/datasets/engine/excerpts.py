"""The rows of an engine's table on which its columns are chosen."""

import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.columns.classes import MAX_CLASSES
from cutline.columns.excerpt import Excerpt
from cutline.columns.question import Question
from cutline.columns.resolver import choose_reading
from cutline.columns.rules.calls import holds_calls
from cutline.datasets.engine.connection import Connection
from cutline.datasets.engine.expressions import without_nan
from cutline.tables.table import HEAD_ROWS, MemoryTable
from cutline.tables.where import RowFilter

_MOST_CALL_COLUMNS = 4
_MOST_GROUPS = 20 * MAX_CLASSES


def fetch_excerpt(engine: Connection, options: Options, progress: Progress) -> Excerpt:
    """The first rows, and made-up rows that hold every class with its lowest and highest scores."""
    progress.report(f"Sampling {engine.name}")
    head = engine.fetch(engine.rows.limit(HEAD_ROWS))
    if not head.height:
        filtered = f" where {options.where}" if options.where else ""
        raise CutlineError(f"{engine.name} has no rows{filtered}.")
    excerpt = _excerpt_of(engine, head)
    class_columns = _class_columns(excerpt, options)
    if not class_columns:
        return excerpt
    progress.report(f"Finding the classes in {engine.name}")
    extremes = _extremes_by_class(engine, excerpt, class_columns)
    return _excerpt_of(engine, pl.concat([head, *extremes], how="diagonal_relaxed"))


def _excerpt_of(engine: Connection, frame: pl.DataFrame) -> Excerpt:
    table = MemoryTable.of(engine.name, frame)
    return Excerpt(table, table.rows, RowFilter(table, None), Progress(), complete=True)


def _class_columns(excerpt: Excerpt, options: Options) -> list[str]:
    """The label, if the first rows show it, and the columns that could hold a model's calls."""
    try:
        label: str | None = choose_reading(excerpt, options).reading.label
    except Question as question:
        label = question.label
    given = excerpt.table.match(options.label or "")
    calls = [name for name, column in excerpt.columns.items() if holds_calls(column)]
    found = [given, label, *calls[:_MOST_CALL_COLUMNS]]
    return [name for name in dict.fromkeys(found) if name]


def _extremes_by_class(engine: Connection, excerpt: Excerpt, class_columns: list[str]) -> list[pl.DataFrame]:
    """Two rows for each mix of classes: the lowest and the highest of each score that could need converting."""
    rows = engine.rows
    scores = [
        name
        for name, column in excerpt.columns.items()
        if column.never_below_half and name not in class_columns and rows[name].type().is_floating()
    ]
    ends = {}
    for index, name in enumerate(scores):
        ends[f"min {index}"] = without_nan(rows[name]).min()
        ends[f"max {index}"] = without_nan(rows[name]).max()
    found = engine.fetch(rows.group_by(class_columns).aggregate(n=rows.count(), **ends).limit(_MOST_GROUPS))

    classes = {name: found[name] for name in class_columns}
    return [
        pl.DataFrame(classes | {name: found[f"{end} {index}"] for index, name in enumerate(scores)})
        for end in ("min", "max")
    ]
