"""JSON Lines, and JSON in the shapes that people and pandas write."""

import json
import math
import re
from typing import Any

import numpy as np
import polars as pl

from cutline.base import memory
from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.base.text import listed
from cutline.ranking.sorting import Array
from cutline.tables.formats.file import MAX_LINE, File
from cutline.tables.nested import MAX_DEPTH, too_deep
from cutline.tables.table import Batch, MemoryTable, Table, check_width

_NOT_STRUCTURE = bytes(set(range(256)) - set(b'"[]{}\n'))


def read(file: File, options: Options, progress: Progress) -> Table:
    progress.report(f"Reading {file.name}")
    text = file.whole_text(options.encoding)
    memory.require(file.name, 4 * len(text))
    if b"\n" not in text.rstrip():
        text = text.replace(b"\r", b"\n")
    by_line = _is_by_line(file.name, text)
    lines = _record_lines(file.name, text) if by_line else None
    frame = _with_polars(text, by_line)
    if frame is None or (lines is not None and frame.height != len(lines)):
        decoded = file.decoded(text, options.encoding)
        if lines is None:
            records = _records(file.name, _parsed(file.name, decoded, 1))
        else:
            split = decoded.split("\n")
            records = [_parsed(file.name, split[line - 1], line) for line in lines.tolist()]
        frame = _regular_frame(file.name, records)
    table = MemoryTable.of(file.name, frame)
    return table if lines is None else _LinesTable(file.name, Batch(table.rows.columns, len(lines), lines))


class _LinesTable(MemoryTable):
    def place(self, place: int) -> str:
        return f"line {place:,}"


def _is_by_line(name: str, text: bytes) -> bool:
    """Whether the first value ends on its line with more to follow. Refuses nesting that would overflow a parser."""
    plain = text.replace(b"\\\\", b"").replace(b'\\"', b"") if b"\\" in text else text
    marks = np.frombuffer(plain.translate(None, _NOT_STRUCTURE).replace(b'""', b"").strip(), np.uint8)
    if len(quotes := np.flatnonzero(marks == ord('"'))):
        marks = marks[np.bitwise_xor.accumulate(marks == ord('"')) == 0] if len(quotes) % 2 == 0 else marks
    opens, closes = (marks == ord("{")) | (marks == ord("[")), (marks == ord("}")) | (marks == ord("]"))
    depth = np.cumsum(opens.view(np.int8) - closes.view(np.int8), dtype=np.int32)
    breaks = marks == ord("\n")
    by_line = bool(breaks.any() and depth[breaks.argmax()] == 0)
    if by_line:  # A broken line must not add its depth to those below it.
        depth = depth - np.maximum.accumulate(np.where(breaks, depth, 0)) if depth[breaks].any() else depth
    if depth.max(initial=0) > MAX_DEPTH:
        raise too_deep(name)
    return by_line


