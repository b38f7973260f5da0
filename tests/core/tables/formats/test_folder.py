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
    assert [batch.fraction for batch in table.batches(["id"])] == [1]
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


def test_parts_under_one_header_keep_their_own_rows_footers_and_decimal_marks():
    saved("out/a.csv", "label;score\n1;0,5\n0;0,25\n")
    saved("out/b.csv", "label;score\n1;0.75\n0;0.125\nTotal;0.875\n")
    saved("out/c.csv", "score;label\n0,875;1\n")
    evaluation = cutline.load("out")
    assert evaluation.ranking.positive.scores.tolist() == [0.5, 0.75, 0.875]
    assert evaluation.ranking.negative.scores.tolist() == [0.125, 0.25]
    assert opened("out").head["score"].to_list() == ["0,5", "0,25", "0.75", "0.125", "0,875"]


def test_a_bad_cell_among_small_parts_is_named_by_its_own():
    for number in range(30):
        saved(f"out/{number:02}.csv", "label,score\n1,0.5\n0," + ("bad\n" if number == 17 else "0.25\n"))
    with pytest.raises(CutlineError, match=r"17\.csv line 3"):
        cutline.load("out")
