"""What a label's values mean: which are the same class, which are missing, and which is positive by convention."""

import re
import unicodedata
from collections.abc import Collection, Iterable

import polars as pl

from cutline.ranking.sorting import Array
from cutline.tables.numbers import MISSING

MAX_CLASSES = 1000
NONE = "none"

_YES = ("1", "true", "yes", "positive", "pos", "y", "t", "+")
_NO = ("0", "-1", "false", "no", "negative", "neg", "n", "f", "-")
_PAIRS = {("1", "0"), ("1", "-1"), *zip(_YES[1:], _NO[2:], strict=True)}


def class_name(value: object) -> str | None:
    """How a value is shown as a class, or None if it is missing. 1.0 is 1."""
    text = "" if value is None else str(value).strip().strip('"')
    if text.casefold() in MISSING - {NONE}:
        return None
    if re.fullmatch(r"[+-]?\d+(?:[.,]0*|\.\d+)?(?:[eE][+-]?\d+)?", text) and len(text) < 40:
        number = float(text.replace(",", "."))
        return str(int(number)) if number.is_integer() and abs(number) < 1e15 else text
    return text


def class_key(value: object) -> str | None:
    name = class_name(value)
    return None if name is None else " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def is_number(key: str) -> bool:
    return bool(re.fullmatch(r"-?\d+(\.\d+)?", key))


def classes_of(values: Iterable[object], keep_none: bool = False) -> dict[str, str]:
    """Each class's key and the name by which it is shown."""
    classes: dict[str, str] = {}
    for value in values:
        if (key := class_key(value)) is not None:
            classes.setdefault(key, class_name(value) or key)
    others = [key for key in classes if key != NONE]
    # Beside one class with a name, None is the other. Anywhere else it is Python's missing value.
    if not keep_none and (len(others) != 1 or is_number(others[0]) or others[0] in ("true", "false")):
        classes.pop(NONE, None)
    return classes


def conventional(keys: Collection[str]) -> tuple[str, str] | None:
    """The positive and the negative class, if convention says. One of them may be absent from `keys`."""
    if len(keys) > 2:
        return None
    for pair in sorted(_PAIRS, key=lambda each: each[1] == "-1"):
        if keys and set(keys) <= set(pair):
            return pair
    if len(keys) == 2:
        for key, other in (tuple(keys), tuple(keys)[::-1]):
            if re.fullmatch(rf"(not?|non)[-_ ]?{re.escape(key)}", other):
                return key, other
    return None


def synonyms(key: str, keys: Collection[str]) -> tuple[str, ...]:
    """Other words for a class of a conventional pair, as p1 and POSITIVE are for True."""
    pair = conventional(keys)
    return () if pair is None or key not in pair else _YES[:5] if key == pair[0] else _NO[:6]


def as_classes(predicted: Collection[str], keys: Collection[str]) -> dict[str, str] | None:
    """Which true class each value of a prediction column stands for, if all can be told."""
    bare = {value: re.sub(r"^(__)?(label|class)[_ ]*", "", value) for value in predicted}
    if set(predicted) <= set(keys):
        return {value: value for value in predicted}
    if set(bare.values()) <= set(keys):
        return bare
    theirs, ours = conventional(set(bare.values())), conventional(keys)
    return {value: ours[theirs.index(name)] for value, name in bare.items()} if theirs and ours else None


class NewClass(Exception):
    """A value turned up that the rows seen so far did not have, so the columns must be chosen again."""


class ClassReader:
    """Reads a column as chosen, other or missing, by comparing it with the few values seen so far."""

    def __init__(self, chosen: Collection[str], others: Collection[str], ignored: Collection[str] = ()) -> None:
        self._keys, self._ignored = (chosen, others), ignored
        self._seen: dict[pl.DataType, tuple[list[object], list[object]]] = {}

    def read(self, values: pl.Series) -> tuple[Array, Array | None]:
        """Whether each row is of a chosen class, and whether it has a class (None if all do)."""
        if not (values.dtype.is_integer() or values.dtype.is_float() or values.dtype in (pl.Boolean, pl.String)):
            values = values.cast(pl.String)
        seen = self._seen.setdefault(values.dtype, ([], []))
        chosen, other = (_among(values, each) for each in seen)
        if (rest := ~(chosen | other)).any():
            for value in values.filter(rest).unique():
                key = class_key(value)
                group = next((found for keys, found in zip(self._keys, seen, strict=True) if key in keys), None)
                if group is not None:
                    group.append(value)
                elif key not in (None, NONE, *self._ignored) or (key == NONE and sum(map(len, self._keys)) < 2):
                    raise NewClass
            chosen, other = (_among(values, each) for each in seen)
        known = chosen | other
        return chosen.to_numpy(), None if known.all() else known.to_numpy()


def _among(values: pl.Series, wanted: list[object]) -> pl.Series:
    candidates = pl.Series(wanted, dtype=values.dtype)
    found = values == candidates if len(wanted) == 1 else values.is_in(candidates.implode())
    return found.fill_null(False) if found.has_nulls() else found
