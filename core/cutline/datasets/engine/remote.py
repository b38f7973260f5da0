"""Rows that stay in an engine, which is asked for their counts."""

from dataclasses import dataclass, field, replace
from typing import NoReturn

import ibis

from cutline.base.errors import CutlineError, RowsUnavailable
from cutline.base.notes import CountedInBands
from cutline.base.options import Options
from cutline.base.progress import THREAD_PROGRESS, Progress
from cutline.base.text import quoted
from cutline.columns.question import ColumnPreview
from cutline.columns.reading import Reading
from cutline.columns.resolver import choose_reading
from cutline.datasets.dataset import Dataset, no_usable_rows
from cutline.datasets.engine.connection import DERIVED, KEPT, Connection
from cutline.datasets.engine.counting import Counting, counts_with_a_score, own_cut, used_rows
from cutline.datasets.engine.excerpts import EngineExcerpt
from cutline.datasets.engine.expressions import Relation, Value
from cutline.datasets.engine.periods import period_code, period_condition
from cutline.datasets.periods import Periods, check_period_count, parse_by
from cutline.datasets.predictions import MAX_COUNT
from cutline.datasets.slicing import MAX_SLICES, Slicing, Tally, name_of_slice, plan_for, plan_slices
from cutline.evaluation import RowSource, SliceRanking
from cutline.ranking.ranking import Bands, Ranking
from cutline.ranking.sorting import Array

_VALUES_DRAWN = 20_000


@dataclass
class _Latest:
    """The last way in which the whole table was counted. Splits add up, and slices use the same bands."""

    counting: Counting
    bands: Bands | None


@dataclass(frozen=True, eq=False)
class RemoteDataset(Dataset):
    engine: Connection
    _latest: _Latest = field(repr=False)

    @property
    def previews(self) -> tuple[ColumnPreview, ...]:
        return self._latest.counting.excerpt.previews

    def pairs_with(self, other: RowSource, progress: Progress) -> None:
        if not (isinstance(other, RemoteDataset) and other.engine is self.engine):
            return
        stacked = self.score.stacked
        if stacked is None or stacked == other.score.stacked or stacked.id_column is not None:
            self.rows(progress)  # They are the same rows, so the unpaired test would be the wrong one.

    def rows(self, progress: Progress) -> NoReturn:
        raise RowsUnavailable(f"Rows are unavailable, because they stay in {self.name}. Query them there.")

    def fetch(self, places: Array, progress: Progress) -> NoReturn:
        self.rows(progress)

    def split_at(self, cut: float) -> Ranking:
        latest = self._latest
        counting = replace(latest.counting, splits=(*latest.counting.splits, cut))
        ranking = counting.ranking(counting.counts(THREAD_PROGRESS.get() or Progress()))
        latest.counting, latest.bands = counting, ranking.bands
        return ranking

    def slices(self, column: str, progress: Progress) -> list[SliceRanking]:
        counting, bands, engine = self._latest.counting, self._latest.bands, self.engine
        by = parse_by(counting.excerpt.table, column)
        progress.report(f"Grouping {self.name}")
        text = engine.column(by.column).cast("string").strip().nullif("")
        if by.period is None:
            slicing = plan_slices(self._tally(text, progress), by)
        else:
            slicing = plan_for(by, [engine.fetch(self._present(text).limit(_VALUES_DRAWN), progress)["value"]])

        if isinstance(slicing, Periods):
            if engine.has_a_zone(by.column):
                slicing = replace(slicing, stamps=replace(slicing.stamps, has_a_zone=True))
            counting = replace(counting, engine=engine.deriving(period_code(engine, by.column, slicing)))
            codes = engine.rows[DERIVED]
            check_period_count(by, counting.engine.fetch(engine.rows.aggregate(n=codes.nunique()), progress).item())
        else:
            numbers = engine.number(by.column) if engine.is_numeric(by.column) else text.try_cast("float64")
            codes = _slice_code(slicing, numbers, text)

        parts = counts_with_a_score(counting.counts(progress, slice=codes)).partition_by("slice", as_dict=True)
        return [
            self._slice(slicing, by.column, code, counting.ranking(parts[code,], bands)) for (code,) in sorted(parts)
        ]

    def _slice(self, slicing: Slicing | Periods, column: str, code: int, ranking: Ranking) -> SliceRanking:
        engine, name = self.engine, name_of_slice(slicing, code)
        if isinstance(slicing, Periods):
            return SliceRanking(name, period_condition(engine, column, slicing, code), ranking, slicing.place(code))
        where = slicing.condition(code, engine.sql_name(column), engine.sql_as_text(column), engine.sql_literal)
        return SliceRanking(name, where, ranking)

    def _present(self, text: Value) -> Relation:
        return self.engine.rows.select(value=text).drop_null()

    def _tally(self, text: Value, progress: Progress) -> Tally:
        present = self._present(text)
        counted = present.group_by("value").aggregate(count=present.count())
        ordered = counted.order_by([counted["count"].desc(), "value"])
        commonest = self.engine.fetch(ordered.limit(MAX_SLICES + 1), progress)["value"]
        if len(commonest) <= MAX_SLICES:
            return Tally(commonest, commonest)
        kept = self._latest.counting.excerpt.survey.kept
        drawn = present.filter(ibis.random() < _VALUES_DRAWN / kept)
        return Tally(commonest, self.engine.fetch(drawn, progress)["value"])


