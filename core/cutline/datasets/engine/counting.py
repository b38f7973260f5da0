"""The one query that counts a model's rows by score or by band, and the ranking made from its answer."""

import math
from dataclasses import dataclass, replace

import ibis
import numpy as np
import polars as pl

from cutline.base.accounting import LeftOut
from cutline.base.errors import CutlineError
from cutline.base.progress import Progress
from cutline.base.text import quoted
from cutline.columns.reading import Reading, Score
from cutline.datasets.engine.banding import Banding
from cutline.datasets.engine.connection import Connection
from cutline.datasets.engine.excerpts import EngineExcerpt
from cutline.datasets.engine.expressions import Relation, Value
from cutline.datasets.engine.scoring import Fate, fate, is_narrow, is_positive, oriented_score
from cutline.datasets.own_cut import OwnCut
from cutline.datasets.predictions import MAX_AMOUNT
from cutline.ranking.curves import area_bounds
from cutline.ranking.draining import tail_sums
from cutline.ranking.ranking import Bands, ClassScores, Ranking
from cutline.ranking.sorting import Array

MAX_DISTINCT = 100_000
_MOST_GROUPS = MAX_DISTINCT + len(Fate)
AUC_BOUND = 1e-4
_MOST_BANDS_PER_KNOT = 16_384
_POSITIVE, _NEGATIVE = 1, 0
_SCORED = (Fate.USED.value, Fate.UNLABELLED.value)


