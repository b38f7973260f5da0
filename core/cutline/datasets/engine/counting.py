"""The one query that counts a model's rows by score or by band, and the ranking made from its answer."""

from dataclasses import dataclass, replace

import ibis
import numpy as np
import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.progress import Progress
from cutline.base.text import quoted
from cutline.columns.classes import class_key
from cutline.columns.excerpt import Excerpt
from cutline.columns.reading import Reading, Score
from cutline.datasets.engine.banding import Banding
from cutline.datasets.engine.connection import Connection
from cutline.datasets.engine.expressions import Relation, Value, without_nan
from cutline.datasets.predictions import MAX_AMOUNT
from cutline.ranking.curves import area_bounds
from cutline.ranking.ranking import Bands, ClassScores, Ranking, tail_sums
from cutline.ranking.sorting import Array
from cutline.tables.table import HEAD_ROWS

MAX_DISTINCT = 100_000
AUC_BOUND = 1e-4
_MOST_BANDS_PER_KNOT = 16_384
_POSITIVE, _NEGATIVE = 1, 0


@dataclass(frozen=True, eq=False)
class Counting:
    engine: Connection
    excerpt: Excerpt
    reading: Reading
    score: Score
    banding: Banding | None = None
    """None while the engine counts each distinct score."""
    splits: tuple[float, ...] = ()
    """Cuts that no band may straddle."""

    def fine_enough(self, progress: Progress) -> tuple["Counting", pl.DataFrame]:
        """Count each distinct score or, if there are too many, bands that are narrow enough to bound the AUC."""
        if not self._surely_too_many_scores():
            counts = self.counts(progress)
            if counts.height <= MAX_DISTINCT + 1:  # One more holds the skipped rows.
                return self, counts

        progress.report(f"Placing bands in {self.engine.name}")
        banding = Banding.at_quantiles(self.engine, self._scored())
        usual_cuts = (-0.5 if self.score.lower_is_positive else 0.5, 0.0)
        while True:
            counting = replace(self, banding=banding, splits=usual_cuts)
            counts = counting.counts(progress)
            low, high = area_bounds(counting.ranking(counts)).get("roc_auc", (0, 0))
            if high - low <= AUC_BOUND or banding.bands_per_knot >= _MOST_BANDS_PER_KNOT:
                return counting, counts
            banding = replace(banding, bands_per_knot=4 * banding.bands_per_knot)

    def _surely_too_many_scores(self) -> bool:
        hardly_repeat = len(self.excerpt.columns[self.score.column].distinct) > 0.99 * HEAD_ROWS
        return hardly_repeat and self.engine.size > MAX_DISTINCT

    def counts(self, progress: Progress, **groups: Value) -> pl.DataFrame:
        """For each score or band, within any `groups`: its lowest and highest score, and its rows of each class."""
        progress.report(f"Counting in {self.engine.name}")
        rows = self._scored(**groups)
        rows = rows.mutate(score=rows.truth.notnull().ifelse(rows.score, None))
        rows = rows.mutate(band=self.banding.band_of(rows.score) if self.banding else rows.score)
        keys = ["band", *groups]
        if self.splits:
            cuts_passed = [(rows.score >= cut).cast("int32") for cut in self.splits]
            rows = rows.mutate(side=sum(cuts_passed, ibis.literal(0)))
            keys.append("side")
        query = rows.group_by(keys).aggregate(**self._aggregates(rows)).drop("band")
        if not (self.banding or groups):
            query = query.limit(MAX_DISTINCT + 2)

        counts = self.engine.fetch(query)
        if self.reading.weight and counts.drop_nulls("low")["bad weights"].sum():
            column = quoted(self.reading.weight)
            raise CutlineError(f"{self.engine.name}: a weight in {column} is missing, negative or infinite.")
        return counts

    def _aggregates(self, rows: Relation) -> dict[str, Value]:
        found = {"low": rows.score.min(), "high": rows.score.max(), "rows": rows.count(), "positives": rows.truth.sum()}
        if self.reading.weight:
            for truth in (_POSITIVE, _NEGATIVE):
                found[f"weight {truth}"] = rows.weight.sum(where=rows.truth == truth)
            allowed = (rows.weight >= 0) & (rows.weight < MAX_AMOUNT)
            found["bad weights"] = rows.count(where=~allowed.fill_null(False))
        return found

    def _scored(self, **more: Value) -> Relation:
        """Truth, the score as a ranking holds it, and the weight. A row to skip has a null truth or score."""
        score = self._number(self.score.column)
        if self.score.lower_is_positive:
            score = -score
        weight = self._number(self.reading.weight) if self.reading.weight else ibis.literal(1.0)
        return self.engine.rows.select(truth=self._truth(), score=score, weight=weight, **more)

    def _truth(self) -> Value:
        label, classes = self.reading.label, self.reading.classes
        spellings = self.excerpt.columns[label].values.drop_nulls().unique().to_list()
        branches = []
        for truth, keys in ((_POSITIVE, {classes.positive_key}), (_NEGATIVE, classes.other_keys)):
            if values := [value for value in spellings if class_key(value) in keys]:
                branches.append((self.engine.rows[label].isin(values), truth))
        return ibis.cases(*branches)

    def _number(self, name: str) -> Value:
        column = self.engine.rows[name]
        if column.type().is_boolean():
            column = column.cast("int32")
        if not column.type().is_numeric():
            raise CutlineError(f"{self.engine.name}: column {quoted(name)} is not numeric. Cast it in a view.")
        return without_nan(column.cast("float64"))

    def ranking(self, counts: pl.DataFrame, within: Bands | None = None) -> Ranking:
        """The ranking of these counts. Those of a slice stand where the bands of the whole, `within`, do."""
        counts = counts.drop_nulls("low").sort("low")
        dtype = np.float32 if self.engine.rows[self.score.column].type().is_float32() else np.float64
        lows = counts["low"].to_numpy().astype(dtype)
        bands = within
        if within is not None:
            lows = within.lows[within.lows.searchsorted(lows, "right") - 1]
        elif self.banding:
            bands = Bands(lows, counts["high"].to_numpy().astype(dtype))

        positives = counts["positives"].cast(pl.Int64).to_numpy()
        negatives = counts["rows"].to_numpy() - positives
        return Ranking(
            positive=self._class_scores(counts, lows, positives, _POSITIVE),
            negative=self._class_scores(counts, lows, negatives, _NEGATIVE),
            lower_is_positive=self.score.lower_is_positive,
            weighted=self.reading.weight is not None,
            bands=bands,
        )

    def _class_scores(self, counts: pl.DataFrame, lows: Array, rows: Array, truth: int) -> ClassScores:
        masses = counts[f"weight {truth}"].fill_null(0).to_numpy() if self.reading.weight else rows
        present = np.flatnonzero(masses)
        return ClassScores(lows[present], int(rows.sum()), tail_sums(masses.astype(float), present))
