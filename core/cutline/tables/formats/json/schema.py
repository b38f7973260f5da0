"""One type for a field whose values differ in kind, as failed calls make them. Every value takes the richest."""

import json
import math
from typing import TypeAlias

import polars as pl

from cutline.tables.nested import MAX_DEPTH, too_deep

Shape: TypeAlias = "dict[str, Shape] | list[Shape] | type | None"
"""An object's fields, a list with the shape of its items, the type of a plain value, or None for only nulls."""

_DTYPES: dict[type | None, pl.DataType] = {
    None: pl.Null(),
    bool: pl.Boolean(),
    int: pl.Int64(),
    float: pl.Float64(),
    str: pl.String(),
}
"""Each can stand for those before it."""
_RICHNESS = {kind: rank for rank, kind in enumerate(_DTYPES)}
_BESIDE_OBJECTS = "text"
"""The field for a value that stands where other rows have an object."""
_TOO_LARGE_AN_INTEGER = 1 << 63


def widened(name: str, shape: Shape, value: object, depth: int = 1) -> Shape:
    """The shape that holds this value too. It may change the one that it is given."""
    if _is_missing(value):
        return shape
    if isinstance(value, dict | list) and depth > MAX_DEPTH:
        raise too_deep(name)
    if isinstance(value, dict) or isinstance(shape, dict):
        fields = _as_fields(shape)
        for key, item in _as_object(value).items():
            fields[key] = widened(name, fields.get(key), item, depth + 1)
        return fields
    if isinstance(value, list) or isinstance(shape, list):
        of_items = shape[0] if isinstance(shape, list) else shape
        for item in _as_list(value):
            of_items = widened(name, of_items, item, depth + 1)
        return [of_items]
    return max(shape, _kind_of(value), key=_RICHNESS.__getitem__)


def conformed(value: object, shape: Shape) -> object:
    """The value as standard JSON of a shape that has been widened for it."""
    if _is_missing(value):
        return None
    if isinstance(shape, dict):
        return {key: conformed(item, shape[key]) for key, item in _as_object(value).items() if key in shape}
    if isinstance(shape, list):
        return [conformed(item, shape[0]) for item in _as_list(value)]
    if isinstance(value, str):
        return _encodable(value)
    if isinstance(value, bool) and shape in (int, float):
        return int(value)
    return json.dumps(value) if _kind_of(value) is str else value


def dtype_of(shape: Shape) -> pl.DataType:
    if isinstance(shape, dict):
        return pl.Struct({key: dtype_of(field) for key, field in shape.items()})
    if isinstance(shape, list):
        return pl.List(dtype_of(shape[0]))
    return _DTYPES[shape]


def width_of(shape: Shape) -> int:
    """How many fields hold plain values."""
    if isinstance(shape, dict):
        return sum(map(width_of, shape.values()))
    return width_of(shape[0]) if isinstance(shape, list) else 1


def _is_missing(value: object) -> bool:
    return value is None or (isinstance(value, float) and math.isnan(value))


def _kind_of(value: object) -> type:
    """Text for the numbers that Polars would refuse or round."""
    if isinstance(value, float) and math.isinf(value):
        return str
    if isinstance(value, int) and abs(value) >= _TOO_LARGE_AN_INTEGER:
        return str
    return type(value)


def _as_fields(shape: Shape) -> dict[str, Shape]:
    if isinstance(shape, dict):
        return shape
    return {} if shape is None else {_BESIDE_OBJECTS: shape}


def _as_object(value: object) -> dict[str, object]:
    if isinstance(value, dict):
        return {_encodable(key): item for key, item in value.items()}
    return {_BESIDE_OBJECTS: value}


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _encodable(text: str) -> str:
    """JSON can spell half of a surrogate pair, which UTF-8 cannot."""
    return text if text.isascii() else text.encode(errors="replace").decode()
