"""The rows of an engine's table on which its columns are chosen. As in a file, the filter has not been applied."""

from collections.abc import Collection, Sequence

from cutline.base.errors import CutlineError
from cutline.base.progress import Progress
from cutline.columns.classes import class_key
from cutline.columns.column import Column
from cutline.columns.excerpt import Census, Excerpt
from cutline.datasets.engine.connection import KEPT, PLACE, Connection
from cutline.datasets.engine.expressions import Value, is_among
from cutline.datasets.engine.survey import Survey, surveyed
from cutline.tables.nested import flattened
from cutline.tables.numbers import as_text
from cutline.tables.table import HEAD_ROWS, MemoryTable
from cutline.tables.where import RowFilter

_MOST_ROWS_OF_CASES = 10 * HEAD_ROWS


class EngineExcerpt(Excerpt):
    def __init__(self, engine: Connection, survey: Survey, progress: Progress) -> None:
        stored = {name: survey.rows.get_column(name) for name in engine.columns}
        # Nested values are opened up as in a file, so that another column is never chosen for want of them.
        table = flattened(MemoryTable.of(engine.name, stored))
        super().__init__(table, table.whole(Progress()), RowFilter(table, None), progress, complete=True)
        self._kept = survey.rows[KEPT].to_numpy()
        self._engine = engine
        self.survey = survey

    @classmethod
    def fetch(cls, engine: Connection, progress: Progress) -> "EngineExcerpt":
        """Every row of a small table, and the telling ones of a large one."""
        progress.report(f"Reading the first rows of {engine.name}")
        head = engine.fetch(engine.numbered_rows.limit(HEAD_ROWS + 1), progress)
        if not head.height:
            raise CutlineError(f"{engine.name} has no rows.")
        excerpt = cls(engine, Survey.of_all(head), progress)
        if head.height <= HEAD_ROWS:
            return excerpt
        progress.report(f"Checking {engine.name}")
        return cls(engine, surveyed(engine, head, excerpt.columns, progress), progress)

    @property
    def is_whole_table(self) -> bool:
        return self.survey.size <= HEAD_ROWS

    def census(self, columns: Sequence[str]) -> Census:
        rows = self._engine.numbered_rows
        keys = {f"key_{index}": self._engine.column(name, rows) for index, name in enumerate(columns)}
        kept = rows.select(KEPT, PLACE, **keys).filter(KEPT)
        query = kept.group_by(list(keys)).aggregate(size=kept.count(), start=kept[PLACE].min())
        found = self._engine.fetch(query, self.progress).sort("start")
        combinations = zip(*(as_text(found[key]) for key in keys), strict=True)
        return Census(dict(zip(combinations, found["size"], strict=True)))

    def whole_cases(self, ids: str, others: Sequence[str]) -> list[Column]:
        engine, names = self._engine, [ids, *others]
        if self.is_whole_table or not all(map(engine.is_flat, names)):
            return [self.columns[name] for name in names]
        one_in = 1 + self.survey.size // HEAD_ROWS
        rows = engine.all_rows
        drawn = rows.filter(engine.column(ids, rows).cast("string").hash() % one_in == 0)
        # One value in a column that is no id could bring most of the table with it.
        found = engine.fetch(drawn.select(*names).limit(_MOST_ROWS_OF_CASES), self.progress)
        return [Column(name, found.get_column(name).alias("value")) for name in names]

    def has_class(self, column: str, keys: Collection[str | None]) -> Value:
        """Whether each of `engine.rows` is of one of these classes, in any spelling that the table has."""
        values = self._engine.column(column)
        stored = self.survey.rows.get_column(column)
        if stored.dtype.is_float():
            stored = stored.fill_nan(None)
        spellings = stored.drop_nulls().unique(maintain_order=True)
        texts = as_text(spellings)
        wanted = [value for value, text in zip(spellings, texts, strict=True) if class_key(text) in keys]
        return is_among(values, wanted)
