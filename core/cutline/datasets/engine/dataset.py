"""Spark Connect and PostgreSQL, through Ibis. The engine counts, and only the counts travel."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from cutline.base.errors import CutlineError, RowsUnavailable
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.base.text import quoted
from cutline.columns.classes import MAX_CLASSES, class_key
from cutline.columns.plan import Plan, make_plan
from cutline.columns.question import ColumnPreview, Question
from cutline.columns.sample import Sample
from cutline.datasets.describe import evaluation_of, no_rows
from cutline.datasets.engine.address import EngineSource
from cutline.datasets.engine.banding import band_of, knots_query
from cutline.datasets.engine.connection import Connection
from cutline.datasets.slicing import MAX_SLICES, Slicing, plan_slices
from cutline.evaluation import Evaluation, Origin
from cutline.ranking.curves import area_bounds
from cutline.ranking.ranking import Bands, ClassScores, Ranking, tail_sums
from cutline.ranking.rows import ScoredRows
from cutline.ranking.sorting import Array
from cutline.tables import names
from cutline.tables.table import HEAD_ROWS, MemoryTable

MAX_DISTINCT = 100_000
AUC_BOUND = 1e-4
_SLICE_SAMPLE = 20_000


def evaluate_engine(source: EngineSource, options: Options, progress: Progress) -> list[Evaluation]:
    if options.fit:
        raise RowsUnavailable(f"--fit needs rows, which stay in {source.name}. Export them to a file.")
    engine = Connection(source, options.table, options.where, progress)
    sample, plan = _choose_columns(engine, options, progress)
    if any(isinstance(cost, str) for cost in plan.costs):
        raise RowsUnavailable(f"A cost column needs rows, which stay in {source.name}. Give the costs as numbers.")
    evaluations = []
    for score in plan.scores:
        if score.confidence:
            raise CutlineError(
                f"{quoted(score.column)} is the confidence in the class that {quoted(score.confidence.column)} "
                "predicts. Make a view with the positive class's probability, and pass that as --table."
            )
        origin = _EngineOrigin(engine, sample, plan, score.column, options.lower_is_positive)
        ranking, matched = origin.count(progress)
        if not ranking.positive.rows + ranking.negative.rows:
            raise no_rows(engine.name, plan, score.column, options, matched)
        notes = []
        if ranking.bands is not None:
            notes.append(
                f"The engine counted in {len(ranking.bands.lows):,} bands of score. "
                "Counts are exact, and AUC and AP lie within the bounds that are shown."
            )
        evaluations.append(evaluation_of(ranking, origin, engine.name, plan, score.column, matched, notes, options))
    return evaluations


def _choose_columns(engine: Connection, options: Options, progress: Progress) -> tuple[Sample, Plan]:
    """The usual rules, on the first rows and on each class's lowest and highest scores."""
    progress.report(f"Sampling {engine.name}")
    rows = engine.rows
    head = engine.fetch(rows.limit(HEAD_ROWS))
    if not head.height:
        raise CutlineError(f"{engine.name} has no rows" + (f" where {options.where}." if options.where else "."))

    def sampled(frame: pl.DataFrame) -> Sample:
        table = MemoryTable.of(engine.name, frame)
        return Sample(table, table.rows, np.ones(frame.height, bool), complete=True)

    sample = sampled(head)
    try:
        label: str | None = make_plan(sample, options).label
    except Question as question:
        label = question.label
    given = sample.table.match(options.label or "")
    calls = [c.name for c in sample.columns.values() if names.could_be_a_call(c.name)]
    groups = [name for name in calls if sample.columns[name].categorical][:4]
    groups = list(dict.fromkeys(filter(None, [given, label, *groups])))
    if groups:
        progress.report(f"Finding the classes in {engine.name}")
        high = [c.name for c in sample.columns.values() if c.never_below_half and c.name not in groups]
        high = [name for name in high if rows[name].type().is_floating()]
        ends = {
            f"{end} {i}": getattr(_known(rows[name]), end)() for i, name in enumerate(high) for end in ("min", "max")
        }
        found = engine.fetch(rows.group_by(groups).aggregate(n=rows.count(), **ends).limit(20 * MAX_CLASSES))
        telling = [
            pl.DataFrame(
                {name: found[name] for name in groups} | {name: found[f"{end} {i}"] for i, name in enumerate(high)}
            )
            for end in ("min", "max")
        ]
        sample = sampled(pl.concat([head, *telling], how="diagonal_relaxed"))
    return sample, make_plan(sample, options)


