"""Tables for other programs: counts by threshold, and rows."""

from typing import IO

import numpy as np
import polars as pl

from cutline.base.progress import Progress
from cutline.base.text import exact
from cutline.evaluation import Evaluation
from cutline.metrics.counts import CELLS
from cutline.metrics.table import METRICS
from cutline.ranking.sorting import Array
from cutline.study.study import Decision
from cutline.tables.numbers import as_text
from cutline.tables.table import column_names

EVERY_SCORE_UP_TO = 2_000
_ROWS_AT_ONCE = 500_000
_CONTROLS = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]"


def by_threshold(decision: Decision) -> str:
    """CSV with a row for each distinct score or, where there are many, for each stop. The chosen one is marked."""
    rows = []
    for name, model, chosen in zip(decision.study.names, decision.study.models, decision.thresholds, strict=True):
        current = model.ranking.at_or_above(model.ranking.cut(chosen))
        for cut in sorted({*_cuts(model), current}):
            point = model.at(chosen if cut == current else model.threshold_for(cut))
            head = {"model": name, "rule": model.rule, "threshold": exact(point.threshold), "chosen": cut == current}
            rows.append(
                head | {key: None if (value := point[key]) is None else exact(value) for key in (*CELLS, *METRICS)}
            )
    return _for_spreadsheets(pl.DataFrame(rows, infer_schema_length=None)).write_csv()


def _cuts(model: Evaluation) -> list[float]:
    cuts = [np.inf]
    while len(cuts) <= EVERY_SCORE_UP_TO and (lower := model.ranking.below(cuts[-1])) is not None:
        cuts.append(lower)
    return cuts if len(cuts) <= EVERY_SCORE_UP_TO else model.stops


def write_rows(model: Evaluation, places: Array, file: IO[bytes], as_csv: bool, progress: Progress) -> None:
    """Rows with all their columns and their place in the source, as CSV or JSON Lines."""
    for start in range(0, max(len(places), 1), _ROWS_AT_ONCE):
        where, rows = model.origin.fetch(places[start : start + _ROWS_AT_ONCE], progress)
        name = column_names(model.source, [*rows.columns, "place"])[-1]
        rows = pl.DataFrame([pl.Series(name, where, pl.String), *rows])
        if as_csv:
            _for_spreadsheets(rows).write_csv(file, include_header=not start)
        else:
            pl.DataFrame([as_text(c) if c.dtype == pl.Binary else c for c in rows]).write_ndjson(file)


def _for_spreadsheets(frame: pl.DataFrame) -> pl.DataFrame:
    """A leading apostrophe keeps text that starts like a formula from being run as one."""

    def guarded(values: pl.Series) -> pl.Series:
        if values.dtype.is_numeric() or values.dtype == pl.Boolean:
            return values
        text = as_text(values.alias("value")).str.replace_all(_CONTROLS, "\ufffd")
        formula = text.str.contains(r"^(\s*[-=+@]|[\t\r])") & text.cast(pl.Float64, strict=False).is_null()
        return ("'" + text).zip_with(formula.fill_null(False), text)

    names = column_names("The table", guarded(pl.Series(frame.columns)).to_list())
    return pl.DataFrame(dict(zip(names, map(guarded, frame), strict=True)))
