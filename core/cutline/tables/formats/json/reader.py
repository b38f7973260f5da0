"""JSON as a table. Whatever is not a list of regular objects is read as JSON Lines, or is first written as those."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

import polars as pl

from cutline.base import memory
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.tables.formats.file import GLANCE, File
from cutline.tables.formats.json.class_lists import class_lists_in
from cutline.tables.formats.json.lines import LinesTable
from cutline.tables.formats.json.parsing import parsed
from cutline.tables.formats.json.scan import check_depth, is_json_lines
from cutline.tables.formats.json.shapes import as_objects, rows_of
from cutline.tables.per_class import long_table
from cutline.tables.table import MemoryTable, Table

_MEMORY_PER_BYTE = 4
_OBJECT = re.compile(rb"\s*\{")
_LIST_OF_OBJECTS = re.compile(rb"\s*\[\s*\{")
_JSON_AS_TEXT = r'^(\{"|\[[\[{\d"])'


def read(file: File, options: Options, progress: Progress) -> Table:
    progress.report(f"Reading {file.name}")
    opening = b"".join(piece.text for piece in islice(file.pieces(options.encoding, GLANCE), 2))
    if is_json_lines(opening):
        return read_lines(file, options.encoding, progress)
    return _read_document(file, options, progress)


def read_lines(file: File, encoding: str | None, progress: Progress) -> Table:
    if _OBJECT.match(file.text_start(encoding)):
        return LinesTable(file, encoding, progress)
    lines = file.decoded(_whole_text(file, encoding), encoding).split("\n")
    numbered = {number: line for number, line in enumerate(lines, file.lines_before + 1) if line.strip()}
    objects = iter(as_objects([parsed(file.name, line, number) for number, line in numbered.items()]))
    text = _joined(json.dumps(next(objects)) if line.strip() else "" for line in lines)
    return LinesTable(replace(file, content=text), None, progress)


def _read_document(file: File, options: Options, progress: Progress) -> Table:
    text = _whole_text(file, options.encoding)
    if (frame := _with_polars(text)) is not None:
        return MemoryTable.of(file.name, frame)
    document = parsed(file.name, file.decoded(text, options.encoding), first_line=1)
    if lists := class_lists_in(file.name, document, options):
        return long_table(file.name, lists)
    text = _joined(map(json.dumps, as_objects(rows_of(file.name, document))))
    del document
    return LinesTable(File(file.name, text), None, progress, unit="row")


def _whole_text(file: File, encoding: str | None) -> bytes:
    """Refuses nesting that would overflow a parser."""
    text = file.whole_text(encoding)
    memory.require(file.name, _MEMORY_PER_BYTE * len(text))
    if b"\n" not in text.rstrip():
        text = text.replace(b"\r", b"\n")
    check_depth(file.name, text)
    return text


def _joined(lines: Iterable[str]) -> bytes:
    return "\n".join(lines).encode()


def _with_polars(text: bytes) -> pl.DataFrame | None:
    """None where Polars cannot read the text, or would lose some of it."""
    if not _LIST_OF_OBJECTS.match(text):
        return None
    try:
        frame = pl.read_json(text, infer_schema_length=None)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return None
    return None if any(_hides_structure(column) for column in frame) else frame


def _hides_structure(values: pl.Series) -> bool:
    """Polars turns a field that is an object in some rows and text in others into text."""
    values = values.alias("value")
    if isinstance(values.dtype, pl.Struct):
        return any(_hides_structure(field) for field in values.struct.unnest())
    if isinstance(values.dtype, pl.List):
        return _hides_structure(values.explode())
    return values.dtype == pl.String and values.str.contains(_JSON_AS_TEXT).any()
