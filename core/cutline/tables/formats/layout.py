"""How a delimited file is laid out: its separator, its header, and where the data starts."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from cutline.base.notes import Note, NumbersAsData, NumbersAsHeader, TextAboveTable
from cutline.tables import names
from cutline.tables.formats.file import MAX_LINE
from cutline.tables.numbers import MISSING

SEPARATORS = "\t;,| "
_RECORDS = 200
_NUMBER = re.compile(r"[-+−$€£]?(\d[\d.,]*|[.,]\d+)(e[-+]?\d+)? ?%?|[-+]?inf(inity)?|\[[-+\d.,e\s]+\]")
_FRACTION = re.compile(r"0,\d+(e-\d+)?|\d,\d+e-\d+|[01](,0+)?", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    separator: str
    names: tuple[str, ...]
    first_line: int
    """The line, counting from 1, on which the data starts."""
    notes: tuple[Note, ...] = ()


@dataclass(frozen=True)
class _Record:
    line: int
    next_line: int
    cells: list[str]

    @cached_property
    def folded(self) -> list[str]:
        return [cell.strip().casefold() for cell in self.cells]

    @cached_property
    def kinds(self) -> list[str]:
        return [
            "missing" if cell in MISSING else "number" if _NUMBER.fullmatch(cell) else "text" for cell in self.folded
        ]


def single_spaced(text: bytes) -> bytes:
    """Columns that are lined up with runs of spaces, with one space between them."""
    if not any(odd in text for odd in (b"  ", b"\t", b"\n ", b" \n", b" \r")) and text[:1] != b" " != text[-1:]:
        return text
    return re.sub(rb'(?m)("[^"\n]*")|^[ \t]+|[ \t]+(?=\r?$)|( )[ \t]+|[ \t]*( )', rb"\1\2\3", text.replace(b"\t", b" "))


def find_layout(text: str, separators: str = SEPARATORS) -> Layout:
    """Try each separator, and keep the one under which the first lines look most like a table."""
    readings = [_Reading(text, each) for each in separators if each in text] or [_Reading(text, separators[0])]
    best = max(readings, key=lambda reading: reading.merit)
    body = best.records[1:] or best.records
    decimals = best.separator == "," and all(_FRACTION.fullmatch(",".join(record.folded)) for record in body)
    one_column = decimals and (best.header is None or len(best.header.cells) == 1)
    if len(separators) > 1 and (not best.merit[0] or (one_column and any(len(each.cells[-1]) > 1 for each in body))):
        best = _Reading(text, "\t")
    return best.layout()


class _Reading:
    def __init__(self, text: str, separator: str) -> None:
        self.separator = separator
        text = single_spaced(text.encode()).decode() if separator == " " else text
        # NumPy writes "# " before a header.
        lines = (re.sub(r"^# ?(?=[\w\"])", "", line).replace("\r", "") for line in io.StringIO(text, newline="\n"))
        csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_LINE))
        reader = csv.reader(lines, delimiter=separator)
        self.records: list[_Record] = []
        line = 1
        for cells in reader:
            if any(cell.strip() for cell in cells):
                self.records.append(_Record(line, reader.line_num + 1, cells))
            line = reader.line_num + 1
            if len(self.records) == _RECORDS:
                break
        widths = Counter(len(record.cells) for record in self.records)
        numbered = Counter(len(record.cells) for record in self.records if "number" in record.kinds)
        self.width = max(widths, key=lambda width: widths[width] + numbered[width], default=1)
        self.full = [record for record in self.records if len(record.cells) == self.width]
        columns = list(zip(*(record.kinds for record in self.full[len(self.full) // 3 :]), strict=True))
        self.numeric = [kinds.count("number") > kinds.count("text") for kinds in columns]
        self.values = [Counter(cells) for cells in zip(*(record.folded for record in self.full), strict=True)]

    @cached_property
    def merit(self) -> tuple[bool, bool, int, int]:
        regular = self.width > 1 and (len(self.full) > len(self.records) / 3 or self.header is not None)
        regular &= any(self.numeric) or self.separator != " " or self.header is not None
        headed = self.header is not None and len(self.header.cells) > 1
        familiar = self._familiar(self.header) if self.header else 0
        # Spaces split any prose, so they count only where nothing else does as well.
        return (
            regular,
            headed and familiar > 0,
            self.separator != " " and any(self.numeric),
            headed * 10_000 + sum(self.numeric),
        )

    def _is_data(self, record: _Record) -> bool:
        if len(record.cells) != self.width or "number" not in record.kinds:
            return False
        return all(
            kind != "text" if numeric else kind != "number" and (values[cell] > 1 or len(values) > len(self.full) / 2)
            for cell, kind, numeric, values in zip(record.folded, record.kinds, self.numeric, self.values, strict=True)
            if kind != "missing" and (numeric or kind == "text")
        )

    def _could_be_header(self, record: _Record) -> bool:
        if "text" not in record.kinds:
            return False
        if len(record.cells) != self.width:
            return "number" not in record.kinds and len(record.cells) > 1 and (
                len(record.cells) == self.width - 1 or self._familiar(record) > 1
            )  # fmt: skip
        repeats = sum(other.folded == record.folded for other in self.full) if any(self.numeric) else 1
        texts = [index for index, kind in enumerate(record.kinds) if kind == "text"]
        if any(self.values[index][record.folded[index]] > repeats for index in texts):
            return False
        if any(self.numeric[index] for index in texts) or not any(self.numeric):
            return True
        # As in label,0,1, but not in True,0.9.
        whole = all(cell.isdigit() for cell, kind in zip(record.folded, record.kinds, strict=True) if kind == "number")
        return whole and any(names.is_familiar(record.cells[i]) and record.folded[i] != "true" for i in texts)

    @staticmethod
    def _familiar(record: _Record) -> int:
        return sum(names.is_familiar(cell.strip()) for cell in record.cells[:500] if len(cell) < 80)

    @cached_property
    def header(self) -> _Record | None:
        candidates = []
        for record in islice(self.records, 100 if any(self.numeric) else 5):
            if self._could_be_header(record):
                candidates.append(record)
            elif self._is_data(record) and (any(map(self._familiar, candidates[-1:])) or self._run_of_data(record)):
                break

        def merit(record: _Record) -> tuple[int, ...]:
            filled = sum(kind == "text" for kind in record.kinds)
            exact = len(record.cells) == self.width
            if not any(self.numeric):
                return exact, filled, self._familiar(record), -record.line
            return min(self._familiar(record), 2), filled, exact, record.line

        return max(candidates, key=merit, default=None)

    def _run_of_data(self, first: _Record) -> bool:
        """Details such as "Rows,40" can look like data, but are not followed by a header with known names."""
        start = self.records.index(first)
        return not any(
            self._could_be_header(each) and self._familiar(each) > 1 for each in self.records[start : start + 20]
        )

    def layout(self) -> Layout:
        header = self.header
        notes: list[Note] = []
        if header is None and self._numbered_header():
            header = self.full[0]
            notes.append(NumbersAsHeader(header.line))
        if header is None:
            start = next((r for r in self.records if "number" in r.kinds or not any(self.numeric)), None)
            start = start if start and self.full and start.line < self.full[0].line and len(start.cells) > 1 else None
            line = (start or (self.full[0] if self.full else _Record(1, 1, []))).line
            cells = [""] * self.width
            if self.width > 1 and self.full and self.full[0].folded == list(map(str, range(self.width))):
                notes.append(NumbersAsData(line))
        else:
            line, cells = header.next_line, header.cells
            body = [record for record in self.full if record.line > header.line]
            if len(cells) == self.width - 1:
                if all(not record.folded[-1] for record in body):
                    cells = [*cells, ""]
                elif len({record.folded[0] for record in body}) == len(body) and self._row_names(body):
                    cells = ["", *cells]
        if above := sum(record.line < (header.line if header else line) for record in self.records):
            notes.append(TextAboveTable(above))
        return Layout(self.separator, tuple(cells), line, tuple(notes))

    def _row_names(self, body: list[_Record]) -> bool:
        """R leaves the row names out of the header. Unquoted decimal commas also make rows one field longer."""
        split_decimal = self.separator == "," and any(
            all(record.folded[index] == "0" and record.folded[index + 1].isdigit() for record in body)
            for index in range(self.width - 1)
        )
        return not split_decimal

    def _numbered_header(self) -> bool:
        """pandas heads unnamed columns 0, 1, 2, which no row could be if a column's other values all have decimals."""
        if len(self.full) < 4:
            return False
        cells = self.full[0].folded
        numbers = cells[1:] if not cells[0] else cells
        if numbers != [str(index) for index in range(len(numbers))]:
            return False
        return not cells[0] or any(
            sum(n for value, n in values.items() if value.isdigit()) == 1 for values in self.values
        )
