"""Names for Ibis's objects, which come without types."""

from collections.abc import Collection
from typing import Any, TypeAlias

import ibis

Relation: TypeAlias = Any
"""A table, or a query that gives one."""
Value: TypeAlias = Any
"""A column, or an expression over columns."""


def without_nan(number: Value) -> Value:
    """Null in place of NaN, which engines rank above every number."""
    if not number.type().is_floating():
        return number
    return number.isnan().ifelse(ibis.null(number.type()), number)


def is_among(column: Value, values: Collection[object]) -> Value:
    """Whether each value is one of these, as they were fetched. Null where it is null."""
    if not values:
        return ibis.literal(False)
    # A narrow float equals the number that was fetched only once it is as wide.
    comparable = column.cast("float64") if column.type().is_floating() else column
    return comparable.isin(list(values))
