"""Which reader opens a file. It goes by how the content begins, because names and suffixes mislead.

To add a format, write a module in this folder with a function `read(file, options, progress) -> Table`,
and give it an entry in `BINARY_FORMATS` or `TEXT_FORMATS`. In each list the first match wins.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.tables.formats.file import File, is_compressed
from cutline.tables.formats.foreign import refuse_if_foreign
from cutline.tables.per_class import by_class_if_meant
from cutline.tables.table import Table


@dataclass(frozen=True)
class Format:
    name: str
    begins: bytes
    """A regular expression for the start of the content, once that is decompressed."""
    module: str
    """Named and not imported, so that nobody waits for the library of a format that they do not use."""


_ZIP = rb"PK\x03\x04"
_FIRST_MEMBER_IS_NPY = rb"(?s:.{26})[^\x00]{1,200}?\.npy"
_ARCHIVE = rb"PK\x05\x06|(?s:.{257})ustar(\x00|  \x00)|" + _ZIP + rb"(?!" + _FIRST_MEMBER_IS_NPY + rb")"
# Comments are not JSON, but the JSON reader is the one that can say so.
_JSON_COMMENTS = rb"(?:(?:#|//|```).*\n\s*)*"

BINARY_FORMATS = (
    Format("Parquet", rb"PAR1", "columnar"),
    Format("Arrow file", rb"ARROW1", "columnar"),
    Format("Arrow stream", rb"\xff\xff\xff\xff", "columnar"),
    Format("NumPy array", rb"\x93NUMPY", "arrays"),
    Format("NumPy archive", _ZIP + _FIRST_MEMBER_IS_NPY, "arrays"),
    Format("Workbook", _ZIP, "excel"),
    Format("Old or encrypted workbook", rb"\xd0\xcf\x11\xe0", "excel"),
)

JSON_OBJECTS = Format("JSON objects", rb"\s*" + _JSON_COMMENTS + rb'\{\s*["}]', "json.reader")

# These are matched after the text has been made UTF-8.
TEXT_FORMATS = (
    JSON_OBJECTS,
    Format("JSON list of rows", rb"\s*\[\s*[\[{\]]", "json.reader"),
    Format("JSON list of numbers", rb"\s*\[[-+\d\s.,eE]+(\]\s*)?$", "json.reader"),
)

ANY_OTHER_TEXT = Format("Delimited text", rb"", "delimited.reader")


def read_file(file: File, options: Options, progress: Progress) -> Table:
    """Open a file of any format that cutline reads."""
    if re.match(_ARCHIVE, file.start()):
        from cutline.tables.formats.archive import unpacked  # Its libraries are slow to import.

        file = unpacked(file)
    module = format_of(file, options.encoding).module
    reader = import_module(f"{__package__}.{module}")
    table: Table = reader.read(file, options, progress)
    return by_class_if_meant(table, options, progress)


def format_of(file: File, encoding: str | None) -> Format:
    """Recognise a file, or refuse it if it is empty or of a kind that is never read."""
    start = file.start()
    if binary := _first_match(BINARY_FORMATS, start):
        return binary
    refuse_if_foreign(file.name, start)
    text = file.text_start(encoding)
    if not text.strip():
        raise CutlineError(f"{file.name} is empty.")
    return _first_match(TEXT_FORMATS, text) or ANY_OTHER_TEXT


def is_plain_text(start: bytes) -> bool:
    """Whether a file's first bytes, as stored, are of no binary format, archive or compression."""
    return not (is_compressed(start) or re.match(_ARCHIVE, start) or _first_match(BINARY_FORMATS, start))


def _first_match(formats: Iterable[Format], start: bytes) -> Format | None:
    for candidate in formats:
        if re.match(candidate.begins, start):
            return candidate
    return None
