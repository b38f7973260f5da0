"""A folder of parts, as Spark and other engines write it, as one table."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.notes import InPart, PartsRead
from cutline.base.progress import Progress
from cutline.base.text import listed
from cutline.ranking.sorting import Array
from cutline.tables.table import Batch, Table, concatenated

_PART = 1 << 40  # A place is the part's number times this, plus the place in the part.
_NOT_DATA = re.compile(r"readme.*|.*\.(crc|md|log)|dataset_info\.json|state\.json", re.IGNORECASE)


def parts_of(folder: Path) -> list[Path]:
    def is_data(path: Path) -> bool:
        hidden = any(step.startswith((".", "_")) for step in path.relative_to(folder).parts)
        return not hidden and not _NOT_DATA.fullmatch(path.name) and path.is_file() and path.stat().st_size > 0

    return sorted(filter(is_data, folder.rglob("*")))


class FolderTable(Table):
    def __init__(self, name: str, parts: dict[Path, Table]) -> None:
        """`parts` is keyed by paths within the folder, whose steps such as region=north become columns."""
        if not parts:
            raise CutlineError(f"The folder {name} holds no data files.")
        self.name, self._paths, self._parts = name, list(parts), list(parts.values())
        first = self._parts[0]
        for part in self._parts:
            if set(part.columns) != set(first.columns):
                raise CutlineError(
                    f"{first.name} and {part.name} are not parts of one table: they differ in "
                    f"{listed(sorted(set(part.columns) ^ set(first.columns)))}. Name the file that you want."
                )
        self._constants = [
            dict(unquote(step).split("=", 1) for step in path.parent.parts if "=" in step) for path in parts
        ]
        self.columns = list(dict.fromkeys([*first.columns, *(key for each in self._constants for key in each)]))
        self.expected_rows = sum(part.expected_rows for part in self._parts)
        self.notes = [PartsRead(len(parts))]

    def place(self, place: int) -> str:
        return f"{self._paths[place // _PART]} {self._parts[place // _PART].place(place % _PART)}"

    def first_batches(self) -> Iterator[Batch]:
        return (
            self._in_folder(part.head, index, self.columns) for index, part in enumerate(self._parts) if part.head.size
        )

    def batches(self, columns: Sequence[str], numeric: Collection[str] = ()) -> Iterator[Batch]:
        for index, part in enumerate(self._parts):
            for batch in part.batches(self._own(columns), numeric):
                yield self._in_folder(batch, index, columns)
            self.notes += [
                text for note in part.notes if (text := InPart(str(self._paths[index]), note)) not in self.notes
            ]

    def take(self, places: Array, columns: Sequence[str], progress: Progress) -> Batch:
        found = []
        for index in np.unique(places // _PART).tolist():
            batch = self._parts[index].take(places[places // _PART == index] % _PART, self._own(columns), progress)
            found.append(self._in_folder(batch, index, columns))
        return concatenated(found, columns)

    def _own(self, columns: Sequence[str]) -> list[str]:
        return [name for name in columns if name in self._parts[0].columns] or self._parts[0].columns[:1]

    def _in_folder(self, batch: Batch, index: int, columns: Sequence[str]) -> Batch:
        def constant(name: str) -> pl.Series:
            value = self._constants[index].get(name)
            return pl.repeat(
                None if value == "__HIVE_DEFAULT_PARTITION__" else value, batch.size, dtype=pl.String, eager=True
            )

        filled = {name: batch[name] if name in batch.columns else constant(name) for name in columns}
        fraction = (index + (batch.fraction or 0)) / len(self._parts)
        return replace(batch, columns=filled, where=batch.where + index * _PART, fraction=fraction)
