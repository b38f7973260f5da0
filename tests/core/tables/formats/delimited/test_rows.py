import csv
import io
import random
from functools import partialmethod

import numpy as np
import pytest

from cutline.base.notes import LinesLeftOut, QuotesAsText
from cutline.base.progress import Progress
from cutline.tables.formats.file import File
from tests.core.tables.examples import assert_refused, contents, opened
from tests.data import saved

PLAIN = ["plain"] * 3
CELLS = {
    "inches": (",", ['5" pipe', *PLAIN, '6" pipe'], None),
    "opened twice": ("\t", ['"so it', *PLAIN, '"and so'], None),
    "opened, and closed later": ("\t", ['"so it', *PLAIN, 'ends"'], None),
    "never closed": ("\t", ['"so it', *PLAIN], None),
    "ditto": ("\t", ["a", '"', '"', "b"], None),
    "a quotation first": ("\t", ['"no" he said', *PLAIN], None),
    "beside quoted values": (",", ['5" pipe', '"a,\nb"', *PLAIN], ['5" pipe', "a,\nb", *PLAIN]),
    "not doubled": (",", ['"a 5" pipe, bent"', *PLAIN], ['a 5" pipe, bent', *PLAIN]),
    "spark": (",", [r'"a \"b\", c"', r'"5\" d\\"', '"e\nf"', "g\\\\"], ['a "b", c', '5" d\\', "e\nf", "g\\\\"]),
    "spark, last in the value": (",", [r'"5\""', *PLAIN, r'"6\""'], ['5"', *PLAIN, '6"']),
    "a standard backslash": (",", ['"C:\\a\\"', r'"b\""c"', *PLAIN], ["C:\\a\\", r"b\"c", *PLAIN]),
    "a heading in a value": (",", ['"a\n# b\nc"', *PLAIN], ["a\n# b\nc", *PLAIN]),
    "hashes": (",", ["#1", "#a", "# b", "#- c"], None),
}


def with_texts(separator, cells):
    rows = [separator.join([cell, str(index % 2), f"0.{index}"]) for index, cell in enumerate(cells)]
    return "\n".join([separator.join(["text", "label", "score"]), *rows, ""])


@pytest.mark.parametrize("case", CELLS)
def test_every_row_is_read_and_can_be_fetched(case):
    separator, cells, expected = CELLS[case]
    expected = expected or cells
    table = opened(saved("p.csv", with_texts(separator, cells)))
    assert contents(table)["text"] == expected
    assert table.take(table.head.places[1:], ["text"], Progress())["text"].to_list() == expected[1:]


def test_a_stray_quote_in_the_last_value():
    table = opened(saved("p.csv", 'label,text\n1,a\n0,x"end'))
    assert table.take(np.array([3]), ["text"], Progress())["text"].to_list() == ['x"end']


def test_stray_quotes_are_noted():
    table = opened(saved("p.csv", with_texts("\t", ['"a', *PLAIN])))
    contents(table)
    assert table.notes == [QuotesAsText()]


def test_rows_that_could_be_one_value_are_refused():
    assert_refused(with_texts(",", ["a", '"so it', *PLAIN, 'ends"']), "line 3: a quote opens here")


def test_a_file_cut_short_inside_a_number_is_refused():
    assert_refused('"label","score"\n"1","0.9"\n"0","0.2"\n"1","0.7', "line 4: a quote")


def test_a_short_row_with_a_hash_is_no_comment():
    assert_refused("id,label,score\n#1,1,0.9\n#2,0\n#3,0,0.1\n#4,1,0.7\n", "line 3: the row has 2 fields")


def test_returns_end_lines_although_a_value_holds_a_line_feed():
    table = opened(saved("p.csv", b'text,score\r"a\nb",0.1\rc,0.2\r'))
    assert table.take(table.head.places[1:], ["score"], Progress())["score"].to_list() == ["0.2"]


@pytest.mark.parametrize(("header", "row"), [("label,score", "1,0.5"), ("score", "0.5")])
def test_lines_that_are_not_data_are_counted(header, row):
    lines = [header, row, row, "# fold 2", "\ufeff" + header, row, header, row, row, row, row, row]
    table = opened(saved("p.csv", "\r\n".join(lines).encode()))
    assert contents(table)["score"] == ["0.5"] * 8
    assert table.notes == [LinesLeftOut("comment", 1, "line 4"), LinesLeftOut("repeated header", 2, "line 5")]


WORDS = ["a", "b c", '"', '5"', '"x"', ",", "\\", "#", "# ", "Total", "max", "\n", "7"]


def standard(cells):
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue().removesuffix("\r\n")


def as_spark(cells):
    escaped = cells[0].replace("\\", "\\\\").replace('"', '\\"')
    return ",".join([f'"{escaped}"', *cells[1:]])


def unquoted(cells):
    return "\t".join(cell.replace("\n", " ") for cell in cells)


@pytest.mark.parametrize("write", [standard, as_spark, unquoted])
@pytest.mark.parametrize("seed", range(8))
def test_used_and_left_out_add_up_when_later_blocks_differ(write, seed, monkeypatch):
    monkeypatch.setattr(File, "pieces", partialmethod(small_pieces, File.pieces))
    rng = random.Random(seed)
    header = write(["text", "label", "score"])
    lines, scores = [header], []
    for index in range(1500):
        text = "".join(rng.choices(WORDS, k=3)) if index > 500 and rng.random() < 0.05 else "plain"
        scores.append(f"{rng.random():.4f}")
        lines.append(write([text, str(index % 2), scores[-1]]))
        if index % 400 == 399:
            lines.append(rng.choice([header, "# next part"]))
    table = opened(saved("p.csv", "\n".join(lines) + "\n"))
    assert contents(table)["score"] == scores
    assert sum(note.lines for note in table.notes if isinstance(note, LinesLeftOut)) == 3


def small_pieces(file, pieces, encoding, size=None):
    return pieces(file, encoding, 5000)
