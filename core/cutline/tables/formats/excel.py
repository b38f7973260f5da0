"""Spreadsheets. A sheet is read as the CSV that it would save, so titles and totals are found by the same rules."""

import fastexcel
import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.notes import SheetChosen
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.base.text import listed, quoted, suggestion
from cutline.base.threads import in_parallel
from cutline.tables.formats.delimited import DelimitedTable
from cutline.tables.formats.file import File
from cutline.tables.table import Table


def read(file: File, options: Options, progress: Progress) -> Table:
    content = file.seekable()
    # By content, because a path would be opened according to its suffix.
    workbook = content if isinstance(content, bytes) else content.read_bytes()
    try:
        sheets = fastexcel.read_excel(workbook).sheet_names
        chosen = [
            name for name in sheets if options.sheet is None or name.casefold() == options.sheet.strip().casefold()
        ]
        if not chosen:
            wanted = options.sheet or ""
            raise CutlineError(
                f"{file.name} has no sheet {quoted(wanted)}.{suggestion(wanted, sheets)} It has {listed(sheets)}."
            )
        cells = {}
        for name in chosen:
            progress.report(f"Reading sheet {name} of {file.name}")
            cells[name] = _cells(workbook, name)
    except fastexcel.FastExcelError:
        raise CutlineError(
            f"{file.name} cannot be read as a workbook. Unpack a zip archive, or remove a password."
        ) from None
    tables = [name for name in chosen if len(chosen) == 1 or _holds_table(cells[name])]
    if len(tables) != 1:
        raise CutlineError(
            f"Which sheet of {file.name} holds the data, {listed(tables or sheets, 'or')}? Pass --sheet NAME."
        )
    text = cells[tables[0]].write_csv(include_header=False).encode() if cells[tables[0]].width else b""
    table = DelimitedTable(File(file.name, text), None, separators=",")
    table.unit = "row"
    if len(sheets) > 1 and options.sheet is None:
        table.notes.append(SheetChosen(tables[0]))
    return table


def _cells(workbook: bytes, sheet: str) -> pl.DataFrame:
    """Every cell as text. The reader rounds numbers to nine places when it makes them text, so they are read apart."""

    def load(dtype: "fastexcel.DType") -> pl.DataFrame:
        return fastexcel.read_excel(workbook).load_sheet(sheet, header_row=None, skip_rows=0, dtypes=dtype).to_polars()

    kinds: list[fastexcel.DType] = ["string", "float"]
    texts, numbers = in_parallel(load, kinds)
    return pl.DataFrame([_exact(text, number) for text, number in zip(texts, numbers, strict=True)])


def _exact(text: pl.Series, number: pl.Series) -> pl.Series:
    rounded = (text.cast(pl.Float64, strict=False) != number).fill_null(False)
    # A line break would put every later row at the wrong number.
    return number.cast(pl.String).zip_with(rounded, text.str.replace_all(r"[\r\n]+", " "))


def _holds_table(cells: pl.DataFrame) -> bool:
    """Several rows that each have a number and something else."""
    if cells.width < 2:
        return False
    filled = pl.sum_horizontal(pl.all().is_not_null()) > 1
    numbered = pl.any_horizontal(pl.all().str.contains(r"^\s*[-+]?[\d.,]+([eE][-+]?\d+)?\s*%?\s*$"))
    return cells.filter(filled & numbered).height > 3
