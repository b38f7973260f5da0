"""Which columns pair the rows of two files."""

from dataclasses import dataclass, field
from itertools import product

import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.text import listed
from cutline.tables.batch import Batch
from cutline.tables.names import name_of
from cutline.tables.table import HEAD_ROWS, Table
from cutline.tables.where import trimmed

BY_POSITION = "position"

_MIN_ROWS = 3  # With fewer, even a label is unique.
_MAX_COLUMNS_COMPARED = 20
_WHOLE_FLOAT = r"^(-?\d+)\.0+$"
_NOT_AS_PRINTED = r"^(\+|-0|0.)"
_FRACTION = r"^-?\d*[.,]\d+([eE][-+]?\d+)?$"


def key_values(values: pl.Series) -> pl.Series:
    """7, 7.0 and "7" from different formats are one key. They are integers, which are quick, if that loses nothing."""
    if values.dtype.is_integer():
        return values
    if values.dtype == pl.String:
        numbers = values.cast(pl.Int64, strict=False)
        if not numbers.has_nulls() and not values.str.contains(_NOT_AS_PRINTED).any():
            return numbers
    return trimmed(values).str.replace(_WHOLE_FLOAT, "$1")


def comparable(ours: pl.Series, theirs: pl.Series) -> tuple[pl.Series, pl.Series]:
    """Two columns of `key_values` in one type."""
    if ours.dtype == theirs.dtype:
        return ours, theirs
    common = pl.Int128 if ours.dtype.is_integer() and theirs.dtype.is_integer() else pl.String
    return ours.cast(common), theirs.cast(common)


def check_unique(table: Table, column: str, keys: pl.Series, rows: Batch) -> None:
    """Refuse the first of `rows` whose key is missing, or else the first whose key is repeated."""
    if keys.has_nulls():
        missing = keys.is_null().arg_true()[0]
        raise table.error(rows.places[missing], column, None, "but every row needs a key.")
    if keys.n_unique() < len(keys):
        again = (~keys.is_first_distinct()).arg_true()[0]
        raise table.error(
            rows.places[again], column, str(keys[again]), "for the second time, but a key must be unique."
        )


@dataclass(frozen=True)
class Key:
    """One column's name in each of the two files."""

    in_scores: str
    in_labels: str


@dataclass(frozen=True)
class Side:
    """One of the two files, with all of its rows."""

    table: Table
    rows: Batch
    _keys: dict[str, pl.Series] = field(default_factory=dict)
    _unique: dict[str, bool] = field(default_factory=dict)

    def keys(self, column: str) -> pl.Series:
        if column not in self._keys:
            self._keys[column] = key_values(self.rows[column])
        return self._keys[column]

    def is_unique(self, column: str) -> bool:
        if column not in self._unique:
            self._unique[column] = self.keys(column).n_unique() == self.rows.size
        return self._unique[column]

    def could_be_key(self, column: str) -> bool:
        """Scores are often unique too, but they have fractions. The first rows rule out most columns."""
        first = key_values(self.rows[column].head(HEAD_ROWS))
        if self.rows.size < _MIN_ROWS or first.n_unique() < len(first) or _has_fractions(first):
            return False
        return self.is_unique(column) and not _has_fractions(self.keys(column))

    def possible_keys(self) -> list[str]:
        found = [column for column in self.rows.columns if self.could_be_key(column)]
        return found[:_MAX_COLUMNS_COMPARED]

    def only_counts_rows(self, column: str) -> bool:
        numbers = self.keys(column).cast(pl.Int64, strict=False)
        return numbers[0] in (0, 1) and (numbers.diff().drop_nulls() == 1).all()


def _has_fractions(keys: pl.Series) -> bool:
    return keys.dtype == pl.String and keys.str.contains(_FRACTION).any()


def keys_of(scores: Side, labels: Side, key: Key) -> tuple[pl.Series, pl.Series]:
    return comparable(scores.keys(key.in_scores), labels.keys(key.in_labels))


def choose_key(scores: Side, labels: Side, join_on: str | None) -> Key | None:
    """The key that --join-on names or that the files share, or None to pair the rows by position."""
    if join_on is None:
        return _guess_key(scores, labels)
    if join_on == BY_POSITION and scores.table.match(join_on) is None:
        return None
    return Key(scores.table.find(join_on, "--join-on"), labels.table.find(join_on, "--join-on"))


def _guess_key(scores: Side, labels: Side) -> Key | None:
    namesakes = _namesakes(scores.table, labels.table)
    if key := _best_namesake(scores, labels, namesakes):
        return key
    suspects = []
    for pair in product(scores.possible_keys(), labels.possible_keys()):
        key = Key(*pair)
        if _most_values_are_shared(scores, labels, key):
            if _is_convincing(scores, labels, key):
                return key
            suspects.append(key)
    suspects += [key for key in namesakes if _all_values_are_shared(scores, labels, key)]
    # With no key, position is right only if nothing in the files says otherwise.
    for key in suspects:
        _check_same_order(scores, labels, key)
    return None


def _namesakes(scores: Table, labels: Table) -> list[Key]:
    found = []
    for column in scores.columns:
        namesake = labels.match(column)
        if namesake is not None and not name_of(column).made_up:
            found.append(Key(column, namesake))
    return found


def _best_namesake(scores: Side, labels: Side, namesakes: list[Key]) -> Key | None:
    """An id that is not unique is still chosen if nothing else is, so that its repeats are reported."""

    def is_unique(key: Key) -> bool:
        return scores.could_be_key(key.in_scores) and labels.could_be_key(key.in_labels)

    def merit(key: Key) -> tuple[bool, bool]:
        # Row numbers may have been reset, so any other key is a better one.
        counts_rows = scores.only_counts_rows(key.in_scores) and labels.only_counts_rows(key.in_labels)
        return not counts_rows, key in ids

    ids = [key for key in namesakes if name_of(key.in_scores).says_id]
    unique = [key for key in namesakes if is_unique(key)]
    return max(unique or ids, key=merit, default=None)


def _most_values_are_shared(scores: Side, labels: Side, key: Key) -> bool:
    ours, theirs = keys_of(scores, labels, key)
    shared = ours.is_in(theirs.implode()).sum()
    return shared > scores.rows.size / 2


def _all_values_are_shared(scores: Side, labels: Side, key: Key) -> bool:
    ours, theirs = keys_of(scores, labels, key)
    return ours.sort().equals(theirs.sort())


def _is_convincing(scores: Side, labels: Side, key: Key) -> bool:
    """Row numbers and whole-number scores share their values with other columns by chance."""
    if scores.only_counts_rows(key.in_scores) or labels.only_counts_rows(key.in_labels):
        return False
    return not name_of(key.in_scores).says_score


def _check_same_order(scores: Side, labels: Side, key: Key) -> None:
    ours, theirs = keys_of(scores, labels, key)
    if ours.equals(theirs):
        return
    columns = dict.fromkeys((key.in_scores, key.in_labels))
    raise CutlineError(
        f"{scores.table.name} and {labels.table.name} have their rows in different orders, going by "
        f"{listed(columns)}. Pass --join-on with a unique key that has one name in both, "
        f"or --join-on {BY_POSITION} to pair them as they are."
    )
