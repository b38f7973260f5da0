import numpy as np
import polars as pl
import pytest

import cutline
from cutline import CutlineError
from cutline.base import memory
from cutline.base.progress import Progress
from cutline.tables.batch import Batch
from cutline.tables.table import BATCH_ROWS, HEAD_ROWS, Table, column_names
from tests.core.tables.examples import table_of
from tests.data import predictions


def test_names_are_tidied_made_up_and_numbered():
    given = [" a ", "", "a", "a (3)", '"a"']
    assert column_names("table", given) == ["a", "column 2", "a (2)", "a (3)", "a (4)"]


def test_rows_keep_their_places_however_they_are_chosen():
    table = table_of(number=np.arange(1, BATCH_ROWS + 10))
    _, second = table.batches(["number"])
    even = second.keep(second.places % 2 == 0)
    taken = table.take(np.array([3, BATCH_ROWS + 2]), ["number"], Progress())
    for batch in (second, even, even.first(2), even.between(1, 3, ["number"]), even.pick(np.array([3, 0])), taken):
        assert batch.places.tolist() == batch["number"].to_list()
    assert (taken.size, table.head.size) == (2, HEAD_ROWS + 1)


@pytest.mark.parametrize(
    ("typed", "column"),
    [(" SCORE", "score"), ("score.0", "score"), ("p.values.1", "p.1"), ("ID", "ID"), ("Id", None)],
)
def test_the_column_that_a_user_means(typed, column):
    table = table_of(**{"score": [1], "p.1": [1], "id": [1], "ID": [1]})
    assert table.match(typed) == column


def test_data_that_cannot_fit_points_to_the_ways_out(monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 5e6)
    with pytest.raises(CutlineError, match=r"does not fit in memory.*--where.*Spark"):
        cutline.evaluate(*predictions(400_000))


class OneRowAtATime(Table):
    def __init__(self):
        self.name = "table"
        self.columns = ["number"]
        self.rows_read = 0

    def batches(self, columns, numeric=()):
        for place in range(1, 2 * HEAD_ROWS):
            self.rows_read = place
            yield Batch({"number": pl.Series([place])}, 1, place)


def test_no_more_is_read_than_is_needed():
    table = OneRowAtATime()
    assert table.head.size == table.rows_read == HEAD_ROWS + 1
    table.take(np.array([2, 5]), ["number"], Progress())
    assert table.rows_read == 5


def test_reading_reports_the_rows_so_far():
    progress = Progress()
    table_of(number=[1, 2, 3]).whole(progress)
    assert (progress.status, progress.fraction) == ("Reading table: 3 rows", 1)
