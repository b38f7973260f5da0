"""Evaluating a table on this machine, and going back to it for rows and slices."""

from dataclasses import dataclass, field, replace
from threading import Lock

import numpy as np
import polars as pl

from cutline.base import memory
from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.columns.classes import NewClass
from cutline.columns.plan import Plan, make_plan
from cutline.columns.question import ColumnPreview, Question
from cutline.columns.sample import Sample
from cutline.datasets.collect import Collector
from cutline.datasets.describe import evaluation_of, no_rows
from cutline.datasets.extract import Extraction
from cutline.datasets.slicing import plan_slices, tally
from cutline.evaluation import Evaluation, Origin
from cutline.ranking.ranking import Ranking
from cutline.ranking.rows import ScoredRows
from cutline.ranking.sorting import Array
from cutline.tables.join import BY_POSITION, check_unique, key_values, with_labels
from cutline.tables.nested import flattened
from cutline.tables.source import Source
from cutline.tables.table import Table, concatenated
from cutline.tables.where import RowFilter, sql_name


def _open(source: Source, labels: Source | None, options: Options, progress: Progress) -> Table:
    tables = [each.open(options, progress) for each in (source, labels) if each is not None]
    for table in tables:
        if not table.columns or not table.head.size:
            raise CutlineError(f"{table.name} has no rows of data.")
    tables = [flattened(table) for table in tables]
    return with_labels(tables[0], tables[1], options.join_on, progress) if labels else tables[0]


def evaluate_source(source: Source, labels: Source | None, options: Options, progress: Progress) -> list[Evaluation]:
    """One evaluation for each of the source's models."""
    reopener = _Reopener(source, labels, options)
    table = _open(source, labels, options, progress)
    where = RowFilter(table, options.where)
    sample = Sample.head(table, where)
    if not sample.complete:
        try:
            plan = make_plan(sample, options)
            if not (plan.tentative or options.fit):
                return _evaluate(Extraction(table, plan, where, options.lower_is_positive), sample, reopener, progress)
        except (Question, NewClass):
            pass
        except CutlineError:
            if all(len(column.distinct) for column in sample.columns.values()):
                raise
        sample = sample.surveyed(where, progress)
    plan = make_plan(sample, options)
    if options.fit:
        from cutline.datasets.fit import with_fitted_scores

        table, plan = with_fitted_scores(Extraction(table, plan, where, False), sample, options.fit, progress)
        reopener.table, where = table, RowFilter(table, options.where)
    try:
        return _evaluate(Extraction(table, plan, where, options.lower_is_positive), sample, reopener, progress)
    except NewClass:
        raise CutlineError(f"The classes in {table.name} changed while it was being read. Try again.") from None


def _evaluate(extraction: Extraction, sample: Sample, reopener: "_Reopener", progress: Progress) -> list[Evaluation]:
    table, plan = extraction.table, extraction.plan
    expected = 0 if extraction.where.condition else table.expected_rows
    narrow = all(table.head[score.column].dtype == pl.Float32 for score in plan.scores)
    memory.require(table.name, 0.9 * expected * len(plan.numeric_columns) * (4 if narrow else 8))
    collectors = [Collector(extraction, score.column, expected) for score in plan.scores]
    matched = 0
    for models in extraction.read(progress):
        matched += models[0].batch.size
        for collector, predictions in zip(collectors, models, strict=True):
            collector.add(predictions)
    evaluations = []
    options, previews = reopener.options, _Previews(sample)
    for score, collector in zip(plan.scores, collectors, strict=True):
        if not collector.rows:
            raise no_rows(table.name, plan, score.column, options, matched)
        progress.report(f"Sorting {collector.rows:,} scores")
        origin = _LocalOrigin(reopener, replace(plan, scores=(score,)), previews)
        evaluations.append(
            evaluation_of(collector.ranking(), origin, table.name, plan, score.column, matched, table.notes, options)
        )
    return evaluations


class _Previews:
    """Keeps a copy of a few rows, and not the table, for the column picker."""

    def __init__(self, sample: Sample) -> None:
        everything = pl.int_range(sample.rows.size, eager=True, dtype=pl.UInt32)
        self._columns = [replace(column, values=column.values.gather(everything)) for column in sample.columns.values()]

    def get(self) -> tuple[ColumnPreview, ...]:
        return tuple(column.preview for column in self._columns)


