"""Whether a last row that is called Total or max sums up those above it, or is one of them."""

import re
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from cutline.tables.formats.delimited.grid import CellKind, Row

_NAME = re.compile(
    r"(grand |sub)?"
    r"(?P<statistic>total|sum|average|mean|median|min|max|count|std|stdev|sd)s?\b"
    r"(?P<rest>[ :]*(\(.*\)|rows|count)?)",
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
_TOLERANCE = 0.01
"""A statistic may be rounded, or taken over more rows than are compared."""


def names_a_statistic(cell: str) -> bool:
    return bool(_NAME.fullmatch(cell))


def is_totals(row: Row, rows_above: list[Row]) -> bool:
    """It is, if it holds something that no row of data would, or holds the statistic that it names."""
    position = next(position for position, cell in enumerate(row.folded) if cell)
    name = _NAME.fullmatch(row.folded[position])
    if name is None or name["rest"]:
        return True
    data = _without_statistics(rows_above, position)
    if not data:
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
    if not numbers or not own:
        return True
    if set(numbers) <= {-1, 0, 1}:
        return own[0] in (-1, 0, 1)
    are_probabilities = min(numbers) >= 0 and max(numbers) <= 1
    return not are_probabilities or 0 <= own[0] <= 1


def _is_statistic(name: str, cell: str, column: list[str]) -> bool:
    numbers, own = _numbers(column), _numbers([cell])
    if not numbers or not own:
        return False
    with np.errstate(all="ignore"):
        expected = _STATISTICS.get(name, np.std)(numbers)
        tolerance = 0 if name in ("min", "max") else _TOLERANCE
        return bool(np.isclose(own[0], expected, rtol=tolerance, atol=tolerance))


def _numbers(cells: list[str]) -> list[float]:
    numbers = []
    for cell in cells:
        with suppress(ValueError):
            numbers.append(float(cell.replace(",", ".")))
    return [number for number in numbers if np.isfinite(number)]
