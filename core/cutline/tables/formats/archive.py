"""A zip or tar archive that holds one table. A workbook is a zip archive too, and is told apart here."""

import lzma
import re
import tarfile
import zipfile
import zlib
from pathlib import Path, PurePosixPath

from cutline.base.errors import CutlineError
from cutline.base.text import listed
from cutline.tables.formats.file import File, cannot_decompress, read_all
from cutline.tables.formats.foreign import PICKLE
from cutline.tables.formats.listing import is_clutter

ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError, UnicodeError)
"""What `zipfile` raises at damage, or at a method that it lacks."""

_OF_A_WORKBOOK = {"[Content_Types].xml", "xl/workbook.xml", "content.xml"}
_OF_PYTORCH = re.compile(r".*/data\.pkl")
_ENCRYPTED = 0x1


def unpacked(file: File) -> File:
    """The one table in an archive. A workbook is given back as it is."""
    try:
        if file.start().startswith(b"PK"):
            return _from_zip(file)
        return _from_tar(file)
    except (tarfile.TarError, *ZIP_ERRORS):
        raise cannot_decompress(file.name) from None


def _from_zip(file: File) -> File:
    with zipfile.ZipFile(file.for_library()) as archive:
        names = archive.namelist()
        if _OF_A_WORKBOOK.intersection(names):
            return file
        if any(map(_OF_PYTORCH.fullmatch, names)):
            raise CutlineError(f"{file.name} {PICKLE}")
        name = _only_table(file, [member.filename for member in archive.infolist() if member.file_size])
        if archive.getinfo(name).flag_bits & _ENCRYPTED:
            raise CutlineError(f"{file.name} needs a password. Unpack it first.")
        return File(f"{file.name}/{name}", read_all(file.name, archive.open(name)))


def _from_tar(file: File) -> File:
    source = file.for_library()
    stream = source.open("rb") if isinstance(source, Path) else source
    with stream, tarfile.open(fileobj=stream) as archive:
        name = _only_table(file, [member.name for member in archive if member.isfile() and member.size])
        content = archive.extractfile(name)
        if content is None:
            raise cannot_decompress(file.name)
        return File(f"{file.name}/{name}", read_all(file.name, content))


def _only_table(file: File, members: list[str]) -> str:
    tables = [name for name in members if not any(map(is_clutter, PurePosixPath(name).parts))]
    if not tables:
        raise CutlineError(f"The archive {file.name} holds no data files.")
    if len(tables) > 1:
        raise CutlineError(
            f"{file.name} holds several files, {listed(tables)}. Unpack it, and name the file or folder that you want."
        )
    return tables[0]