@dataclass(frozen=True, eq=False)
class Counting:
    engine: Connection
    excerpt: EngineExcerpt
    reading: Reading
    score: Score
    banding: Banding | None = None
    """None while the engine counts each distinct score."""
    splits: tuple[float, ...] = ()
    """Cuts that no band may straddle."""
    clusters: int | None = None
    """How many the rows fall into, if they are not independent."""

    def fine_enough(self, progress: Progress) -> tuple["Counting", pl.DataFrame]:
        """Count each distinct score or, if there are too many, bands that are narrow enough to bound the AUC."""
        if not self._surely_too_many_scores():
            counts = self.counts(progress)
            if counts.height <= _MOST_GROUPS:
                return self, counts

        progress.report(f"Placing bands in {self.engine.name}")
        rows = self._scored()
        banding = Banding.at_quantiles(self.engine, rows.filter(rows.fate == Fate.USED.value), progress)
        usual_cuts = (-0.5 if self.score.lower_is_positive else 0.5, 0.0)
        while True:
            counting = replace(self, banding=banding, splits=usual_cuts)
            counts = counting.counts(progress)
            low, high = area_bounds(counting.ranking(counts)).get("roc_auc", (0, 0))
            if high - low <= AUC_BOUND or banding.bands_per_knot >= _MOST_BANDS_PER_KNOT:
                return counting, counts
            banding = replace(banding, bands_per_knot=4 * banding.bands_per_knot)

    def with_clusters(self, progress: Progress) -> "Counting":
        """Find out whether any of the used rows share a cluster, which takes a query of its own."""
        if self.reading.cluster is None:
            return self
        progress.report(f"Counting the clusters in {self.engine.name}")
        rows = self._scored(cluster=self.engine.column(self.reading.cluster).cast("string").strip().nullif(""))
        rows = rows.filter(rows.fate == Fate.USED.value)
        if self.reading.count:
            rows = rows.filter(rows.times > 0)
        size = rows.times.sum() if self.reading.count else rows.count()
        query = rows.aggregate(size=size, named=rows.cluster.nunique(), alone=rows.count(where=rows.cluster.isnull()))
        size, named, alone = self.engine.fetch(query, progress).row(0)
        return replace(self, clusters=named + alone if named + alone < (size or 0) else None)

    def _surely_too_many_scores(self) -> bool:
        """A short cut, for when nearly every row that passes the filter is used."""
        if self.reading.training or self.score.stacked:
            return False
        scores = self.excerpt.columns[self.score.column]
        hardly_repeat = len(scores.distinct) > 0.99 * len(scores.values)
        return hardly_repeat and self.excerpt.survey.kept > MAX_DISTINCT

    def counts(self, progress: Progress, **groups: Value) -> pl.DataFrame:
        """For each score or band, within any `groups`: its lowest and highest score, and its rows of each class.

        Rows that are left out are counted by their `fate`, and only those that wait for a label have a score.
        """
        progress.report(f"Counting in {self.engine.name}")
        rows = self._scored(**groups)
        band = self.banding.band_of(rows.score) if self.banding else rows.score
        keys = {"band": rows.fate.isin(_SCORED).ifelse(band, None)}
        if self.splits:
            cuts_passed = [(rows.score >= cut).cast("int32") for cut in self.splits]
            keys["side"] = sum(cuts_passed, ibis.literal(0))
        rows = rows.mutate(**keys)
        query = rows.group_by([*keys, "fate", *groups]).aggregate(**self._aggregates(rows))
        if not (self.banding or groups):
            query = query.limit(_MOST_GROUPS + 1)

        counts = self.engine.fetch(query, progress)
        counts = counts.filter(pl.col("rows") > 0)
        # A band's ends take in its rows with no label, so that a cut between bands is exact for those too.
        counts = counts.with_columns(
            pl.col("low").min().over(*keys, *groups), pl.col("high").max().over(*keys, *groups)
        )
        if Fate.NEW_CLASS in counts["fate"]:
            raise CutlineError(f"The classes in {self.engine.name} changed while it was being read. Try again.")
        if self.reading.weight and used_rows(counts)["bad weights"].sum():
            column = quoted(self.reading.weight)
            raise CutlineError(f"{self.engine.name}: a weight in {column} is missing, negative or too large.")
        return counts

    def _aggregates(self, rows: Relation) -> dict[str, Value]:
        times = rows.times if self.reading.count else 1
        found = {"low": rows.score.min(), "high": rows.score.max()}
        found["rows"] = rows.times.sum() if self.reading.count else rows.count()
        found["positives"] = (rows.truth * times).sum()
        if self.reading.weight:
            for truth in (_POSITIVE, _NEGATIVE):
                found[f"weight {truth}"] = (rows.weight * times).sum(where=rows.truth == truth)
                found[f"squares {truth}"] = (rows.weight * rows.weight * times).sum(where=rows.truth == truth)
                found[f"heaviest {truth}"] = rows.weight.max(where=rows.truth == truth)
            allowed = (rows.weight >= 0) & (rows.weight < MAX_AMOUNT)
            found["bad weights"] = rows.count(where=~allowed.fill_null(False))
        if "called" in rows.columns:
            found["lowest called"] = rows.score.min(where=rows.called)
            found["highest uncalled"] = rows.score.max(where=rows.uncalled)
        return found

    def _scored(self, **more: Value) -> Relation:
        """Each row's fate, truth and score, with its weight and the model's own call if it has them."""
        engine, excerpt, reading, score = self.engine, self.excerpt, self.reading, self.score
        if reading.weight:
            more["weight"] = engine.number(reading.weight)
        if reading.count:
            more["times"] = engine.number(reading.count)
        if score.calls and not score.converted:
            more["called"] = excerpt.has_class(score.calls.column, score.calls.keys)
            more["uncalled"] = excerpt.has_class(score.calls.column, score.calls.other_keys)
        return engine.rows.select(
            fate=fate(engine, excerpt, reading, score),
            truth=is_positive(engine, excerpt, reading).ifelse(_POSITIVE, _NEGATIVE),
            score=oriented_score(engine, excerpt, score),
            **more,
        )

    def left_out(self, counts: pl.DataFrame, by_filter: int) -> LeftOut:
        def rows_of(reason: Fate) -> int:
            return int(counts.filter(fate=reason.value)["rows"].sum())

        return LeftOut(
            by_filter=by_filter,
            training=rows_of(Fate.TRAINING),
            of_other_models=rows_of(Fate.OF_OTHER_MODEL),
            no_label=rows_of(Fate.NO_LABEL) + rows_of(Fate.UNLABELLED),
            no_score=rows_of(Fate.NO_SCORE),
        )

    def ranking(self, counts: pl.DataFrame, within: Bands | None = None) -> Ranking:
        """The ranking of these counts. Those of a slice stand where the bands of the whole, `within`, do."""
        counts = counts_with_a_score(counts).sort("low")
        dtype = np.float32 if is_narrow(self.engine, self.score) else np.float64
        lows = counts["low"].to_numpy().astype(dtype)
        bands = within
        if within is not None:
            lows = within.lows[within.lows.searchsorted(lows, "right") - 1]
        elif self.banding:
            distinct, first = np.unique(lows, return_index=True)
            bands = Bands(distinct, counts["high"].to_numpy().astype(dtype)[first])

        used = (counts["fate"] == Fate.USED.value).to_numpy()
        unlabelled = (
            None if used.all() else _counted_scores(lows[~used], counts["rows"].cast(pl.Int64).to_numpy()[~used])
        )
        counts, lows = counts.filter(used), lows[used]
        positives = counts["positives"].cast(pl.Int64).to_numpy()
        negatives = counts["rows"].cast(pl.Int64).to_numpy() - positives
        return Ranking(
            positive=self._class_scores(counts, lows, positives, _POSITIVE),
            negative=self._class_scores(counts, lows, negatives, _NEGATIVE),
            lower_is_positive=self.score.lower_is_positive,
            clusters=self.clusters,
            bands=bands,
            unlabelled=unlabelled,
        )

    def _class_scores(self, counts: pl.DataFrame, lows: Array, rows: Array, truth: int) -> ClassScores:
        if not self.reading.weight:
            return _counted_scores(lows, rows)
        masses, squares = (
            counts[f"{sums} {truth}"].fill_null(0).to_numpy().astype(float) for sums in ("weight", "squares")
        )
        present = np.flatnonzero(masses)
        heaviest = float(max(counts[f"heaviest {truth}"].drop_nulls(), default=0)) or 1.0
        tail, tail_squares = tail_sums(masses[present]), tail_sums(squares[present])
        return ClassScores(
            lows[present], int(rows.sum()), tail, tail_squares=tail_squares, heaviest=heaviest, weighted=True
        )


def _counted_scores(lows: Array, rows: Array) -> ClassScores:
    present = np.flatnonzero(rows)
    return ClassScores(lows[present], int(rows.sum()), tail_sums(rows[present]))


def counts_with_a_score(counts: pl.DataFrame) -> pl.DataFrame:
    """The counts of rows that are used, and of those that only lack a label."""
    return counts.filter(pl.col("fate").is_in(_SCORED))


def used_rows(counts: pl.DataFrame) -> pl.DataFrame:
    """The counts of rows that are not left out."""
    return counts.filter(fate=Fate.USED.value)


def own_cut(counts: pl.DataFrame) -> float | None:
    """The cut that gives the model's own calls, if they were counted and one does."""
    if "lowest called" not in counts.columns:
        return None
    used = used_rows(counts)
    highest_uncalled = max(used["highest uncalled"].drop_nulls(), default=-math.inf)
    lowest_called = min(used["lowest called"].drop_nulls(), default=math.inf)
    return OwnCut(highest_uncalled, lowest_called).cut
