"""Rows that are not independent, such as one patient's, share a 64-bit *key*, and make up a *cluster*."""

import numpy as np

from cutline.ranking.sorting import Array, sort_in_place

NO_CLUSTER = 0
"""The key of a row that has no id, and so is a cluster by itself."""


def count_clusters(keys: list[Array]) -> int:
    ordered = np.concatenate(keys)
    sort_in_place(ordered)
    alone = int(ordered.searchsorted(np.uint64(NO_CLUSTER), "right"))
    named = ordered[alone:]
    changes = int(np.count_nonzero(named[1:] != named[:-1]))
    return alone + changes + min(len(named), 1)
