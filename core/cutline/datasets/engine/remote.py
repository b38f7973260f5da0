"""Rows that stay in an engine, which is asked for their counts."""

from dataclasses import dataclass, field, replace
from typing import NoReturn

import ibis

from cutline.base.accounting import LeftOut
from cutline.base.errors import CutlineError, RowsUnavailable
from cutline.base.notes import CountedInBands
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.base.text import quoted
from cutline.columns.question import ColumnPreview
from cutline.columns.reading import Reading
from cutline.columns.resolver import choose_reading
from cutline.datasets.dataset import Dataset, no_usable_rows
from cutline.datasets.engine.connection import Connection
from cutline.datasets.engine.counting import Counting
from cutline.datasets.engine.excerpts import fetch_excerpt
from cutline.datasets.engine.expressions import Value, without_nan
from cutline.datasets.slicing import MAX_SLICES, Slicing, Tally, plan_slices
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

    def pairs_with(self, other: RowSource) -> bool:
        return isinstance(other, RemoteDataset) and other.engine is self.engine

    def rows(self, progress: Progress) -> NoReturn:
        raise RowsUnavailable(f"Rows are unavailable, because they stay in {self.name}. Query them there.")

    def fetch(self, places: Array, progress: Progress) -> NoReturn:
        self.rows(progress)

    def split_at(self, cut: float) -> Ranking:
        latest = self._latest
        counting = replace(latest.counting, splits=(*latest.counting.splits, cut))
        ranking = counting.ranking(counting.counts(Progress()))
        latest.counting, latest.bands = counting, ranking.bands
        return ranking

    def slices(self, column: str, progress: Progress) -> list[SliceRanking]:
        counting, bands, engine = self._latest.counting, self._latest.bands, self.engine
        column = counting.excerpt.table.find(column, "--by")
        progress.report(f"Grouping {self.name}")
        values = without_nan(engine.rows[column])
        text = values.cast("string").strip().nullif("")
        slicing = plan_slices(self._tally(text))
        counts = counting.counts(progress, slice=_slice_code(slicing, values, text)).drop_nulls("low")

        slices = []
        for (code,), part in sorted(counts.partition_by("slice", as_dict=True).items()):
            where = slicing.condition(code, engine.sql_name(column), engine.sql_as_text(column), engine.sql_literal)
            slices.append(SliceRanking(slicing.names[code], where, counting.ranking(part, bands)))
        return slices

    def _tally(self, text: Value) -> Tally:
        present = self.engine.rows.select(value=text).drop_null()
        counted = present.group_by("value").aggregate(count=present.count())
        ordered = counted.order_by([counted["count"].desc(), "value"])
        commonest = self.engine.fetch(ordered.limit(MAX_SLICES + 1))["value"]
        if len(commonest) <= MAX_SLICES:
            return Tally(commonest, commonest)
        share = min(_VALUES_DRAWN / self.engine.size, 1)
        return Tally(commonest, self.engine.fetch(present.sample(share))["value"])


def _slice_code(slicing: Slicing, values: Value, text: Value) -> Value:
    if slicing.edges:
        numbers = values if values.type().is_numeric() else text.try_cast("float64")
        tests = [*(numbers < edge for edge in slicing.edges), numbers.notnull()]
    else:
        subject = text.left(slicing.prefix) if slicing.prefix else text
        tests = [subject == value for value in slicing.values]
    branches = [(test, code) for code, test in enumerate(tests)]
    return ibis.cases((text.isnull(), slicing.missing_code), *branches, else_=slicing.other_code)


def count_datasets(engine: Connection, options: Options, earlier: Reading | None, progress: Progress) -> list[Dataset]:
    """One dataset for each model in an engine's table."""
    excerpt = fetch_excerpt(engine, options, progress)
    reading = choose_reading(excerpt, options, earlier).reading
    _check_needs_no_rows(engine, reading)
    return [_counted(Counting(engine, excerpt, reading, score), progress) for score in reading.scores]


def _check_needs_no_rows(engine: Connection, reading: Reading) -> None:
    if reading.cost_columns:
        raise RowsUnavailable(
            f"A cost column needs rows, which stay in {engine.source.name}. Give the costs as numbers."
        )
    for score in reading.scores:
        if score.converted and score.calls:
            raise CutlineError(
                f"{quoted(score.column)} is the confidence in the class that {quoted(score.calls.column)} "
                "predicts. Make a view with the positive class's probability, and pass that as --table."
            )


def _counted(counting: Counting, progress: Progress) -> RemoteDataset:
    engine, reading, score = counting.engine, counting.reading, counting.score
    counting, counts = counting.fine_enough(progress)
    ranking = counting.ranking(counts)
    matched = int(counts["rows"].sum())
    used = ranking.positive.rows + ranking.negative.rows
    left_out = LeftOut(no_score=matched - used)
    if not used:
        raise no_usable_rows(engine.name, reading, score, left_out)
    notes = (CountedInBands(len(ranking.bands.lows)),) if ranking.bands else ()
    latest = _Latest(counting, ranking.bands)
    return RemoteDataset(engine.name, reading, score, ranking, left_out, None, notes, engine, latest)
