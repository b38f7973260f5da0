"""Telling a column's classes apart, batch by batch."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import polars as pl

from cutline.columns.classes import NONE, class_key
from cutline.ranking.sorting import Array
from cutline.tables.coding import Distinct, is_coded


class NewClass(Exception):
    """A value turned up that the excerpt did not have, so the columns must be chosen again."""


class Membership(NamedTuple):
    chosen: Array
    """Whether each row is of a chosen class."""
    known: Array | None
    """Whether each row has a class at all. None if all do."""


@dataclass
class _Spellings:
    """The values that have stood for some classes so far, in one type of column."""

    keys: Collection[str]
    values: list[object] = field(default_factory=list)

    def found_in(self, column: pl.Series) -> Array:
        if not self.values:
            return np.zeros(len(column), bool)
        if len(self.values) > 1:
            found = column.is_in(pl.Series(self.values, dtype=column.dtype).implode())
        elif column.dtype.is_numeric() and not column.has_nulls():
            return np.asarray(column.to_numpy() == self.values[0])
        else:
            found = column == pl.Series(self.values, dtype=column.dtype)
        return (found.fill_null(False) if found.has_nulls() else found).to_numpy()


class ClassReader:
    """Reads a column as chosen, other or missing, by comparing it with the few values seen so far."""

    def __init__(self, chosen: Collection[str], others: Collection[str], ignored: Collection[str] | None = ()) -> None:
        """A value of none of these classes raises `NewClass`, unless `ignored` is None, which ignores them all."""
        self._keys = chosen, others
        self._ignored = ignored
        self._spellings: dict[pl.DataType, list[_Spellings]] = {}

    def read(self, values: pl.Series) -> Membership:
        if is_coded(values):
            distinct = Distinct(values)
            found = self.read(distinct.text)
            chosen = distinct.for_each_row(pl.Series(found.chosen)).to_numpy()
            if found.known is None:
                return Membership(chosen, None)
            return Membership(chosen, distinct.for_each_row(pl.Series(found.known)).to_numpy())
        return self._read_plain(values)

    def _read_plain(self, values: pl.Series) -> Membership:
        comparable = values.dtype.is_integer() or values.dtype.is_float() or values.dtype in (pl.Boolean, pl.String)
        if not comparable:
            values = values.cast(pl.String)
        sides = self._spellings.setdefault(values.dtype, [_Spellings(keys) for keys in self._keys])

        chosen, other = (side.found_in(values) for side in sides)
        known = chosen | other
        if known.all():
            return Membership(chosen, None)
        unfamiliar = values.filter(pl.Series(~known)) if known.any() else values
        for value in unfamiliar.unique().to_list():
            self._learn(value, sides)
        chosen, other = (side.found_in(values) for side in sides)
        known = chosen | other
        return Membership(chosen, None if known.all() else known)

    def _learn(self, value: object, sides: list[_Spellings]) -> None:
        key = class_key(value)
        for side in sides:
            if key in side.keys:
                side.values.append(value)
                return
        if key is None or self._ignored is None or key in self._ignored:
            return
        # Beside a single class, None could turn out to be the other.
        if key != NONE or sum(map(len, self._keys)) < 2:
            raise NewClass