def _known(number: Any) -> Any:
    """Null in place of NaN, which engines rank above every number."""
    return number.nullif(math.nan) if number.type().is_floating() else number


@dataclass(eq=False)
class _EngineOrigin:
    engine: Connection
    sample: Sample
    plan: Plan
    score: str
    lower_is_positive: bool
    knots: list[float] = field(default_factory=list)
    """Empty while the engine counts each distinct score."""
    bands_per_knot: int = 1024
    splits: list[float] = field(default_factory=list)

    @property
    def columns(self) -> tuple[ColumnPreview, ...]:
        return self.sample.previews

    @cached_property
    def _dtype(self) -> type[np.floating]:
        return np.float32 if self.engine.rows[self.score].type().is_float32() else np.float64

    def _number(self, name: str) -> Any:
        column = self.engine.rows[name]
        if not (column.type().is_numeric() or column.type().is_boolean()):
            raise CutlineError(f"{self.engine.name}: column {quoted(name)} is not numeric. Cast it in a view.")
        return _known((column.cast("int32") if column.type().is_boolean() else column).cast("float64"))

    def _scored(self, **more: Any) -> Any:
        """Truth, the score as a ranking holds it, and the weight. A row to skip has a null truth or score."""
        rows, plan, ibis = self.engine.rows, self.plan, self.engine.ibis
        label, score = rows[plan.label], self._number(self.score)
        values = self.sample.columns[plan.label].values.drop_nulls().unique().to_list()
        sides = [[value for value in values if class_key(value) in keys] for keys in ({plan.positive}, plan.others)]
        truth = ibis.cases(*((label.isin(side), index) for index, side in zip((1, 0), sides, strict=True) if side))
        weight = self._number(plan.weight) if plan.weight else ibis.literal(1.0)
        return rows.select(truth=truth, score=-score if self.lower_is_positive else score, weight=weight, **more)

    def _query(self, progress: Progress, **groups: Any) -> pl.DataFrame:
        """For each score or band: its lowest and highest score, and each class's rows and weight."""
        progress.report(f"Counting in {self.engine.name}")
        t = self._scored(**groups)
        t = t.mutate(score=t.truth.notnull().ifelse(t.score, None))
        t = t.mutate(
            band=band_of(self.engine.ibis, t.score, self.knots, self.bands_per_knot) if self.knots else t.score
        )
        t = t.mutate(side=sum(((t.score >= cut).cast("int32") for cut in self.splits), self.engine.ibis.literal(0)))
        sums = {"low": t.score.min(), "high": t.score.max(), "rows": t.count(), "positives": t.truth.sum()}
        if self.plan.weight:
            sums |= {f"weight {side}": t.weight.sum(where=t.truth == side) for side in (1, 0)}
            sums["bad"] = t.count(where=~((t.weight >= 0) & (t.weight < 1e60)).fill_null(False))
        counted = t.group_by(["band", *["side"] * bool(self.splits), *groups]).aggregate(**sums).drop("band")
        found = self.engine.fetch(counted if self.knots or groups else counted.limit(MAX_DISTINCT + 2))
        if self.plan.weight and found.drop_nulls("low")["bad"].sum():
            raise CutlineError(
                f"{self.engine.name}: a weight in {quoted(self.plan.weight)} is missing, negative or infinite."
            )
        return found

    def count(self, progress: Progress) -> tuple[Ranking, int]:
        """The ranking, and the number of rows with those that were skipped."""
        sampled = self.sample.columns[self.score]
        # Scores that hardly repeat in a full sample have too many values to be worth trying one by one.
        many = len(sampled.distinct) > HEAD_ROWS * 0.99 and self.engine.size > MAX_DISTINCT
        if many or (found := self._query(progress)).height > MAX_DISTINCT + 1:
            progress.report(f"Placing bands in {self.engine.name}")
            self.knots = knots_query(self.engine, self._scored())
            self.splits = [-0.5 if self.lower_is_positive else 0.5, 0.0]
            found = self._query(progress)
            while _doubt(self._ranking(found)) > AUC_BOUND and self.bands_per_knot < 16_384:
                self.bands_per_knot *= 4
                found = self._query(progress)
        return self._ranking(found), int(found["rows"].sum())

    def _ranking(self, found: pl.DataFrame, bands: Bands | None = None) -> Ranking:
        found = found.drop_nulls("low").sort("low")
        lows, highs = (found[end].to_numpy().astype(self._dtype) for end in ("low", "high"))
        if bands is not None:  # A slice's rows stand where the whole band does.
            lows = bands.lows[bands.lows.searchsorted(lows, "right") - 1]
        elif self.knots:
            bands = Bands(lows, highs)
        positives = found["positives"].cast(pl.Int64).to_numpy()
        classes = []
        for side, rows in ((1, positives), (0, found["rows"].to_numpy() - positives)):
            mass: Array = (found[f"weight {side}"].fill_null(0).to_numpy() if self.plan.weight else rows).astype(float)
            classes.append(ClassScores(lows[mass > 0], int(rows.sum()), tail_sums(mass, np.flatnonzero(mass))))
        self._bands: Bands | None = bands
        return Ranking(classes[0], classes[1], self.lower_is_positive, self.plan.weight is not None, bands)

    def split_at(self, cut: float) -> Ranking:
        self.splits = [*self.splits, cut]
        return self._ranking(self._query(Progress()))

    def pairs_with(self, other: Origin) -> bool:
        return isinstance(other, _EngineOrigin) and other.engine is self.engine

    def slices(self, column: str, progress: Progress) -> list[tuple[str, str, Ranking]]:
        column = self.sample.table.find(column, "--by")
        progress.report(f"Grouping {self.engine.name}")
        rows, ibis = self.engine.rows, self.engine.ibis
        values = _known(rows[column])
        text = values.cast("string").strip().nullif("")
        slicing = self._slicing(rows.select(value=text).drop_null())
        other, missing = len(slicing.names) - 2, len(slicing.names) - 1
        if slicing.edges and not values.type().is_numeric():
            values = text.try_cast("float64")
        subject = text.left(slicing.prefix) if slicing.prefix else text
        tests = [values < edge for edge in slicing.edges] or [subject == value for value in slicing.values]
        tests += [values.notnull()] * bool(slicing.edges)
        code = ibis.cases((text.isnull(), missing), *((test, index) for index, test in enumerate(tests)), else_=other)
        found, bands = self._query(progress, slice=code).drop_nulls("low"), self._bands
        name, as_text = self.engine.sql_for(column)
        return [
            (
                slicing.names[index],
                slicing.condition(index, name, as_text, self.engine.sql_text),
                self._ranking(part, bands),
            )
            for (index,), part in sorted(found.partition_by("slice", as_dict=True).items())
        ]

    def _slicing(self, values: Any) -> Slicing:
        counted = values.group_by("value").aggregate(count=values.count())
        counts = self.engine.fetch(counted.order_by([counted["count"].desc(), "value"]).limit(MAX_SLICES + 1))
        if counts.height <= MAX_SLICES:
            return plan_slices(counts, counts["value"])
        return plan_slices(counts, self.engine.fetch(values.sample(min(_SLICE_SAMPLE / self.engine.size, 1)))["value"])

    def rows(self, progress: Progress) -> ScoredRows:
        raise RowsUnavailable(f"Rows are unavailable, because they stay in {self.engine.name}. Query them there.")

    def fetch(self, places: Array, progress: Progress) -> tuple[list[str], pl.DataFrame]:
        raise AssertionError("There are no places without rows")


def _doubt(ranking: Ranking) -> float:
    low, high = area_bounds(ranking).get("roc_auc", (0, 0))
    return high - low
