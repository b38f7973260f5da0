"""Which row names the columns, among titles, details and data."""

import re
from collections import Counter

from cutline.tables.formats.delimited.grid import CellKind, Grid, Row
from cutline.tables.names import name_of

_ROWS_SEARCHED = 100
_ROWS_SEARCHED_WITHOUT_NUMBERS = 5  # With only text, nothing shows where the data starts.
_ROWS_LOOKED_AHEAD = 20
_CONVINCING_NAMES = 2
_FRACTION = re.compile(r"[.,]0*[1-9]")
_MIN_ROWS_TO_JUDGE_NUMBERS = 4


def find_header(grid: Grid) -> Row | None:
    """The row that is most like a header of names, if any is."""
    candidates = _candidates(grid)
    if not candidates:
        return None
    if grid.has_numbers:
        return max(candidates, key=lambda row: _merit_above_numbers(grid, row))
    return max(candidates, key=lambda row: _merit_above_text(grid, row))


def has_numbered_header(grid: Grid) -> bool:
    """pandas heads unnamed columns 0, 1, 2, which no row could be if a column's other values all have decimals."""
    if len(grid.full_rows) < _MIN_ROWS_TO_JUDGE_NUMBERS:
        return False
    cells = grid.full_rows[0].folded
    has_index_column = not cells[0]
    if has_index_column:
        return counts_from_zero(cells[1:])
    return counts_from_zero(cells) and any(_whole_numbers(tally) == 1 for tally in grid.tallies)


def counts_from_zero(cells: list[str]) -> bool:
    return cells == [str(number) for number in range(len(cells))]


def _whole_numbers(tally: Counter[str]) -> int:
    return sum(count for value, count in tally.items() if value.isdigit())


def _merit_above_numbers(grid: Grid, row: Row) -> tuple[int, ...]:
    """Names that we know count most, and of equals the row nearest to the data wins."""
    familiar = min(row.familiar_names, _CONVINCING_NAMES)
    is_full = row.width == grid.width
    return familiar, row.kinds.count(CellKind.TEXT), is_full, row.line


def _merit_above_text(grid: Grid, row: Row) -> tuple[int, ...]:
    """Any row of data could pass for a header here, so of equals the first wins."""
    is_full = row.width == grid.width
    return is_full, _has_convincing_names(grid, row), row.kinds.count(CellKind.TEXT), -row.line


def _has_convincing_names(grid: Grid, row: Row) -> bool:
    """One familiar word can be a value, unless it stands alone above values that recur."""
    if row.familiar_names >= _CONVINCING_NAMES:
        return True
    if not row.familiar_names or row.width != grid.width:
        return False
    familiar = [position for position, cell in enumerate(row.cells) if name_of(cell.strip()).familiar]
    return any(max(grid.tallies[position].values()) > 1 for position in familiar)


def _candidates(grid: Grid) -> list[Row]:
    """The rows above the data that could be its header."""
    searched = _ROWS_SEARCHED if grid.has_numbers else _ROWS_SEARCHED_WITHOUT_NUMBERS
    candidates: list[Row] = []
    for index, row in enumerate(grid.rows[:searched]):
        if any(row.folded == earlier.folded for earlier in candidates):
            continue  # A copy of the header must not turn the rows above it into titles.
        if _could_be_header(grid, row):
            candidates.append(row)
        elif _looks_like_data(grid, row):
            follows_familiar_names = bool(candidates) and candidates[-1].familiar_names > 0
            if follows_familiar_names or not _header_follows(grid, index):
                break
    return candidates


def _header_follows(grid: Grid, index: int) -> bool:
    """Details such as "Rows,40" can look like data, but a header with known names comes after them."""
    ahead = grid.rows[index : index + _ROWS_LOOKED_AHEAD]
    return any(_could_be_header(grid, row) and row.familiar_names >= _CONVINCING_NAMES for row in ahead)


def _looks_like_data(grid: Grid, row: Row) -> bool:
    if row.width != grid.width or not row.has_number:
        return False
    return all(_text_fits_column(grid, row, position) for position in row.positions_of(CellKind.TEXT))


def _text_fits_column(grid: Grid, row: Row, position: int) -> bool:
    if grid.numeric[position]:
        return False
    tally = grid.tallies[position]
    recurs = tally[row.folded[position]] > 1
    most_values_differ = len(tally) > len(grid.full_rows) / 2
    return recurs or most_values_differ


def _could_be_header(grid: Grid, row: Row) -> bool:
    texts = row.positions_of(CellKind.TEXT)
    if not texts:
        return False
    if row.width != grid.width:
        return _could_be_uneven_header(grid, row)
    above_numbers = [position for position in texts if grid.numeric[position]]
    if _shares_text_with_data(grid, row, texts):
        return _is_named_for_a_class(grid, row, above_numbers)
    if above_numbers:
        return not _is_data_with_odd_id(row, texts)
    return not grid.has_numbers or _names_classes_by_number(row, texts)


def _is_named_for_a_class(grid: Grid, row: Row, above_numbers: list[int]) -> bool:
    """As in fraud,score, where fraud is also a value below."""
    if not above_numbers or row.has_number or _shares_text_with_data(grid, row, above_numbers):
        return False
    return row is grid.full_rows[0] or any(name_of(row.cells[position].strip()).familiar for position in above_numbers)


def _is_data_with_odd_id(row: Row, texts: list[int]) -> bool:
    """As in A7,1,0.93 above rows whose ids are numbers."""
    numbers = [row.folded[position] for position in row.positions_of(CellKind.NUMBER)]
    has_fraction = any(_FRACTION.search(number) for number in numbers)
    return len(texts) == 1 and len(numbers) > 1 and has_fraction and not row.familiar_names


def _could_be_uneven_header(grid: Grid, row: Row) -> bool:
    if row.has_number or row.width == 1:
        return False
    lacks_one_name = row.width == grid.width - 1
    return lacks_one_name or row.familiar_names >= _CONVINCING_NAMES


def _shares_text_with_data(grid: Grid, row: Row, texts: list[int]) -> bool:
    # Files that were joined end to end repeat their whole header, which does not make it data.
    copies = 1
    if grid.has_numbers:
        copies = sum(other.folded == row.folded for other in grid.full_rows)
    return any(grid.tallies[position][row.folded[position]] > copies for position in texts)


def _names_classes_by_number(row: Row, texts: list[int]) -> bool:
    """As in label,0,1, but not in True,0.9."""
    numbers = [row.folded[position] for position in row.positions_of(CellKind.NUMBER)]
    if not all(number.isdigit() for number in numbers):
        return False
    words = [row.cells[position] for position in texts if row.folded[position] != "true"]
    return any(name_of(word).familiar for word in words)
