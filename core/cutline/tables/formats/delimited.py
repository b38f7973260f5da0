"""Delimited text, read in blocks so that memory stays small and every row knows its line."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.notes import FooterLeftOut
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.base.text import plural
from cutline.base.threads import in_parallel
from cutline.ranking.sorting import Array
from cutline.tables.formats.file import MAX_LINE, File
from cutline.tables.formats.layout import SEPARATORS, find_layout, single_spaced
from cutline.tables.formats.records import Records
from cutline.tables.numbers import NumberReader
from cutline.tables.table import Batch, Table, check_width, column_names, concatenated

_TOTALS = re.compile(
    rb"(grand |sub)?(totals?|sum|average|mean|median|min|max|count|std|stdev|sd)\b[ :]*(\(.*\)|rows|count)?",
    re.IGNORECASE,
)


def read(file: File, options: Options, progress: Progress) -> Table:
    return DelimitedTable(file, options.encoding)


@dataclass(frozen=True)
class _Block:
    text: bytes
    line: int
    fraction: float


def _count(text: bytes, byte: bytes) -> int:
    # Unlike bytes.count, this lets the parsing threads run meanwhile.
    return int(np.count_nonzero(np.frombuffer(text, np.uint8) == ord(byte))) if byte in text else 0


class DelimitedTable(Table):
    unit = "line"

    def __init__(self, file: File, encoding: str | None, separators: str = SEPARATORS) -> None:
        self.name, self._file, self._encoding = file.name, file, encoding
        start, fraction = b"", 1.0
        for piece, fraction in file.pieces(encoding, 1 << 16):  # noqa: B007
            start += piece
            if start.count(b"\n") > 50 or len(start) > 1 << 22:
                break
        widest = max(start.partition(b"\n")[0].count(each.encode()) for each in separators.strip(" "))
        check_width(self.name, widest + 1)
        self._layout = find_layout(file.decoded(start, encoding), separators)
        self.columns = column_names(self.name, self._layout.names)
        self.notes = list(self._layout.notes)
        self.expected_rows = int(start.count(b"\n") / fraction * 1.05)

    def place(self, place: int) -> str:
        return f"{self.unit} {place:,}"

    def first_batches(self) -> Iterator[Batch]:
        return (self._parse(block, self.columns, ()) for block in self._blocks())

    def batches(self, columns: Sequence[str], numeric: Collection[str] = ()) -> Iterator[Batch]:
        readers = {name: NumberReader() for name in numeric}
        for name, reader in readers.items():
            reader.read(self.head[name])
        commas = self._layout.separator != "," and bool(readers) and all(r.decimal_comma for r in readers.values())
        # Where commas mark decimals, a point may mark thousands, which is not for Polars to judge.
        some_commas = any(reader.decimal_comma for reader in readers.values())

        def parse(block: _Block) -> Batch:
            plain = not some_commas or (commas and b"." not in block.text)
            return self._parse(block, columns, numeric if plain else (), decimal_comma=commas and plain)

        return in_parallel(parse, self._blocks())

    def take(self, places: Array, columns: Sequence[str], progress: Progress) -> Batch:
        found = []
        for block in self._blocks():
            progress.report(f"Finding rows in {self.name}", block.fraction)
            last = block.line + _count(block.text, b"\n") - block.text.endswith(b"\n")
            wanted = places[(places >= block.line) & (places <= last)]
            if len(wanted):
                records = Records(block.text, self._layout.separator)
                text = b"".join(map(records.text, records.lines.searchsorted(wanted - block.line)))
                found.append(replace(self._parse(replace(block, text=text), columns, ()), where=wanted))
            if not len(places) or last >= places[-1]:
                break
        return concatenated(found, columns)

    def _blocks(self) -> Iterator[_Block]:
        """Whole records, without what lies above the header or below the data."""
        line, to_skip = self._layout.first_line, self._layout.first_line - 1
        held: _Block | None = None
        text, quotes = b"", 0
        for piece, fraction in self._file.pieces(self._encoding):
            while to_skip and piece:
                piece, to_skip = piece.partition(b"\n")[2], to_skip - 1
            text += single_spaced(piece) if self._layout.separator == " " else piece
            quotes += _count(piece, b'"')
            if not text or (quotes % 2 and fraction < 1 and len(text) < MAX_LINE):
                continue  # A quoted field runs on into the next piece.
            if held and len(text) < 4096:  # A footer must not be a block to itself.
                held = replace(held, text=held.text + text, fraction=fraction)
            else:
                if held:
                    yield held
                held = _Block(text, line, fraction)
            line, text, quotes = line + _count(text, b"\n"), b"", 0
        if text:
            held = replace(held, text=held.text + text) if held else _Block(text, line, 1)
        if held and (last := self._without_footer(held)).text:
            yield last

    def _without_footer(self, block: _Block) -> _Block:
        text, separator = block.text, self._layout.separator.encode()
        end = len(text)
        while end:
            start = text.rfind(b"\n", 0, end - 1) + 1
            line = text[start:end]
            cells = [cell for each in line.split(separator) if (cell := each.strip(b'" \t\r\n'))]
            if line.count(b'"') % 2:
                break
            if cells:
                totals = _TOTALS.fullmatch(cells[0]) and text.count(cells[0]) == 1 and len(self.columns) > 1
                remark = len(self.columns) > 1 and (
                    line[:1] == b"#" or separator not in line.rstrip(separator + b"\r\n")
                )
                remark = remark and len(cells[0].split()) + (line[:1] == b"#") > 1 and not cells[0][:1].isdigit()
                if not start or not (totals or (remark and text.count(cells[0]) == 1)):
                    break
                place = self.place(block.line + text.count(b"\n", 0, start))
                note = FooterLeftOut(place, cells[0].decode(errors="replace"), bool(totals))
                if note not in self.notes:
                    self.notes.append(note)
            end = start
        return replace(block, text=text[:end])

    def _parse(
        self, block: _Block, columns: Sequence[str], numeric: Collection[str], decimal_comma: bool = False
    ) -> Batch:
        records = cache(lambda: Records(block.text, self._layout.separator))
        # Polars notices extra fields only when it parses every column. In a wide table, counting them is quicker.
        counted = len(self.columns) > len(columns) + 20 and records().all_have(len(self.columns))
        wanted = set(columns if counted else self.columns)
        parsed = {name: index for index, name in enumerate(self.columns) if name in wanted}
        schema = {str(index): pl.Float64 if name in numeric else pl.String for index, name in enumerate(self.columns)}
        try:
            frame = pl.read_csv(
                block.text,
                has_header=False,
                separator=self._layout.separator,
                schema=schema,
                columns=list(parsed.values()) if counted else None,
                missing_columns="insert",
                decimal_comma=decimal_comma,
            )
        except pl.exceptions.PolarsError:
            if numeric:
                return self._parse(block, columns, ())
            raise self._explain(block) from None
        by_name = dict(zip(parsed, frame.get_columns(), strict=True))
        places: int | Array = block.line
        if b'"' in block.text and (
            counted or _count(block.text, b"\n") - block.text.endswith(b"\n") != frame.height - 1
        ):
            places = block.line + records().lines
            if np.size(places) != frame.height:
                raise self._explain(block)
        batch = Batch({name: by_name[name] for name in columns}, frame.height, places, block.fraction)
        last = frame.to_series(-1)
        # In a single column an empty line is a missing value, and dropping it would shift the rows below.
        if len(self.columns) == 1 or not (last.has_nulls() or (last.dtype == pl.String and (last == "").any())):
            return batch
        blank = _blank_rows(frame)
        if counted:
            blank[blank] = [records().is_blank(index) for index in np.flatnonzero(blank).tolist()]
        elif len(fields := records().fields) != frame.height or ((fields != frame.width) & ~blank).any():
            raise self._explain(block)
        return batch.keep(~blank)

    def _explain(self, block: _Block) -> CutlineError:
        self._file.decoded(block.text, self._encoding)
        records = Records(block.text, self._layout.separator)
        quote, lines, fields = records.stray_quote(), records.lines, records.fields
        for index in np.flatnonzero(fields != len(self.columns)).tolist():
            if quote is not None and lines[index] >= quote:
                break
            if fields[index] > len(self.columns) or not records.is_blank(index):
                long = fields[index] > len(self.columns)
                advice = "Put quotes round a value that holds the separator." if long else "Complete or remove it."
                return CutlineError(
                    f"{self.name}, {self.place(block.line + int(lines[index]))}: the row has "
                    f"{plural(int(fields[index]), 'field')} where the table has {len(self.columns)}. {advice}"
                )
        return CutlineError(
            f"{self.name}, {self.place(block.line + (quote or 0))}: a quote is out of place or never closed. "
            'Put the whole value in quotes, and write a quote inside it as "".'
        )


def _blank_rows(frame: pl.DataFrame) -> Array:
    blank = np.ones(frame.height, bool)
    for column in reversed(frame.get_columns()):
        suspects = np.flatnonzero(blank)
        if not len(suspects):
            break
        values = column.gather(suspects)
        blank[suspects] = (
            (values.str.strip_chars() == "").fill_null(True) if values.dtype == pl.String else values.is_null()
        ).to_numpy()
    return blank
