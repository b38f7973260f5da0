"""Which files under a folder are the parts of its table."""

import os
import re
from collections import deque
from dataclasses import dataclass
from pathlib import Path
from stat import S_ISDIR, S_ISREG

from cutline.base.errors import CutlineError
from cutline.base.notes import FilesIgnored, LinksIgnored, Note
from cutline.tables.formats.file import unreadable
from cutline.tables.formats.lakes import refuse_if_in_lake, refuse_if_lake

_CLUTTER = re.compile(
    r"(readme|licen[cs]e)(\.(md|txt|rst|html|pdf))?|.*\.crc|dataset_info\.json|state\.json"
    r"|_success|_(started|committed)_.*|_(common_)?metadata"
    r"|__macosx|\._.*|\.ds_store|thumbs\.db|\.git(ignore|attributes|keep)?",
    re.IGNORECASE,
)
_SET_ASIDE = re.compile(r"\..*|_[^=]*|.*\.(md|log)", re.IGNORECASE)


@dataclass(frozen=True)
class Listing:
    parts: list[Path]
    notes: list[Note]
    """On whatever was left out and might have held rows."""


def is_clutter(name: str) -> bool:
    """Whether this is one of the markers, checksums and notes that tools leave beside data."""
    return bool(_CLUTTER.fullmatch(name))


def list_folder(name: str, folder: Path) -> Listing:
    """The data files at any depth, through links too, and each only once."""
    walk = _Walk(name, folder)
    try:
        refuse_if_in_lake(name, folder)
        walk.run()
    except OSError as error:
        raise unreadable(error.filename or name, error) from None
    notes: list[Note] = []
    if walk.set_aside:
        notes.append(FilesIgnored(tuple(sorted(walk.set_aside))))
    if walk.repeats:
        notes.append(LinksIgnored(tuple(sorted(walk.repeats))))
    return Listing(sorted(walk.parts, key=lambda part: part.parts), notes)


class _Walk:
    def __init__(self, name: str, folder: Path) -> None:
        self.parts: list[Path] = []
        self.set_aside: list[str] = []
        self.repeats: list[str] = []
        self._name = name
        self._folder = folder
        self._waiting = deque([folder])
        # A link to a folder above this one leads back here.
        self._seen = set(map(str, folder.resolve().parents))

    def run(self) -> None:
        while self._waiting:
            self._visit(self._waiting.popleft())

    def _visit(self, path: Path) -> None:
        if path.is_symlink() and not path.exists():
            raise CutlineError(f"{self._shown(path)} is a broken link, so rows may be missing. Mend or remove it.")
        real = os.path.realpath(path)
        if real in self._seen:
            self.repeats.append(str(path.relative_to(self._folder)))
            return
        self._seen.add(real)
        status = path.stat()
        if S_ISDIR(status.st_mode):
            refuse_if_lake(self._shown(path), path)
            for child in sorted(path.iterdir(), key=lambda child: child.name):
                self._consider(child)
        elif S_ISREG(status.st_mode) and status.st_size:
            self.parts.append(path)

    def _shown(self, path: Path) -> str:
        return str(Path(self._name, path.relative_to(self._folder)))

    def _consider(self, path: Path) -> None:
        if is_clutter(path.name):
            return
        if _SET_ASIDE.fullmatch(path.name):
            self.set_aside.append(str(path.relative_to(self._folder)))
        elif path.is_symlink():
            self._waiting.append(path)  # Last, so that a file goes by its own name where it has one here.
        else:
            self._waiting.appendleft(path)