def _slice_code(slicing: Slicing, numbers: Value, text: Value) -> Value:
    if slicing.edges:
        tests = [*(numbers < edge for edge in slicing.edges), numbers.notnull()]
    else:
        tests = [text == value for value in slicing.values]
    branches = [(test, code) for code, test in enumerate(tests)]
    return ibis.cases((text.isnull(), slicing.missing_code), *branches, else_=slicing.other_code)


def count_datasets(engine: Connection, options: Options, earlier: Reading | None, progress: Progress) -> list[Dataset]:
    """One dataset for each model in an engine's table."""
    excerpt = EngineExcerpt.fetch(engine, progress)
    reading = choose_reading(excerpt, options, earlier).reading
    if reading.cost_columns:
        raise RowsUnavailable(
            f"A cost column needs rows, which stay in {engine.source.name}. Give the costs as numbers."
        )
    find_cut = not (options.threshold or options.goal)
    by_filter = excerpt.survey.size - excerpt.survey.kept
    if reading.count:
        by_filter = _checked_counts_left_by_filter(engine, reading.count, progress)
    countings = [Counting(engine, excerpt, reading, score) for score in reading.scores]
    return [_counted(counting, find_cut, by_filter, progress) for counting in countings]


def _checked_counts_left_by_filter(engine: Connection, column: str, progress: Progress) -> int:
    """How many rows those that the filter leaves out stand for. The counts of the rest must be whole numbers."""
    rows = engine.all_rows
    counts = engine.number(column, rows)
    is_a_count = ((counts >= 0) & (counts <= MAX_COUNT) & (counts == counts.round(0))).fill_null(False)
    query = rows.aggregate(
        wrong=rows.count(where=rows[KEPT] & ~is_a_count),
        left_out=is_a_count.ifelse(counts, 1).sum(where=~rows[KEPT]),
    )
    wrong, left_out = engine.fetch(query, progress).row(0)
    if wrong:
        raise CutlineError(f"{engine.name}: a count in {quoted(column)} is missing, negative or not a whole number.")
    return int(left_out or 0)


def _counted(counting: Counting, find_cut: bool, by_filter: int, progress: Progress) -> RemoteDataset:
    engine, reading, score = counting.engine, counting.reading, counting.score
    counting, counts = counting.with_clusters(progress).fine_enough(progress)
    ranking = counting.ranking(counts)
    cut = own_cut(counts) if find_cut else None
    if cut is not None and ranking.bands and ranking.bands.splits(cut):
        counting = replace(counting, splits=(*counting.splits, cut))
        counts = counting.counts(progress)
        ranking = counting.ranking(counts)

    left_out = counting.left_out(counts, by_filter)
    if used_rows(counts).is_empty():
        raise no_usable_rows(engine.name, reading, score, left_out)
    notes = (CountedInBands(len(ranking.bands.lows)),) if ranking.bands else ()
    latest = _Latest(counting, ranking.bands)
    return RemoteDataset(engine.name, reading, score, ranking, left_out, cut, notes, engine, latest)
