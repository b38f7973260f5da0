"""Reading a saved JSON record. It is only data: its command is taken apart, and never run."""

import json
import math
import os
import re
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TypeVar

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.text import typed_number
from cutline.datasets.recipe import Recipe

SCHEMA = 1
MAX_BYTES = 64 << 20
_GLANCE = 1 << 20
_ONLY_IN_A_RECORD = re.compile(rb'"goal_met"\s*:')

Kind = TypeVar("Kind")


@dataclass(frozen=True)
class Part:
    """An object in a record. What is missing from it, or of the wrong kind, is an error that says where."""

    file: str
    path: str
    members: dict[str, object]

    def damaged(self, key: str) -> CutlineError:
        return CutlineError(f'{self.file} is a damaged record: "{self.path}{key}" is missing or not valid.')

    def get(self, key: str, kind: type[Kind]) -> Kind | None:
        return None if self.members.get(key) is None else self.value(key, kind)

    def value(self, key: str, kind: type[Kind]) -> Kind:
        value = self.members.get(key)
        if not isinstance(value, kind):
            raise self.damaged(key)
        return value

    def number(self, key: str) -> float:
        """Infinities are stored as text."""
        value = self.members.get(key)
        number = typed_number(str(value)) if isinstance(value, int | float | str) else None
        if number is None:
            raise self.damaged(key)
        return number

    def number_or_nan(self, key: str) -> float:
        return math.nan if self.members.get(key) is None else self.number(key)

    def part(self, key: str) -> "Part":
        return Part(self.file, f"{self.path}{key}.", self.value(key, dict))

    def items(self, key: str) -> "Part":
        """A list, with its positions as keys."""
        items = {str(index): item for index, item in enumerate(self.value(key, list))}
        return Part(self.file, f"{self.path}{key}.", items)

    def parts(self, key: str) -> list["Part"]:
        items = self.items(key)
        return [items.part(index) for index in items.members]

    def texts(self, key: str) -> tuple[str, ...]:
        items = self.items(key)
        return tuple(items.value(index, str) for index in items.members)


@dataclass(frozen=True, kw_only=True)
class SavedSource:
    """One of these says where rows came from, or none if they came from a pipe or from memory."""

    file: str | None = None
    """Relative to the record."""
    sample: str | None = None
    generated: Recipe | None = None
    database: str | None = None
    """Without its password."""


@dataclass(frozen=True)
class Settings:
    """All that it takes to make a decision again, with nothing left to choose."""

    sources: tuple[SavedSource, ...]
    options: Options


def changed(settings: Options | SavedSource) -> dict[str, object]:
    """The fields that are not at their defaults, by name."""
    values = {field.name: (getattr(settings, field.name), field.default) for field in fields(settings)}
    return {name: value for name, (value, default) in values.items() if value != default}


def looks_like_a_record(name: str | os.PathLike[str]) -> bool:
    path = Path(os.path.expanduser(name))
    if not os.path.isfile(path) or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        return bool(_ONLY_IN_A_RECORD.search(file.read(_GLANCE)))


def read_record(name: str) -> Part:
    """The whole record, once it is known to be one that this version reads."""
    try:
        with Path(name).expanduser().open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise CutlineError(f"Cannot read the record {name}: {getattr(error, 'strerror', 'not a name')}.") from None
    not_one = CutlineError(f"{name} is not a decision record. Save one with cutline report -o decision.json.")
    try:
        members = json.loads(content) if len(content) <= MAX_BYTES else None
    except (ValueError, RecursionError):
        if _ONLY_IN_A_RECORD.search(content):
            raise CutlineError(f"{name} is a damaged record: its JSON is cut short or not valid.") from None
        raise not_one from None
    if not isinstance(members, dict) or "schema" not in members or isinstance(members["schema"], dict):
        raise not_one

    record = Part(name, "", members)
    if (schema := record.value("schema", int)) > SCHEMA:
        raise CutlineError(f"{name} is a record of schema {schema}, from a newer cutline. Upgrade to open it.")
    if not record.parts("models"):
        raise record.damaged("models")
    return record


def recipe_of(saved: Part) -> Recipe:
    known = {field.name: field.default for field in fields(Recipe)}
    numbers: dict[str, float] = {}
    for name in known.keys() & saved.members.keys():
        if saved.members[name] is not None:
            number = saved.number(name)
            numbers[name] = int(number) if isinstance(known[name], int) and math.isfinite(number) else number
    return Recipe(**numbers)  # type: ignore[arg-type]
