"""JSON as a table: by Polars where the rows are regular, and by Python where they are not."""

import json
import re

import polars as pl

from cutline.base import memory
from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.tables.formats.file import File
from cutline.tables.formats.json.class_lists import class_lists_in
from cutline.tables.formats.json.irregular import frame_of
from cutline.tables.formats.json.scan import filled_lines, is_json_lines
from cutline.tables.formats.json.shapes import rows_of
from cutline.tables.per_class import long_table
from cutline.tables.table import Batch, MemoryTable, Table

_MEMORY_PER_BYTE = 4
_OBJECT = re.compile(rb"\s*\{")
_LIST_OF_OBJECTS = re.compile(rb"\s*\[\s*\{")
_JSON_AS_TEXT = r'^(\{"|\[[\[{\d"])'


def read(file: File, options: Options, progress: Progress) -> Table:
    """Read the whole file, because a key may first appear in its last row."""
    progress.report(f"Reading {file.name}")
    text = file.whole_text(options.encoding)
    memory.require(file.name, _MEMORY_PER_BYTE * len(text))
    if b"\n" not in text.rstrip():
        text = text.replace(b"\r", b"\n")
    if is_json_lines(file.name, text):
        return read_lines(file, text, options.encoding)
    return _read_document(file, text, options)


class _LinesTable(MemoryTable):
    def place(self, place: int) -> str:
        return f"line {place:,}"


def read_lines(file: File, text: bytes, encoding: str | None) -> Table:
    places = filled_lines(file.name, text) + file.lines_before
    frame = _with_polars(text, by_line=True)
    if frame is None or frame.height != len(places):
        lines = file.decoded(text, encoding).split("\n")
        rows = [_parsed(file.name, lines[place - file.lines_before - 1], place) for place in places.tolist()]
        frame = frame_of(file.name, rows)
    columns = MemoryTable.of(file.name, frame).rows.columns
    return _LinesTable(file.name, Batch(columns, len(places), places))


def _read_document(file: File, text: bytes, options: Options) -> Table:
    frame = _with_polars(text, by_line=False)
    if frame is None:
        document = _parsed(file.name, file.decoded(text, options.encoding), first_line=1)
        if lists := class_lists_in(file.name, document, options):
            return long_table(file.name, lists)
        rows = rows_of(file.name, document)
        del document  # Its lists may have been copied into rows, and need not be held twice.
        frame = frame_of(file.name, rows)
    return MemoryTable.of(file.name, frame)


def _with_polars(text: bytes, by_line: bool) -> pl.DataFrame | None:
    """None where Polars cannot read the text, or would lose some of it."""
    try:
        if by_line and _OBJECT.match(text):
            frame = pl.read_ndjson(text, infer_schema_length=None)
        elif not by_line and _LIST_OF_OBJECTS.match(text):
            frame = pl.read_json(text, infer_schema_length=None)
        else:
            return None
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return None
    if any(_hides_structure(column) for column in frame):
        return None
    return frame


def _hides_structure(values: pl.Series) -> bool:
    """Polars turns a field that is an object in some rows and text in others into text."""
    values = values.alias("value")
    if isinstance(values.dtype, pl.Struct):
        return any(_hides_structure(field) for field in values.struct.unnest())
    if isinstance(values.dtype, pl.List):
        return _hides_structure(values.explode())
    return values.dtype == pl.String and values.str.contains(_JSON_AS_TEXT).any()


def _parsed(name: str, text: str, first_line: int) -> object:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line = first_line
        if isinstance(error, json.JSONDecodeError):
            line += error.lineno - 1
        raise CutlineError(
            f"{name}, line {line:,}: this is not valid JSON. It may be cut short: fix or remove it."
        ) from None
