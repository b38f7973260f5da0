"""Delimited text, read in blocks so that memory stays small and every row knows its line."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from cutline.base.errors import CutlineError
from cutline.base.notes import FooterLeftOut, LinesLeftOut, QuotesAsText
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.base.threads import in_parallel
from cutline.ranking.sorting import Array
from cutline.tables.batch import Batch, concatenated
from cutline.tables.formats.delimited.blocks import Block, cut_into_blocks
from cutline.tables.formats.delimited.footer import find_footer
from cutline.tables.formats.delimited.layout import SEPARATORS, find_layout
from cutline.tables.formats.delimited.parsing import BlockParser, MalformedRow, Parsed
from cutline.tables.formats.delimited.rows import BlockRows, rows_of
from cutline.tables.formats.delimited.spans import RowSpans
from cutline.tables.formats.file import GLANCE, KIB, MIB, PIECE, File, Piece
from cutline.tables.numbers import NumberReader
from cutline.tables.table import Table, check_width, column_names

_OPENING_LINES = 50
_OPENING_BYTES = 4 * MIB
_BYTES_A_COLUMN = 3 * KIB  # In a block. Each column of each block has a fixed cost.
_ESTIMATE_MARGIN = 1.05  # Room for too many rows is cheaper than growing later.


def read(file: File, options: Options, progress: Progress) -> Table:
    """Find the layout, and leave the rows until they are wanted."""
    return DelimitedTable(file, options.encoding)


class DelimitedTable(Table):
    """A row's place is the line on which it starts."""

    def __init__(self, file: File, encoding: str | None, separators: str = SEPARATORS, unit: str = "line") -> None:
        """`separators` are those to try, and `unit` is what messages call a line."""
        self.name = file.name
        self._file = file
        self._encoding = encoding
        self._unit = unit
        opening = _opening(file, encoding)
        # Finding the layout of an absurdly wide file would take long, so it is refused first.
        check_width(self.name, _most_fields_on_first_line(opening.text, separators))
        self._layout = find_layout(file.decoded(opening.text, encoding), separators)
        self.columns = column_names(self.name, self._layout.names)
        self.notes = list(self._layout.notes)
        self.expected_rows = _estimated_rows(opening)
        self._decimal_commas: dict[str, bool] = {}
        """By column. Siblings share it."""

    def continued_in(self, file: File) -> "DelimitedTable":
        """Later lines of the same file, in this layout."""
        table = self._in(file)
        table.head = self.head
        return table

    def sibling(self, file: File) -> "DelimitedTable | None":
        """Under the same header, there is no need to find the layout again."""
        header = self._layout.header_line
        if not (header and any(self._layout.numeric)) or self._layout.first_line != 2 or self._layout.notes:
            return None
        if not file.start().startswith((header + b"\n", header + b"\r\n")):
            return None
        table = self._in(file)
        table.expected_rows = _estimated_rows(_opening(file, self._encoding))
        return table

    def _in(self, file: File) -> "DelimitedTable":
        table = copy(self)
        vars(table).pop("head", None)
        table.name = file.name
        table.notes = list(self._layout.notes)
        table._file = file
        return table

    def place(self, place: int) -> str:
        return f"{self._unit} {place:,}"

    def first_batches(self) -> Iterator[Batch]:
        """One block at a time, since `batches` would read ahead."""
        return self._with_notes(self._parse(block, self.columns) for block in self._blocks())

    def batches(self, columns: Sequence[str], numeric: Collection[str] = ()) -> Iterator[Batch]:
        has_commas = [self._has_decimal_commas(name) for name in numeric]
        polars_reads_commas = all(has_commas) and self._layout.separator != ","

        def parse(block: Block) -> BlockRows:
            if not any(has_commas):
                return self._parse(block, columns, numeric)
            # Where commas mark decimals, a point may mark thousands, which is not for Polars to judge.
            if polars_reads_commas and b"." not in block.text:
                return self._parse(block, columns, numeric, decimal_comma=True)
            return self._parse(block, columns)

        return self._with_notes(in_parallel(parse, self._blocks()))

    def take(self, places: Array, columns: Sequence[str], progress: Progress) -> Batch:
        """Parse only the rows that are wanted, and stop after the last."""
        found = []
        for block in self._blocks():
            progress.report(f"Finding rows in {self.name}", block.fraction)
            next_line = block.first_line + block.count_lines()
            in_block = places[(places >= block.first_line) & (places < next_line)]
            if len(in_block):
                found.append(self._take_from(block, in_block, columns))
            if not len(places) or places[-1] < next_line:
                break
        return concatenated(found, columns)

    def _take_from(self, block: Block, places: Array, columns: Sequence[str]) -> Batch:
        if b'"' in block.text:
            # Only the whole block shows how its quotes are meant.
            batch = self._parse(block, columns).batch
            return batch.keep(np.isin(batch.places, places))
        spans = RowSpans(block.text, self._layout.separator)
        rows = spans.lines().searchsorted(places - block.first_line)
        text = b"".join(spans.text(row) for row in rows)
        batch = self._parse(replace(block, text=text), columns).batch
        return replace(batch, numbering=places)

    def _with_notes(self, blocks: Iterable[BlockRows]) -> Iterator[Batch]:
        """The batches, and after the last a note for each kind of line that was left out."""
        counts: Counter[str] = Counter()
        first_lines: dict[str, int] = {}
        for rows in blocks:
            if rows.has_stray_quotes:
                self.add_note(QuotesAsText())
            for aside in rows.asides:
                counts[aside.kind] += 1
                first_lines.setdefault(aside.kind, aside.line)
            yield rows.batch
        for kind, line in first_lines.items():
            self.add_note(LinesLeftOut(kind, counts[kind], self.place(line)))

    def _has_decimal_commas(self, column: str) -> bool:
        if column not in self._decimal_commas:
            if not self.head.size:
                return False
            reader = NumberReader()
            reader.read(self.head[column])
            self._decimal_commas[column] = reader.decimal_comma
        return self._decimal_commas[column]

    def _blocks(self) -> Iterator[Block]:
        """Whole rows, without what lies above the header or below the data."""
        pieces = self._file.pieces(self._encoding, max(PIECE, _BYTES_A_COLUMN * len(self.columns)))
        for block in cut_into_blocks(pieces, self._layout, self._file.lines_before):
            if block.ends_file:
                block = self._without_footer(block)
            if block.text:
                yield block

    def _without_footer(self, block: Block) -> Block:
        footer = find_footer(block, self._layout.separator, len(self.columns))
        for left_out in footer.lines:
            place = self.place(left_out.line)
            self.add_note(FooterLeftOut(place, left_out.first_cell, left_out.is_totals))
        return replace(block, text=block.text[: footer.offset])

    def _parse(
        self, block: Block, columns: Sequence[str], floats: Collection[str] = (), decimal_comma: bool = False
    ) -> BlockRows:
        def parse(standard: Block) -> Parsed:
            parser = BlockParser(standard, self._layout.separator, self.columns)
            return parser.parse(columns, floats, decimal_comma)

        try:
            return rows_of(block, self._layout, parse)
        except MalformedRow as fault:
            # Text in another encoding fails too, and then that is the error to give.
            self._file.decoded(block.text, self._encoding)
            raise CutlineError(f"{self.name}, {self.place(fault.line)}: {fault.problem}") from None


def _opening(file: File, encoding: str | None) -> Piece:
    """Enough lines to find the layout by."""
    opening = Piece(b"", fraction=1.0)
    for piece in file.pieces(encoding, GLANCE):
        opening = Piece(opening.text + piece.text, piece.fraction)
        if opening.text.count(b"\n") > _OPENING_LINES or len(opening.text) > _OPENING_BYTES:
            break
    return opening


def _estimated_rows(opening: Piece) -> int:
    lines = opening.text.count(b"\n") / opening.fraction
    return int(lines * _ESTIMATE_MARGIN)


def _most_fields_on_first_line(text: bytes, separators: str) -> int:
    """Spaces are not counted, since a long run of them is one separator."""
    line, _, _ = text.partition(b"\n")
    counts = [line.count(separator.encode()) for separator in separators if separator != " "]
    return max(counts) + 1
