import numpy as np
import pytest

from cutline.tables.formats.delimited.spans import RowSpans


@pytest.mark.parametrize("cell", ["", "abc", '"a,\nb"'])
def test_fields_are_counted_in_rows_of_any_width(cell):
    widths = np.random.default_rng(0).integers(1, 150, 40).tolist()
    content = "".join(",".join([cell] * width) + "\n" for width in widths)
    assert RowSpans(content.encode(), ",").field_counts().tolist() == widths


@pytest.mark.parametrize(
    ("row", "line"),
    [(b'"a ""b""",1', None), (b'a "b" c,1', None), (b'"a"b,1', 1), (b'5" pipe,1', 1), (b'5",1\n6",1', 1)],
)
def test_stray_quotes(row, line):
    assert RowSpans(b"x,1\n" + row, ",").stray_quote() == line


@pytest.mark.parametrize(("row", "expected"), [(b"b,2", True), (b'"b",2', True), (b"b,2,3", False), (b'"b"c,2', False)])
def test_whether_all_rows_surely_have_two_fields(row, expected):
    assert RowSpans(b"a,1\n" + row, ",").all_have(2) == expected
