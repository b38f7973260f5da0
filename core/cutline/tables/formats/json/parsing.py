"""Blocks of JSON Lines as frames, under a schema that widens as late keys and other types turn up.

Given a schema, Polars is quick, but drops in silence whatever does not fit. So each line's keys are counted in its
text and in its row. Python reads the *odd* lines, where those differ, and writes them again to fit.
"""

import json
import re
from dataclasses import dataclass

import numpy as np
import polars as pl

from cutline.base import memory
from cutline.base.errors import CutlineError
from cutline.ranking.sorting import Array, Numbers
from cutline.tables.formats.file import File
from cutline.tables.formats.json.scan import FOR_A_CONTAINER, FOR_A_VALUE, UNCOUNTABLE, Lines
from cutline.tables.formats.json.schema import Shape, conformed, dtype_of, widened, width_of
from cutline.tables.formats.json.shapes import as_row
from cutline.tables.nested import too_deep
from cutline.tables.table import check_width

_LINES_TO_LEARN_FROM = 50
_BYTES_A_CELL = 16
_NAN_OF_A_KEY = re.compile(rb'NaN(?:(?<=[^\\]": NaN)|(?<=[^\\]":NaN))')


@dataclass(frozen=True)
class Attempt:
    """What Polars made of a block."""

    lines: Lines
    schema: dict[str, pl.DataType]
    frame: pl.DataFrame | None
    odd: Array
    """Positions among the lines. With no frame, all of them."""


class LineParser:
    def __init__(self, file: File, encoding: str | None) -> None:
        self.schema: dict[str, pl.DataType] = {}
        """Replaced, and never changed, so that other threads can go on with an earlier one."""
        self.is_settled = False
        """Once every line has been seen, the schema learns nothing more, not even a key that is only ever null."""
        self._file = file
        self._encoding = encoding
        self._shape: dict[str, Shape] = {}

    def attempt(self, text: bytes) -> Attempt:
        """Most of the work, which any thread may do."""
        schema = self.schema
        lines = Lines(text)
        frame = self._frame(lines.text, schema, len(lines))
        if frame is None and schema and b"NaN" in text:
            lines = Lines(_NAN_OF_A_KEY.sub(b"null", text))
            frame = self._frame(lines.text, schema, len(lines))
        if frame is None:
            return Attempt(lines, schema, None, np.arange(len(lines)))
        points = sum(map(_points, frame))
        return Attempt(lines, schema, frame, np.flatnonzero((points != lines.points) | (points == 0)))

    def finish(self, attempt: Attempt, first_line: int) -> pl.DataFrame:
        """A row for each line, under a schema that holds them and every earlier block."""
        attempt = self._up_to_date(attempt)
        # What a few odd lines teach usually fits the rest, which Python then need not read.
        self._learn(self._rows(attempt, first_line, most=_LINES_TO_LEARN_FROM))
        attempt = self._up_to_date(attempt)
        rows = self._rows(attempt, first_line)
        self._learn(rows)
        if attempt.schema is not self.schema:
            return self.finish(attempt, first_line)
        if not rows:
            return pl.DataFrame(schema=self.schema) if attempt.frame is None else attempt.frame
        return self._with_rows_mended(attempt, rows)

    def _up_to_date(self, attempt: Attempt) -> Attempt:
        return attempt if attempt.schema is self.schema else self.attempt(attempt.lines.text)

    def _rows(self, attempt: Attempt, first_line: int, most: int | None = None) -> list[dict[str, object]]:
        odd = attempt.odd[:most]
        numbers = (first_line + attempt.lines.offsets[odd]).tolist()
        texts = (self._file.decoded(line, self._encoding) for line in attempt.lines.at(odd))
        return [as_row(parsed(self._file.name, text, number)) for text, number in zip(texts, numbers, strict=True)]

    def _learn(self, rows: list[dict[str, object]]) -> None:
        if self.is_settled or not rows:
            return
        for row in rows:
            widened(self._file.name, self._shape, row)
        check_width(self._file.name, width_of(self._shape))
        schema = {key: dtype_of(shape) for key, shape in self._shape.items()}
        if schema != self.schema:
            self.schema = schema

    def _with_rows_mended(self, attempt: Attempt, rows: list[dict[str, object]]) -> pl.DataFrame:
        if not self.schema:
            return pl.DataFrame(height=len(rows))
        text = "\n".join(json.dumps(conformed(row, self._shape)) for row in rows).encode()
        mended = self._frame(text, self.schema, len(rows))
        assert mended is not None
        if attempt.frame is None:
            return mended
        order = np.arange(attempt.frame.height)
        order[attempt.odd] = attempt.frame.height + np.arange(len(rows))
        return pl.concat([attempt.frame, mended])[order]

    def _frame(self, text: bytes, schema: dict[str, pl.DataType], rows: int) -> pl.DataFrame | None:
        """None if any line is not standard JSON."""
        if not (schema and rows):
            return None
        memory.require(self._file.name, _BYTES_A_CELL * rows * len(schema))
        try:
            frame = pl.read_ndjson(text, schema=schema, ignore_errors=True)
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException):
            return None
        return frame if frame.height == rows else None


def parsed(name: str, text: str, first_line: int) -> object:
    try:
        return json.loads(text)
    except RecursionError:
        raise too_deep(name) from None
    except ValueError as error:
        line = first_line
        if isinstance(error, json.JSONDecodeError):
            line += error.lineno - 1
        raise CutlineError(
            f"{name}, line {line:,}: this is not valid JSON. It may be cut short: fix or remove it."
        ) from None


def _points(values: pl.Series) -> Numbers:
    """What `Lines.points` would count for one key."""
    own = FOR_A_CONTAINER if values.dtype.is_nested() else FOR_A_VALUE
    if values.has_nulls():
        return own * values.is_not_null().to_numpy() + _points_within(values)
    return own + _points_within(values)


def _points_within(values: pl.Series) -> Numbers:
    if isinstance(values.dtype, pl.Struct) and values.dtype.fields:
        return sum(map(_points, values.alias("value").struct.unnest()))
    if not isinstance(values.dtype, pl.List):
        return 0
    lists = values.alias("value")
    items = lists.explode(empty_as_null=False, keep_nulls=False)
    # Items have no keys, so one that was dropped cannot be told from a null.
    of_items = np.where(items.is_null().to_numpy(), -UNCOUNTABLE, _points_within(items))
    ends = lists.list.len().fill_null(0).to_numpy().cumsum()
    return np.diff(np.append(0, of_items.cumsum())[ends], prepend=0)
