"""Text with few distinct values, held as codes. That takes a quarter of the room, and each value is judged once."""

from typing import cast

import numpy as np
import polars as pl

_VALUES_TRIED = 1000
_FEW = 0.25
_LONGEST_NAME = 60


def coded(values: pl.Series) -> pl.Series:
    """Any other values are given back as they are."""
    if values.dtype != pl.String:
        return values
    tried = values.head(_VALUES_TRIED)
    if len(str(tried.first())) > _LONGEST_NAME or tried.n_unique() > _FEW * len(tried):
        return values
    return values.cast(pl.Categorical(pl.Categories("cutline")))


def is_coded(values: pl.Series) -> bool:
    return isinstance(values.dtype, pl.Categorical | pl.Enum)


class Distinct:
    """The values that occur in a coded column, null among them."""

    def __init__(self, values: pl.Series) -> None:
        distinct = values.unique()
        self.text = distinct.cast(pl.String)
        self._codes = _codes(distinct).to_numpy()
        self._values = values

    def for_each_row(self, results: pl.Series) -> pl.Series:
        """From a result for each of `text`."""
        positions = np.zeros(self._codes.max(initial=0) + 1, np.uint32)
        positions[self._codes] = np.arange(len(self._codes))
        return results.gather(positions).gather(_codes(self._values))


def _codes(values: pl.Series) -> pl.Series:
    """Null comes after the highest."""
    codes = values.to_physical().cast(pl.UInt32)
    if not codes.has_nulls():
        return codes
    return codes.fill_null(cast(int, codes.max() or 0) + 1)