def _record_lines(name: str, text: bytes) -> Array:
    ends = np.append(np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n")), len(text))
    lengths = np.diff(ends, prepend=-1) - 1
    if lengths.max() > MAX_LINE:
        raise CutlineError(f"{name} has a line longer than the limit of {MAX_LINE >> 20} MB.")
    filled = lengths > 0
    for line in np.flatnonzero(filled & (lengths < 7)):
        filled[line] = bool(text[ends[line] - lengths[line] : ends[line]].strip())
    return np.flatnonzero(filled) + 1


def _with_polars(text: bytes, by_line: bool) -> pl.DataFrame | None:
    """None where the file needs `_regular_frame`."""
    if not re.match(rb"\s*\{" if by_line else rb"\s*\[\s*\{", text):
        return None
    try:
        frame = (pl.read_ndjson if by_line else pl.read_json)(text, infer_schema_length=None)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
        return None
    return None if any(map(_hides_structure, frame)) else frame


def _hides_structure(values: pl.Series) -> bool:
    """Polars turns a field that is an object in some rows and text in others into text."""
    values = values.alias("value")
    if isinstance(values.dtype, pl.Struct):
        return any(map(_hides_structure, values.struct.unnest()))
    if isinstance(values.dtype, pl.List):
        return _hides_structure(values.explode())
    return values.dtype == pl.String and bool(values.str.contains(r'^(\{"|\[[\[{\d"])').any())


def _parsed(name: str, text: str, line: int) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line += getattr(error, "lineno", 1) - 1
        raise CutlineError(
            f"{name}, line {line:,}: this is not valid JSON. It may be cut short: fix or remove it."
        ) from None


def _records(name: str, document: Any) -> list[Any]:
    if not isinstance(document, dict):
        return list(document)
    if isinstance(document.get("columns"), list) and isinstance(document.get("data"), list):
        return [
            dict(zip(map(str, document["columns"]), row, strict=False)) if isinstance(row, list) else row
            for row in document["data"]
        ]
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    if len(tables := [key for key, value in lists.items() if isinstance(value[0], dict)]) > 1:
        raise CutlineError(f"{name} holds several tables, {listed(tables)}. Save the one that you want by itself.")
    if lists:
        longest = max(map(len, lists.values()))
        columns = {key: value for key, value in lists.items() if len(value) == longest}
        if len(columns) == 1 and isinstance((only := next(iter(columns.values())))[0], dict):
            return only
        if len(columns) > 1:
            return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
        raise CutlineError(
            f"The lists in {name} differ in length: " + ", ".join(f"{k} has {len(v):,}" for k, v in lists.items()) + "."
        )
    if not document or not all(isinstance(value, dict) for value in document.values()):
        return [document]
    # pandas writes {column: {row: value}}, and others {row: {column: value}}. There are more rows than columns.
    rows = list(dict.fromkeys(key for value in document.values() for key in value))
    if len(rows) > len(document):
        return [{column: values.get(row) for column, values in document.items()} for row in rows]
    return [{"key": key, **value} for key, value in document.items()]


def _regular_frame(name: str, records: list[Any]) -> pl.DataFrame:
    """Records with NaN, or whose fields change type as failed calls make them, as text of one shape."""
    rows = all(isinstance(each, list) and len(each) > 1 for each in records)
    if rows and not all(isinstance(item, float) for each in records for item in each):
        records = [{f"column {index}": item for index, item in enumerate(each, 1)} for each in records]
    records = [each if isinstance(each, dict) else {"score": each} for each in records]
    return pl.DataFrame(_fields(name, records))


def _fields(name: str, records: list[Any]) -> dict[str, pl.Series]:
    objects = [each if isinstance(each, dict) else {} if each is None else {"text": each} for each in records]
    keys = list(dict.fromkeys(key for each in objects for key in each))
    check_width(name, len(keys))
    return {_text(key) or "": _column(name, [each.get(key) for each in objects]) for key in keys}


def _column(name: str, values: list[Any]) -> pl.Series:
    kinds = set(map(type, values))
    if dict in kinds and (fields := _fields(name, values)):
        return pl.DataFrame(fields).to_struct("value")
    if list in kinds and dict not in kinds:
        lists = [each if isinstance(each, list) else [] if each is None else [each] for each in values]
        items = _column(name, [item for each in lists for item in each])
        rows = np.repeat(np.arange(len(lists)), [len(each) for each in lists])
        grouped = pl.DataFrame({"row": rows, "item": items}).group_by("row").agg("item")
        return pl.DataFrame({"row": np.arange(len(lists))}).join(grouped, on="row", how="left", maintain_order="left")[
            "item"
        ]
    return pl.Series([_text(value) for value in values], dtype=pl.String)


def _text(value: Any) -> str | None:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    # JSON can spell half of a surrogate pair, which UTF-8 cannot.
    return value.encode(errors="replace").decode() if isinstance(value, str) else json.dumps(value)
