"""Counts and metrics by threshold."""

import math

import polars as pl

from cutline.evaluation import Evaluation
from cutline.metrics.counts import CELLS
from cutline.metrics.point import Point
from cutline.metrics.table import METRICS

EVERY_SCORE_UP_TO = 2_000
COLUMNS = (*CELLS, *METRICS)


def points_of(model: Evaluation, chosen: float | None = None) -> list[Point]:
    """One for each distinct score or, where there are many, for each stop, from the loosest to the strictest.

    The `chosen` threshold is among them, in place of any other that flags the same rows.
    """
    ranking = model.ranking
    thresholds = {cut: model.threshold_for(cut) for cut in _cuts(model)}
    if chosen is not None:
        thresholds[ranking.at_or_above(ranking.cut(chosen))] = chosen
    return [model.at(thresholds[cut]) for cut in sorted(thresholds)]


def table_of(model: Evaluation) -> pl.DataFrame:
    """An undefined metric is null."""
    points = points_of(model)
    columns = {"threshold": [point.threshold for point in points]}
    frame = pl.DataFrame(columns | {name: [point[name] for point in points] for name in COLUMNS})
    return frame.cast({pl.Null: pl.Float64})


def _cuts(model: Evaluation) -> list[float]:
    cuts = [math.inf]
    for _ in range(EVERY_SCORE_UP_TO + 1):
        lower = model.ranking.below(cuts[-1])
        if lower is None:
            return cuts
        cuts.append(lower)
    return model.stops
