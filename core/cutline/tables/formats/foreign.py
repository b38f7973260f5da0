"""Formats that are recognised only to say what to do instead."""

import re
from dataclasses import dataclass

from cutline.base.errors import CutlineError

_SAVE = "Save the table as Parquet or CSV."
_EXPORT = "Export the table as CSV."
_UNPACK = "Decompress it, or pipe it in."
_FIND_ROWS = "Open the labels and scores that it was made from."

PICKLE = f"is a pickle, which could run code when opened. {_SAVE}"


@dataclass(frozen=True)
class _Foreign:
    begins: bytes
    """A regular expression for the start of the content, once that is decompressed."""
    kind: str
    advice: str = _SAVE


_FOREIGN = (
    _Foreign(rb"ORC[\x00-\x1f]|ORC[\x20-\xff][\x00-\x08]", "an ORC file"),
    _Foreign(rb"Obj\x01", "an Avro file"),
    _Foreign(rb"FEA1", "a version 1 Feather file"),
    _Foreign(rb"PARE[^\n]{0,8}[\x00-\x08]", "an encrypted Parquet file", "Save it without encryption."),
    _Foreign(rb"\$FL[23]@\(#\)", "an SPSS file", _EXPORT),
    _Foreign(rb"\x00{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB", "a SAS file", _EXPORT),
    _Foreign(rb"<stata_dta>|[\x69-\x73][\x01\x02]\x01\x00", "a Stata file", "Use Stata's export delimited."),
    _Foreign(rb"RD[XAB][23]\n|X\n\x00\x00\x00[\x02\x03]", "an RDS or RData file", "Use write.csv() in R."),
    _Foreign(rb"MATLAB \d\.\d MAT-file", "a MATLAB file", "Use writetable() in MATLAB."),
    _Foreign(rb"\x89HDF\r\n", "an HDF5 file"),
    _Foreign(rb"CDF[\x01\x02\x05]\x00", "a NetCDF file"),
    _Foreign(rb"SQLite format 3\x00", "an SQLite database", _EXPORT),
    _Foreign(rb".{8}DUCK.\x00", "a DuckDB database", "Export the table with COPY name TO 'name.parquet'."),
    _Foreign(rb".{4}\x00{4}\{\".*\"dtype\"", "a safetensors file"),
    _Foreign(rb"%PDF-", "a PDF document", _FIND_ROWS),
    _Foreign(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\x00|MM\x00\*|RIFF.{4}WEBP", "an image", _FIND_ROWS),
    _Foreign(
        rb"(?i:(\xef\xbb\xbf)?\s*<(!doctype html|html|head|body|table)[\s>])",
        "an HTML page",
        "If it was downloaded, fetch the raw file instead. Otherwise save its table as CSV.",
    ),
    _Foreign(rb"(\xef\xbb\xbf)?\s*<\?xml", "an XML document"),
    _Foreign(rb"version https://git-lfs", "a Git LFS pointer", "Fetch the file itself with git lfs pull."),
    _Foreign(rb"7z\xbc\xaf", "a 7z archive", _UNPACK),
    _Foreign(rb"Rar!\x1a\x07", "a RAR archive", _UNPACK),
    _Foreign(rb"\x04\x22\x4d\x18|\x02\x21\x4c\x18", "an LZ4 file", _UNPACK),
    _Foreign(rb"\xff\x06\x00\x00sNaPpY|\x82SNAPPY", "a Snappy file", _UNPACK),
    _Foreign(rb"\x89LZO", "an LZO file", _UNPACK),
    _Foreign(rb"\x1f\x9d", "a .Z file", _UNPACK),
)


def refuse_if_foreign(name: str, start: bytes) -> None:
    """Name the format that begins with these bytes, if it is one that cutline knows and does not read."""
    if re.match(rb"\x80[\x02-\x05]", start):
        raise CutlineError(f"{name} {PICKLE}")
    for foreign in _FOREIGN:
        if re.match(foreign.begins, start, re.DOTALL):
            raise CutlineError(f"{name} is {foreign.kind}, which cutline does not read. {foreign.advice}")
