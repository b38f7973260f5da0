"""pandas objects that hold the same rows in different orders."""

from collections.abc import Mapping

import numpy as np

from cutline.base.errors import CutlineError
from cutline.datasets.foreign import Foreign, columns_of, is_pandas
from cutline.tables.names import name_of


def aligned(columns: Mapping[str, Foreign]) -> dict[str, Foreign]:
    """In the order of the first that has an index. Those whose indexes are unrelated stay as they are.

    An index of 0, 1, 2... may name rows, or be what pandas gave to a bare array, so it settles nothing. Nor can a
    column with no index be known to follow either order.
    """
    indexed = [name for name, values in columns.items() if is_pandas(values)]
    result = dict(columns)
    for name in indexed[1:]:
        ours, theirs = columns[indexed[0]].index, columns[name].index
        if not _in_another_order(ours, theirs):
            continue
        same_rows = ours.is_unique and theirs.is_unique and ours.isin(theirs).all()
        if not same_rows or _only_counts(ours) or _only_counts(theirs) or len(indexed) < len(columns):
            raise CutlineError(
                f"The indexes of {indexed[0]} and {name} hold rows in different orders. To pair them by index, "
                "put one in the other's order with .loc[other.index]. To pair them by position, call "
                ".reset_index(drop=True) on both."
            )
        result[name] = columns[name].iloc[theirs.get_indexer(ours)]
    return result


def _in_another_order(ours: Foreign, theirs: Foreign) -> bool:
    if len(ours) != len(theirs) or ours.nlevels != theirs.nlevels or ours.equals(theirs):
        return False
    shared = np.asarray(ours.isin(theirs))
    if _only_counts(ours) or _only_counts(theirs):
        return bool(shared.all() and theirs.isin(ours).all())
    # One that is only shifted, as from 1 and from 2, keeps its order.
    return bool(shared.mean() > 0.5) and list(ours[shared]) != list(theirs[theirs.isin(ours)])


def _only_counts(index: Foreign) -> bool:
    return np.array_equal(np.asarray(index), np.arange(len(index)))


def share_a_key(frame: Foreign, other: Foreign) -> bool:
    """Whether two pandas frames both have an id, with no repeats, that says which rows go together."""
    theirs = dict(columns_of(other) or [])
    shared = [(name, values) for name, values in columns_of(frame) or [] if name in theirs]
    return any(name_of(name).says_id and values.is_unique and theirs[name].is_unique for name, values in shared)
