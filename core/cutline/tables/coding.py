"""Text with few distinct values, held as codes. That takes a quarter of the room, and each value is judged once."""

from typing import cast

import numpy as np
import polars as pl

_VALUES_TRIED = 1000
_FEW = 0.25
_LONGEST_NAME = 60
_MOST_CODES_SOUGHT = 50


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
        self._codes = values.to_physical().cast(pl.UInt32)
        if self._codes.has_nulls():
            self._codes = self._codes.fill_null(cast(int, self._codes.max() or 0) + 1)
        firsts = _first_of_each(self._codes)
        self.text = values.gather(firsts).cast(pl.String)
        self._distinct = self._codes.gather(firsts)

    def for_each_row(self, truths: pl.Series) -> pl.Series:
        """From true, false or null for each of `text`."""
        found = self._rows_with(truths)
        return found.set(self._rows_with(truths.is_null()), None) if truths.has_nulls() else found

    def _rows_with(self, chosen: pl.Series) -> pl.Series:
        return self._codes.is_in(self._distinct.filter(chosen).implode())


def _first_of_each(codes: pl.Series) -> pl.Series:
    numbers = codes.to_numpy()
    if not len(numbers) or np.ptp(numbers) > _MOST_CODES_SOUGHT:
        return codes.arg_unique()
    # Looking for each of a few codes is ten times quicker than hashing every row.
    firsts = {int((numbers == code).argmax()) for code in range(numbers.min(), numbers.max() + 1)}
    return pl.Series(sorted(firsts), dtype=pl.UInt32)
