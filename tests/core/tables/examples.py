"""One set of predictions to save in every way, and short ways to look at what was read."""

from pathlib import Path

import numpy as np
import polars as pl
import pytest

import cutline
from cutline import CutlineError
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.tables.source import PathSource
from cutline.tables.table import MemoryTable
from tests.data import cells, naive_counts, predictions, saved

TRUTH, SCORES = predictions()
IDS = np.arange(len(TRUTH))
FRAME = pl.DataFrame({"label": TRUTH, "score": SCORES})


def text(header, row, end="\n"):
    """The predictions, with `row` as the template of each."""
    rows = []
    for number, (label, score) in enumerate(FRAME.rows(), 1):
        spellings = {
            "i": number,
            "y": label,
            "w": "yes" if label else "no",
            "s": score,
            "c": str(score).replace(".", ","),
            "q": round(1 - score, 3),
            "p": round(100 * score, 1),
        }
        rows.append(row.format(**spellings))
    return header + end.join(rows) + end


CLEAN = text("label,score\n", "{y},{s}")


def assert_right(evaluation):
    assert evaluation.skipped == 0
    for threshold in SCORES[:8]:
        assert cells(evaluation.at(threshold)) == naive_counts(TRUTH, SCORES, threshold)


def assert_refused(content, words):
    with pytest.raises(CutlineError) as failure:
        cutline.load(saved("p.csv", content))
    assert "p.csv" in str(failure.value)
    assert words in str(failure.value)


def opened(name):
    return PathSource(name, Path(name)).open(Options(), Progress())


def table_of(**columns):
    return MemoryTable.of("table", pl.DataFrame(columns))


def contents(table):
    rows = table.whole(Progress())
    return {name: rows[name].to_list() for name in table.columns}