class _Reopener:
    """Opens the table again on demand, so that those who never ask for rows do not hold them."""

    def __init__(self, source: Source, labels: Source | None, options: Options) -> None:
        self.source, self.labels, self.options = source, labels, options
        self.table: Table | None = None
        self._fingerprint = self._current()
        self._lock = Lock()

    def _current(self) -> list[object]:
        return [each.fingerprint() for each in (self.source, self.labels) if each is not None]

    def check_unchanged(self) -> None:
        if self._current() != self._fingerprint:
            raise CutlineError(f"{self.source.name} has changed since it was loaded. Reload it (r in the app).")

    def open(self, progress: Progress) -> Table:
        self.check_unchanged()
        with self._lock:
            self.table = self.table or _open(self.source, self.labels, self.options, progress)
            return self.table


@dataclass(eq=False)
class _LocalOrigin:
    reopener: _Reopener
    plan: Plan
    previews: _Previews
    _rows: ScoredRows | None = field(default=None, repr=False)

    @property
    def columns(self) -> tuple[ColumnPreview, ...]:
        return self.previews.get()

    @property
    def _key(self) -> str | None:
        return None if self.reopener.options.join_on == BY_POSITION else self.reopener.options.join_on

    def pairs_with(self, other: Origin) -> bool:
        if not isinstance(other, _LocalOrigin):
            return False
        return other.reopener is self.reopener or bool(self.reopener.options.join_on and other.reopener.options.join_on)

    def _extraction(self, progress: Progress) -> Extraction:
        table, options = self.reopener.open(progress), self.reopener.options
        return Extraction(table, self.plan, RowFilter(table, options.where), options.lower_is_positive)

    def slices(self, column: str, progress: Progress) -> list[tuple[str, str, Ranking]]:
        extraction = self._extraction(progress)
        table, where = extraction.table, extraction.where
        column = table.find(column, "--by")
        batches = table.read([column, *where.columns.values()], progress, doing="Grouping")
        slicing = plan_slices(*tally(where.apply(batch)[column] for batch in batches))
        collectors = [Collector(extraction, column) for _ in slicing.names]
        for (predictions,) in extraction.read(progress, also=[column]):
            codes = predictions.align(slicing.codes(predictions.batch[column]))
            ends = np.bincount(codes, minlength=len(collectors)).cumsum()
            for collector, members in zip(collectors, np.split(codes.argsort(kind="stable"), ends[:-1]), strict=True):
                collector.add(predictions, members)
            memory.require(table.name, 8 * len(codes))
        self.reopener.check_unchanged()
        name = sql_name(column)
        text = name if table.head[column].dtype == pl.String else f"CAST({name} AS TEXT)"
        return [
            (slicing.names[code], slicing.condition(code, name, text), collector.ranking())
            for code, collector in enumerate(collectors)
            if collector.rows
        ]

    def rows(self, progress: Progress) -> ScoredRows:
        if self._rows is None:
            extraction = self._extraction(progress)
            table = extraction.table
            memory.require(table.name, 0 if extraction.where.condition else 48 * table.expected_rows)
            key = [table.find(self._key, "--join-on")] if self._key else []
            found = [
                (
                    each.align(each.batch.places),
                    each.truth,
                    each.scores,
                    each.costs,
                    each.batch if key else None,
                    each.usable,
                )
                for (each,) in extraction.read(progress, also=key)
            ]
            places, truth, scores = (np.concatenate([each[index] for each in found]) for index in range(3))
            costs = None if found[0][3] is None else np.concatenate([each[3] for each in found])
            keys = places
            if key:
                rows = concatenated((b if usable is None else b.keep(usable) for *_, b, usable in found if b), key)
                values = key_values(rows[key[0]])
                check_unique(table, key[0], values, rows)
                keys = values.to_numpy().astype(str)
            self.reopener.check_unchanged()
            self._rows = ScoredRows(places, truth, scores, keys, costs)
        return self._rows

    def fetch(self, places: Array, progress: Progress) -> tuple[list[str], pl.DataFrame]:
        table = self.reopener.open(progress)
        ascending, back = np.unique(places, return_inverse=True)
        try:
            rows = table.take(ascending, table.columns, progress)
        finally:
            self.reopener.check_unchanged()
        return [table.place(place) for place in places.tolist()], pl.DataFrame(dict(rows.pick(back).columns))

    def split_at(self, cut: float) -> Ranking:
        raise AssertionError("A local ranking has no bands")
