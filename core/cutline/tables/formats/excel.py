"""Spreadsheets. A sheet is read as the CSV that it would save, so titles and totals are found by the same rules."""

import io
import re
import zipfile

import fastexcel
import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.notes import SheetChosen
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.base.text import listed, quoted, suggestion
from cutline.base.threads import in_parallel
from cutline.tables.formats.archive import ZIP_ERRORS
from cutline.tables.formats.delimited.reader import DelimitedTable
from cutline.tables.formats.file import File, read_all
from cutline.tables.table import Table

_NUMBER = r"^\s*[-+]?[\d.,]+([eE][-+]?\d+)?\s*%?\s*$"
_MIN_TABLE_ROWS = 4
_ERROR_CELL = re.compile(rb"""(\st=["']e["'](?:(?!</(?:\w+:)?c>).)*?<(?:\w+:)?v>)#[^<]*""", re.DOTALL)


def read(file: File, options: Options, progress: Progress) -> Table:
    """Read the sheet that --sheet names, or else the only one that holds a table."""
    # By content, because a path would be opened according to its suffix.
    workbook = file.whole_bytes()
    try:
        sheets = fastexcel.read_excel(workbook).sheet_names
        allowed = _allowed_sheets(file.name, sheets, options.sheet)
        try:
            cells = _cells_by_sheet(file.name, workbook, allowed, progress)
        except fastexcel.FastExcelError:
            cells = _cells_by_sheet(file.name, _with_old_errors(file.name, workbook), allowed, progress)
    except (fastexcel.FastExcelError, *ZIP_ERRORS):
        raise CutlineError(
            f"{file.name} cannot be read as a workbook. Remove any password, or save the table as .xlsx or CSV."
        ) from None
    chosen = _sheet_with_table(file.name, sheets, cells)
    as_csv = File(file.name, _csv(cells[chosen]))
    table = DelimitedTable(as_csv, encoding=None, separators=",", unit="row")
    if len(sheets) > 1 and options.sheet is None:
        table.notes.append(SheetChosen(chosen))
    return table


def _cells_by_sheet(name: str, workbook: bytes, sheets: list[str], progress: Progress) -> dict[str, pl.DataFrame]:
    cells = {}
    for sheet in sheets:
        progress.report(f"Reading sheet {sheet} of {name}")
        cells[sheet] = _cells(workbook, sheet)
    return cells


def _with_old_errors(name: str, workbook: bytes) -> bytes:
    """A copy with #N/A in every error cell, because the reader rejects newer ones such as #SPILL!."""
    copied = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(workbook)) as original, zipfile.ZipFile(copied, "w") as copy:
        for member in original.namelist():
            content = read_all(name, original.open(member))
            if member.endswith(".xml"):
                content = _ERROR_CELL.sub(rb"\1#N/A", content)
            copy.writestr(member, content)
    return copied.getvalue()


def _allowed_sheets(name: str, sheets: list[str], wanted: str | None) -> list[str]:
    allowed = sheets
    if wanted is not None:
        allowed = [sheet for sheet in sheets if sheet.casefold() == wanted.strip().casefold()]
    if not allowed:
        wanted = wanted or ""
        raise CutlineError(
            f"{name} has no sheet {quoted(wanted)}.{suggestion(wanted, sheets)} It has {listed(sheets)}."
        )
    return allowed


def _sheet_with_table(name: str, sheets: list[str], cells: dict[str, pl.DataFrame]) -> str:
    candidates = list(cells)
    if len(candidates) > 1:
        candidates = [sheet for sheet in candidates if _holds_table(cells[sheet])]
    if len(candidates) != 1:
        choices = listed(candidates or sheets, "or")
        raise CutlineError(f"Which sheet of {name} holds the data, {choices}? Pass --sheet NAME.")
    return candidates[0]


def _holds_table(cells: pl.DataFrame) -> bool:
    """Several rows that each have a number and something else."""
    if cells.width < 2:
        return False
    has_several = pl.sum_horizontal(pl.all().is_not_null()) > 1
    has_number = pl.any_horizontal(pl.all().str.contains(_NUMBER))
    return cells.filter(has_several & has_number).height >= _MIN_TABLE_ROWS


def _cells(workbook: bytes, sheet: str) -> pl.DataFrame:
    """Every cell as text. The reader rounds numbers to nine places when it makes them text, so they are read apart."""

    def load(dtype: "fastexcel.DType") -> pl.DataFrame:
        reader = fastexcel.read_excel(workbook)
        return reader.load_sheet(sheet, header_row=None, skip_rows=0, dtypes=dtype).to_polars()

    dtypes: list[fastexcel.DType] = ["string", "float"]
    texts, numbers = in_parallel(load, dtypes)
    columns = zip(texts, numbers, strict=True)
    return pl.DataFrame([_with_every_digit(text, number) for text, number in columns])


def _with_every_digit(text: pl.Series, number: pl.Series) -> pl.Series:
    was_rounded = text.cast(pl.Float64, strict=False) != number
    # A line break would put every later row at the wrong number.
    one_line = text.str.replace_all(r"[\r\n]+", " ")
    return number.cast(pl.String).zip_with(was_rounded.fill_null(False), one_line)


def _csv(cells: pl.DataFrame) -> bytes:
    if not cells.width:
        return b""
    return cells.write_csv(include_header=False).encode()
