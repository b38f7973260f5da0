"""Rows that hold NaN, or whose fields change type as failed calls make them, as text of one shape."""

import json
import math
from collections.abc import Sequence

import numpy as np
import polars as pl

from cutline.tables.table import check_width


def frame_of(name: str, rows: Sequence[object]) -> pl.DataFrame:
    """Objects give their fields, lists of cells give numbered columns, and anything else is taken for a score."""
    objects = _as_numbered_cells(rows) or [_as_row(row) for row in rows]
    return pl.DataFrame(_fields(name, objects))


def _as_numbered_cells(rows: Sequence[object]) -> list[dict[str, object]]:
    """Empty unless every row is a list of cells. Lists of nothing but floats are vectors of scores."""
    lists = [row for row in rows if isinstance(row, list) and len(row) > 1]
    if len(lists) < len(rows):
        return []
    if all(isinstance(cell, float) for cells in lists for cell in cells):
        return []
    return [_numbered(cells) for cells in lists]


def _numbered(cells: list[object]) -> dict[str, object]:
    return {f"column {number}": cell for number, cell in enumerate(cells, 1)}


def _as_row(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {"score": value}


def _as_object(value: object) -> dict[str, object]:
    if isinstance(value, dict):
        return value
    if value is None:
        return {}
    return {"text": value}


def _as_list(value: object) -> list[object]:
    if isinstance(value, list):
        return value
    if value is None:
        return []
    return [value]


def _fields(name: str, objects: list[dict[str, object]]) -> dict[str, pl.Series]:
    keys = dict.fromkeys(key for fields in objects for key in fields)
    check_width(name, len(keys))
    columns = {}
    for key in keys:
        values = [fields.get(key) for fields in objects]
        columns[_encodable(key)] = _column(name, values)
    return columns


def _column(name: str, values: list[object]) -> pl.Series:
    """Every value takes the richest shape that any of them has."""
    types = set(map(type, values))
    if dict in types:
        if fields := _fields(name, [_as_object(value) for value in values]):
            return pl.DataFrame(fields).to_struct("value")
    elif list in types:
        return _list_column(name, [_as_list(value) for value in values])
    return pl.Series([_text(value) for value in values], dtype=pl.String)


def _list_column(name: str, lists: list[list[object]]) -> pl.Series:
    """Give the items of all the lists one shape, and then hand them back to their rows."""
    items = _column(name, [item for row in lists for item in row])
    rows = np.arange(len(lists))
    row_of_item = np.repeat(rows, [len(row) for row in lists])
    grouped = pl.DataFrame({"row": row_of_item, "item": items}).group_by("row").agg("item")
    every_row = pl.DataFrame({"row": rows})
    return every_row.join(grouped, on="row", how="left", maintain_order="left")["item"]


def _text(value: object) -> str | None:
    if isinstance(value, str):
        return _encodable(value)
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return None
    return json.dumps(value)


def _encodable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which UTF-8 cannot."""
    return text.encode(errors="replace").decode()
