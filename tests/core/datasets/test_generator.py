import polars as pl
import pytest
from polars.testing import assert_frame_equal

import cutline
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.datasets.generated import GeneratedSource
from cutline.datasets.generator import generate
from cutline.datasets.recipe import Recipe
from tests.data import cells


def test_the_default_data():
    evaluation = cutline.load()
    assert cells(evaluation.at(0.5)) == (158, 36, 37, 174)
    assert (evaluation.roc_auc, evaluation.average_precision) == pytest.approx((0.904029, 0.901502), abs=1e-6)


def test_the_default_data_is_shipped_as_it_would_be_generated():
    shipped = GeneratedSource(Recipe()).open(Options(), Progress())
    assert_frame_equal(pl.DataFrame(shipped.rows.columns), generate(Recipe()), rel_tol=1e-9, abs_tol=0)


def test_rare_positives_sink_pr_and_leave_roc():
    rare, even = (cutline.evaluate(*generate(Recipe(20_000, rate)), positive="cat") for rate in (0.01, 0.5))
    assert rare.positives == 200
    assert (rare.roc_auc, even.roc_auc) == pytest.approx((0.904, 0.904), abs=0.03)
    assert rare.average_precision < 0.4 < 0.85 < even.average_precision


@pytest.mark.parametrize("rows", [405, 900])
def test_groups_and_a_second_model_leave_the_rows_alone(rows):
    plain, full = generate(Recipe(rows)), generate(Recipe(rows, models=2, groups=3))
    assert full.select(plain.columns).equals(plain)
    assert set(full["light"]) == {"night", "day", "dusk"}
