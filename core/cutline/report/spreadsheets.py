"""Making users' text safe to open in a spreadsheet."""

import polars as pl

from cutline.tables.numbers import as_text
from cutline.tables.table import column_names

_CONTROLS = r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]"
_STARTS_A_FORMULA = r"^(\s*[-=+@]|[\t\r])"


def for_spreadsheets(frame: pl.DataFrame) -> pl.DataFrame:
    """A leading apostrophe keeps a cell or a name that starts like a formula from being run as one."""
    names = column_names("The table", _guarded(pl.Series(frame.columns)).to_list())
    columns = [_guarded(column) for column in frame]
    return pl.DataFrame(dict(zip(names, columns, strict=True)))


def _guarded(values: pl.Series) -> pl.Series:
    if values.dtype.is_numeric() or values.dtype == pl.Boolean:
        return values
    text = as_text(values.alias("value")).str.replace_all(_CONTROLS, "\ufffd")
    is_number = text.cast(pl.Float64, strict=False).is_not_null()
    is_formula = text.str.contains(_STARTS_A_FORMULA) & ~is_number
    return ("'" + text).zip_with(is_formula.fill_null(False), text)
