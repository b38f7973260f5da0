"""Counts and metrics by threshold, as CSV."""

import math

import polars as pl

from cutline.base.text import exact
from cutline.decision.rule import Rule
from cutline.evaluation import Evaluation
from cutline.metrics.counts import CELLS
from cutline.metrics.table import METRICS
from cutline.report.spreadsheets import for_spreadsheets
from cutline.study.decision import Decision

EVERY_SCORE_UP_TO = 2_000


def as_csv(decision: Decision) -> str:
    """A row for each distinct score or, where there are many, for each stop. The chosen one is marked."""
    study = decision.study
    rows = []
    for name, model, rule in zip(study.names, study.models, decision.rules, strict=True):
        rows += _rows(name, model, rule)
    return for_spreadsheets(pl.DataFrame(rows, infer_schema_length=None)).write_csv()


def _rows(name: str, model: Evaluation, rule: Rule) -> list[dict[str, object]]:
    ranking = model.ranking
    chosen_cut = ranking.at_or_above(ranking.cut(rule.threshold))
    rows = []
    for cut in sorted({*_cuts(model), chosen_cut}):
        chosen = cut == chosen_cut
        point = model.at(rule.threshold if chosen else model.threshold_for(cut))
        row: dict[str, object] = {
            "model": name,
            "rule": rule.operator,
            "threshold": exact(point.threshold),
            "chosen": chosen,
        }
        for column in (*CELLS, *METRICS):
            value = point[column]
            row[column] = None if value is None else exact(value)
        rows.append(row)
    return rows


def _cuts(model: Evaluation) -> list[float]:
    cuts = [math.inf]
    for _ in range(EVERY_SCORE_UP_TO + 1):
        lower = model.ranking.below(cuts[-1])
        if lower is None:
            return cuts
        cuts.append(lower)
    return model.stops
