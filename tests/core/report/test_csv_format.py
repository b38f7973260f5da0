import csv

import numpy as np
import pytest

from cutline.report import threshold_table
from cutline.report.csv_format import as_csv
from tests.core import oracles
from tests.core.report import example
from tests.data import saved

CELLS = ["tp", "fp", "fn", "tn"]


def rows_of(decision):
    return list(csv.DictReader(as_csv(decision).splitlines()))


@pytest.mark.parametrize("variant", example.VARIANTS.values(), ids=example.VARIANTS)
def test_a_row_for_each_distinct_score_and_one_that_flags_nothing(variant):
    table = rows_of(example.decision(**variant))
    assert list(table[0]) == ["model", "rule", "threshold", "chosen", *CELLS, *oracles.METRICS]
    for model, threshold in example.THRESHOLDS.items():
        case = example.case(model, **variant)
        rows = [row for row in table if row["model"] == model]
        for row, cut in zip(rows, [*np.unique(case.scores), np.inf], strict=True):
            found = [float(row[cell]) for cell in CELLS]
            assert found == pytest.approx(case.cells(cut), abs=1e-9)
            assert case.cells(float(row["threshold"])) == case.cells(cut)
        (chosen,) = (row for row in rows if row["chosen"] == "true")
        assert (chosen["rule"], float(chosen["threshold"])) == (">=", threshold)
        for name, oracle in oracles.METRICS.items():
            assert float(chosen[name]) == pytest.approx(oracle(case, threshold))


def test_when_lower_is_positive_and_where_a_metric_is_undefined():
    file = saved("p.csv", "label,=score\n1,1\n0,3\n")
    rows = rows_of(example.decision_on(file, score=("=score",), lower_is_positive=True, threshold=("1.25",)))
    assert [[row[key] for key in ("model", "rule", "threshold", "chosen", "tp", "precision")] for row in rows] == [
        ["'=score", "<=", "3", "false", "1", "0.5"],
        ["'=score", "<=", "1.25", "true", "1", "1"],
        ["'=score", "<=", "0", "false", "0", ""],
    ]


@pytest.mark.parametrize(("limit", "step"), [(300, 1), (299, 3)])
def test_many_scores_give_a_row_for_each_stop_and_the_chosen_one(limit, step, monkeypatch):
    monkeypatch.setattr(threshold_table, "EVERY_SCORE_UP_TO", limit)
    file = saved("p.csv", {"label": [1] * 300, "score": np.arange(300)})
    flagged = [int(row["tp"]) for row in rows_of(example.decision_on(file, threshold=("100",)))]
    assert flagged == sorted({*range(0, 301, step), 200}, reverse=True)
