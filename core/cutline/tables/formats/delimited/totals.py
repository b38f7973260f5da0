"""Whether a last row that is called Total or max sums up those above it, or is one of them."""

import re
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from cutline.tables.formats.delimited.grid import CellKind, Row

_NAME = re.compile(
    r"(grand |sub)?"
    r"(?P<statistic>total|sum|average|mean|median|min|max|count|std|stdev|sd)s?\b"
    r"[ :]*(\(.*\)|rows|count)?",
    re.IGNORECASE,
)
_STATISTICS: dict[str, Callable[[list[float]], float | np.floating]] = {
    "total": sum,
    "sum": sum,
    "average": np.mean,
    "mean": np.mean,
    "median": np.median,
    "min": min,
    "max": max,
    "count": len,
}
_MAX_CLASSES = 3
_MANY_ROWS = 1_000
_FAR_OUT = 10  # Times the largest value above.
_TOLERANCE = 0.01
"""A statistic may be rounded, or taken over more rows than are compared."""


def names_a_statistic(cell: str) -> bool:
    return bool(_NAME.fullmatch(cell))


def is_totals(row: Row, rows_above: list[Row]) -> bool:
    """It is, if it holds something that no row of data would, or holds the statistic that it names."""
    position = next((position for position, cell in enumerate(row.folded) if cell), 0)
    name = _NAME.fullmatch(row.folded[position])
    data = _without_statistics(rows_above, position)
    if name is None or not data:
        return False
    columns = [list(cells) for cells in zip(*(other.folded for other in data), strict=True)]
    if name[0] in columns[position]:
        return False
    if _is_of_classes(columns[position]):
        return True
    others = [index for index in range(row.width) if index != position]
    if not all(_fits(row.folded[index], columns[index]) for index in others):
        return True
    numeric = row.positions_of(CellKind.NUMBER)
    matches = [_is_statistic(name["statistic"], row.folded[index], columns[index]) for index in numeric]
    return bool(matches) and all(matches)


def _without_statistics(rows: list[Row], position: int) -> list[Row]:
    """Without blank rows, or the other statistics that stand directly above."""
    data = [row for row in rows if any(row.folded)]
    while data and names_a_statistic(data[-1].folded[position]):
        data.pop()
    return data


def _is_of_classes(column: list[str]) -> bool:
    distinct = len(set(column))
    return distinct <= _MAX_CLASSES and len(column) > 2 * distinct


def _fits(cell: str, column: list[str]) -> bool:
    if cell in column:
        return True
    if not cell:
        return False
    numbers, own = _numbers(column), _numbers([cell])
    if not own:
        return True
    if not numbers:
        return False
    [value] = own
    if set(numbers) <= {-1, 0, 1}:
        return value in (-1, 0, 1)
    low, high = min(numbers), max(numbers)
    if low >= 0 and high <= 1:
        return 0 <= value <= 1
    return abs(value) <= _FAR_OUT * max(-low, high)


def _is_statistic(name: str, cell: str, column: list[str]) -> bool:
    numbers, own = _numbers(column), _numbers([cell])
    if not numbers or not own:
        return False
    [value] = own
    statistic = _STATISTICS.get(name, np.std)
    if name in ("min", "max"):
        # The extreme of a long file may lie above the rows that are compared.
        if len(numbers) >= _MANY_ROWS:
            numbers.append(value)
        return bool(value == statistic(numbers))
    with np.errstate(all="ignore"):
        return bool(np.isclose(value, statistic(numbers), rtol=_TOLERANCE, atol=_TOLERANCE))


def _numbers(cells: list[str]) -> list[float]:
    numbers = []
    for cell in cells:
        with suppress(ValueError):
            numbers.append(float(cell.replace(",", ".")))
    return [number for number in numbers if np.isfinite(number)]
