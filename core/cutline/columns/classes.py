"""What a label's values mean: which are the same class, which are missing, and which is positive by convention."""

import re
import unicodedata
from collections.abc import Collection, Iterable
from typing import NamedTuple

from cutline.tables.names import is_number
from cutline.tables.numbers import MISSING

MAX_CLASSES = 1000
NONE = "none"


class Pair(NamedTuple):
    positive: str
    negative: str


_PAIRS = (
    Pair("1", "0"),
    Pair("1", "-1"),
    Pair("true", "false"),
    Pair("yes", "no"),
    Pair("positive", "negative"),
    Pair("pos", "neg"),
    Pair("y", "n"),
    Pair("t", "f"),
    Pair("+", "-"),
    Pair("si", "no"),
    Pair("sí", "no"),
    Pair("sim", "não"),
    Pair("oui", "non"),
    Pair("ja", "nein"),
    Pair("wahr", "falsch"),
    Pair("vrai", "faux"),
    Pair("verdadero", "falso"),
    Pair("是", "否"),
)
_WORDS_IN_NAMES = _PAIRS[:6]
"""The pairs by which scores are named, as in p1 and prob_positive."""

_NUMBER = re.compile(r"[+-]?\d{1,18}(?:[.,]0*|\.\d{1,20})?(?:[eE][+-]?\d+)?")
_WRAPPED = re.compile(r"(?:tensor|np\.\w+|array)\(\[?([^,\[\]]*)\]?(?:,.*)?\)|b'(.*)'")
_PREFIX_OF_A_CALL = re.compile(r"^(__)?(label|class)[_ ]*")
_LARGEST_EXACT = 1e15
_IGNORE_MARKS = frozenset({"-9", "-99", "-100", "-999", "-9999", "-", "--", "."})
"""Beside numbers, what PyTorch, spreadsheets and statistics packages put where a row has no label."""


def class_name(value: object) -> str | None:
    """How a value is shown as a class, or None if it is missing. 1.0 is 1, and so is tensor(1)."""
    if value is None:
        return None
    text = str(value).strip().strip('"')
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped[1] or wrapped[2] or ""
    if text.casefold() in MISSING and text.casefold() != NONE:
        return None
    if _NUMBER.fullmatch(text):
        number = float(text.replace(",", "."))
        if number.is_integer() and abs(number) < _LARGEST_EXACT:
            return str(int(number))
    return text


def class_key(value: object) -> str | None:
    """The same for all values that are one class, whatever their case and spacing."""
    name = class_name(value)
    if name is None:
        return None
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def classes_of(values: Iterable[object], keep_none: bool = False) -> dict[str, str]:
    """Each class's key and the name by which it is shown."""
    classes: dict[str, str] = {}
    for value in values:
        if (key := class_key(value)) is not None:
            classes.setdefault(key, class_name(value) or key)
    for key in not_classes(classes):
        if key != NONE or not keep_none:
            del classes[key]
    return classes


def not_classes(keys: Collection[str]) -> set[str]:
    """The values that, beside these others, mark a row with no class."""
    marks = _IGNORE_MARKS.intersection(keys)
    others = [key for key in keys if key != NONE and key not in marks]
    found = set(marks) if others and all(key.isdigit() or key == "-1" for key in others) else set()
    # Beside one class with a name, None is the other. Anywhere else it is Python's missing value.
    one_named_class = len(others) == 1 and not is_number(others[0]) and others[0] not in ("true", "false")
    if NONE in keys and not one_named_class:
        found.add(NONE)
    return found


def conventional(keys: Collection[str]) -> Pair | None:
    """The positive and the negative class, if convention says. One of them may be absent from `keys`."""
    # Labels that are all -1 have been withheld, and are not negatives.
    if not 0 < len(keys) <= 2 or set(keys) == {"-1"}:
        return None
    for pair in _PAIRS:
        if set(keys) <= set(pair):
            return pair
    if len(keys) == 2:
        shorter, longer = sorted(keys, key=len)
        if re.fullmatch(rf"(not?|non)[-_ ]?{re.escape(shorter)}", longer):
            return Pair(shorter, longer)
    return None


def synonyms(keys: Collection[str]) -> dict[str, str]:
    """Other words for the classes of a conventional pair, as 1 and positive are for True."""
    pair = conventional(keys)
    if pair is None:
        return {}
    return {word: key for words in _WORDS_IN_NAMES for word, key in zip(words, pair, strict=True)}


def as_classes(calls: Collection[str], keys: Collection[str]) -> dict[str, str] | None:
    """Which true class each value of a column of calls stands for, if all can be told."""
    if set(calls) <= set(keys):
        return {call: call for call in calls}
    bare = {call: _PREFIX_OF_A_CALL.sub("", call) for call in calls}
    if set(bare.values()) <= set(keys):
        return bare
    theirs, ours = conventional(set(bare.values())), conventional(keys)
    if theirs is None or ours is None:
        return None
    return {call: ours[theirs.index(key)] for call, key in bare.items()}
