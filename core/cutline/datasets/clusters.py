"""From a column of ids to keys that are quick to sort and compare."""

import polars as pl

from cutline.ranking.clusters import NO_CLUSTER
from cutline.ranking.sorting import Array
from cutline.tables.numbers import MISSING, as_text


def cluster_keys(ids: pl.Series) -> Array:
    """A 64-bit hash of each id, whatever its case and padding, or `NO_CLUSTER` where it is missing."""
    needs_no_tidying = ids.dtype == pl.String and not ids.cast(pl.UInt64, strict=False).has_nulls()
    if ids.dtype.is_integer() or needs_no_tidying:
        missing = ids.is_null()
    else:
        ids = as_text(ids).str.strip_chars().str.to_lowercase()
        missing = ids.is_in(list(MISSING)).fill_null(True)
    return ids.hash().set(missing, NO_CLUSTER).to_numpy()
