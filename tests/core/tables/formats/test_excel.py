import zipfile

import pytest
import xlsxwriter

import cutline
from cutline import CutlineError
from cutline.base.notes import SheetChosen
from tests.core.tables.examples import SCORES, TRUTH, contents, opened


def test_excel_keeps_every_digit_and_finds_the_sheet():
    with xlsxwriter.Workbook("p.xlsx") as book:
        book.add_worksheet("About").write(0, 0, "Notes")
        sheet = book.add_worksheet("Data")
        sheet.write(0, 0, "Results")
        sheet.write_column(2, 1, ["Label", *map(bool, TRUTH)])
        sheet.write_column(2, 2, ["Score", *(SCORES * 1e-12)])
    assert cutline.load("p.xlsx").roc_auc == cutline.evaluate(TRUTH, SCORES).roc_auc
    assert opened("p.xlsx").notes[-1] == SheetChosen("Data")
    assert not any("sheet" in str(note) for note in cutline.load("p.xlsx", sheet="Data").notes)
    with pytest.raises(CutlineError, match='Did you mean "Data"'):
        cutline.load("p.xlsx", sheet="Date")


def test_two_sheets_with_tables_are_a_question_and_places_are_rows():
    with xlsxwriter.Workbook("p.xlsx") as book:
        for name in ("Train", "Test"):
            sheet = book.add_worksheet(name)
            sheet.write_column(0, 0, ["label", 1, 0, 1, 0, 1])
            sheet.write_column(0, 1, ["score", 0.9, "high", 0.7, 0.1, 0.6])
    with pytest.raises(CutlineError, match='"Train" or "Test"'):
        cutline.load("p.xlsx")
    with pytest.raises(CutlineError, match="row 3: "):
        cutline.load("p.xlsx", sheet="test")


def test_newer_errors_are_missing_values():
    with xlsxwriter.Workbook("p.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["label", 1, 0, 1])
        sheet.write_column(0, 1, ["score", 0.9, 0.1])
        sheet.write_formula(3, 1, "=A1", None, "#REF!")
    with zipfile.ZipFile("p.xlsx") as old, zipfile.ZipFile("new.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"#REF!", b"#SPILL!"))
    assert contents(opened("new.xlsx"))["score"] == ["0.9", "0.1", None]
