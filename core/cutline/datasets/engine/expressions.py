"""Names for Ibis's objects, which come without types."""

import math
from typing import Any, TypeAlias

Relation: TypeAlias = Any
"""A table, or a query that gives one."""
Value: TypeAlias = Any
"""A column, or an expression over columns."""
Backend: TypeAlias = Any


def without_nan(number: Value) -> Value:
    """Null in place of NaN, which engines rank above every number."""
    return number.nullif(math.nan) if number.type().is_floating() else number
