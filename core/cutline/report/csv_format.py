"""Counts and metrics by threshold, as CSV."""

import polars as pl

from cutline.base.text import exact
from cutline.decision.rule import Rule
from cutline.evaluation import Evaluation
from cutline.report.spreadsheets import for_spreadsheets
from cutline.report.threshold_table import COLUMNS, points_of
from cutline.study.decision import Decision


def as_csv(decision: Decision) -> str:
    """A row for each distinct score or, where there are many, for each stop. The chosen one is marked."""
    study = decision.study
    rows = []
    for name, model, rule in zip(study.names, study.models, decision.rules, strict=True):
        rows += _rows(name, model, rule)
    return for_spreadsheets(pl.DataFrame(rows, infer_schema_length=None)).write_csv()


def _rows(name: str, model: Evaluation, rule: Rule) -> list[dict[str, object]]:
    rows = []
    for point in points_of(model, rule.threshold):
        row: dict[str, object] = {
            "model": name,
            "rule": rule.operator,
            "threshold": exact(point.threshold),
            "chosen": point.threshold == rule.threshold,
        }
        for column in COLUMNS:
            value = point[column]
            row[column] = None if value is None else exact(value)
        rows.append(row)
    return rows
