"""Where the rows are in a JSON document."""

from collections.abc import Sequence

from cutline.base.errors import CutlineError
from cutline.base.text import listed


def rows_of(name: str, document: object) -> Sequence[object]:
    """The rows of a list, of a table in any orientation that pandas writes, or of one wrapped in other details."""
    if isinstance(document, list):
        return document
    if not isinstance(document, dict):
        return [document]
    columns, data = document.get("columns"), document.get("data")
    if isinstance(columns, list) and isinstance(data, list):
        return _from_columns_and_data(columns, data)
    lists = {key: value for key, value in document.items() if isinstance(value, list) and value}
    if lists:
        return _from_lists(name, lists)
    if document and all(isinstance(value, dict) for value in document.values()):
        return _from_objects(document)
    return [document]


def as_objects(rows: Sequence[object]) -> list[dict[str, object]]:
    """Lists of cells give numbered columns. Lists of nothing but floats are vectors of scores."""
    lists = [row for row in rows if isinstance(row, list) and len(row) > 1]
    if len(lists) < len(rows) or all(isinstance(cell, float) for cells in lists for cell in cells):
        return [as_row(row) for row in rows]
    return [{f"column {number}": cell for number, cell in enumerate(cells, 1)} for cells in lists]


def as_row(value: object) -> dict[str, object]:
    """Anything but an object is taken for a score."""
    return value if isinstance(value, dict) else {"score": value}


def _from_columns_and_data(columns: list[object], data: list[object]) -> Sequence[object]:
    """{"columns": ["label", "score"], "data": [[1, 0.9], ...]}"""
    names = [str(column) for column in columns]
    rows = []
    for row in data:
        if isinstance(row, list):
            row = dict(zip(names, row, strict=False))
        rows.append(row)
    return rows


def _from_lists(name: str, lists: dict[str, list[object]]) -> Sequence[object]:
    """{"label": [1, ...], "score": [0.9, ...]} or {"predictions": [{...}, ...]}. Shorter lists are only details."""
    tables = [key for key, items in lists.items() if isinstance(items[0], dict)]
    if len(tables) > 1:
        raise CutlineError(f"{name} holds several tables, {listed(tables)}. Save the one that you want by itself.")
    rows = max(len(items) for items in lists.values())
    longest = {key: items for key, items in lists.items() if len(items) == rows}
    if len(longest) > 1:
        by_row = zip(*longest.values(), strict=True)
        return [dict(zip(longest, row, strict=True)) for row in by_row]
    [only] = longest
    if only in tables:
        return longest[only]
    lengths = ", ".join(f"{key} has {len(items):,}" for key, items in lists.items())
    raise CutlineError(f"The lists in {name} differ in length: {lengths}.")


def _from_objects(document: dict[str, dict[str, object]]) -> Sequence[object]:
    """pandas writes {column: {row: value}}, and others {row: {column: value}}. There are more rows than columns."""
    inner_keys = dict.fromkeys(key for inner in document.values() for key in inner)
    if len(inner_keys) <= len(document):
        return [{"key": key, **row} for key, row in document.items()]
    rows = []
    for key in inner_keys:
        rows.append({column: values.get(key) for column, values in document.items()})
    return rows
