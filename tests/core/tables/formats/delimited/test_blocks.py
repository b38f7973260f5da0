from cutline.tables.formats.delimited.blocks import cut_into_blocks
from cutline.tables.formats.delimited.layout import Layout
from cutline.tables.formats.file import Piece


def test_neither_a_quoted_value_nor_a_short_ending_is_cut_off():
    rows = b"a,1\n" * 2000
    texts = [b"x,y\n" + rows, rows + b'"two\n', b'lines",1\n' + rows, b"Total,9\n"]
    pieces = [Piece(content, number / 4) for number, content in enumerate(texts, 1)]
    first, last = cut_into_blocks(pieces, Layout(",", ("x", "y"), first_line=2))
    assert (first.text, first.first_line, first.ends_file) == (rows, 2, False)
    assert (last.text, last.first_line, last.ends_file) == (b"".join(texts[1:]), 2002, True)
