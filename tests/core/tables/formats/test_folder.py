import pytest

import cutline
from cutline import CutlineError
from cutline.base.notes import FooterLeftOut, InPart, PartsRead
from cutline.base.progress import Progress
from tests.core.tables.examples import FRAME, SCORES, TRUTH, assert_right, contents, opened
from tests.data import saved


def test_folder_of_parts_with_partitions():
    saved("out/_SUCCESS", "")
    saved("out/region=north/part-0.parquet", FRAME[:25].to_dict())
    saved("out/region=south/part-0.parquet", FRAME[25:].select("score", "label").to_dict())
    assert_right(cutline.load("out"))
    assert cutline.load("out", where="region = 'north'").rows == 25


def test_rows_and_notes_name_their_part():
    saved("out/README.txt", "About this run")
    saved("out/city=New%20York/a.csv", "id,score\n1,0.1\n")
    saved("out/city=__HIVE_DEFAULT_PARTITION__/b.csv", "id,score\n2,0.2\n3,0.3\nTotal,0.5\n")
    table = opened("out")
    assert contents(table)["city"] == ["New York", None, None]
    assert [batch.fraction for batch in table.batches(["id"])] == [0.5, 1]
    last = table.whole(Progress()).places[-1:]
    assert table.take(last, ["id"], Progress())["id"].to_list() == ["3"]
    part = "city=__HIVE_DEFAULT_PARTITION__/b.csv"
    assert table.place(int(last[0])) == f"{part} line 3"
    assert table.notes == [PartsRead(2), InPart(part, FooterLeftOut("line 4", "Total", totals=True))]


def test_parts_must_have_the_same_columns():
    saved("out/a.csv", {"label": TRUTH, "score": SCORES})
    saved("out/b.csv", {"label": TRUTH})
    with pytest.raises(CutlineError, match='they differ in "score"'):
        opened("out")
