"""Text with few distinct values, held as codes. That takes a quarter of the room, and each value is judged once."""

from collections.abc import Callable

import numpy as np
import polars as pl

from cutline.ranking.sorting import Array

_VALUES_TRIED = 4000
_FEW = 0.25


def coded(values: pl.Series) -> pl.Series:
    """Any other values are given back as they are."""
    if values.dtype != pl.String:
        return values
    tried = values.gather_every(1 + len(values) // _VALUES_TRIED)
    if tried.n_unique() > _FEW * len(tried):
        return values
    return values.cast(pl.Categorical(pl.Categories("cutline")))


def is_coded(values: pl.Series) -> bool:
    return isinstance(values.dtype, pl.Categorical | pl.Enum)


def by_value(values: pl.Series, judge: Callable[[pl.Series], Array]) -> Array:
    """What `judge` gives for these values as text. It is asked only about those that differ."""
    distinct = values.unique()
    verdicts = judge(distinct.cast(pl.String))
    codes = _codes(distinct)
    by_code = np.zeros(codes.max(initial=0) + 1, verdicts.dtype)
    by_code[codes] = verdicts
    return by_code.take(_codes(values))


def _codes(values: pl.Series) -> Array:
    """Null is 0."""
    return (values.to_physical().cast(pl.UInt32) + 1).fill_null(0).to_numpy()
