import numpy as np
import polars as pl
import pytest

import cutline
from cutline.base.progress import Progress
from cutline.tables.table import BATCH_ROWS
from tests.core.tables.examples import FRAME, assert_refused, assert_right, opened
from tests.data import saved


@pytest.mark.parametrize("writer", ["write_parquet", "write_ipc", "write_ipc_stream"])
@pytest.mark.parametrize("dtype", [pl.Float64, pl.Float32, pl.Decimal(6, 3)])
def test_columnar(writer, dtype):
    getattr(FRAME.cast({"score": dtype, "label": pl.String}).cast({"label": pl.Categorical}), writer)("p.bin")
    assert_right(cutline.load("p.bin"))


REFUSALS = {
    "cut parquet": (b"PAR1" + bytes(50), "cannot be read as Parquet"),
}


@pytest.mark.parametrize("fault", REFUSALS)
def test_refusals_name_the_file_and_the_cause(fault):
    assert_refused(*REFUSALS[fault])


def test_places_hold_across_batches_and_stretches():
    rows = 4 * BATCH_ROWS + 10
    table = opened(saved("p.parquet", {"number": np.arange(1, rows + 1)}))
    for batch in table.batches(["number"]):
        assert np.array_equal(batch.places, batch["number"])
    places = [1, 7, rows - 3, rows]
    assert table.take(np.array(places), ["number"], Progress())["number"].to_list() == places
