"""Labels from a second file, paired by a key or by position."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from cutline.base import memory
from cutline.base.errors import CutlineError
from cutline.base.notes import LabelsByKey, LabelsByPosition, Note
from cutline.base.progress import Progress
from cutline.base.text import plural, quoted
from cutline.tables.batch import Batch
from cutline.tables.keys import Key, Side, check_unique, choose_key, keys_of
from cutline.tables.table import MemoryTable, Table

JOINED_PREFIX = "labels."

_BYTES_PER_CELL = 24


@dataclass(frozen=True)
class _Paired:
    columns: Mapping[str, pl.Series]
    """Those of the labels file, in the order of the scores' rows."""
    note: Note


def with_labels(scores: Table, labels: Table, join_on: str | None, progress: Progress) -> Table:
    """Every row of `scores`, with the columns of `labels` beside it. A name that both use gets a prefix."""
    cells = sum(table.expected_rows * len(table.columns) for table in (scores, labels))
    memory.require(scores.name, _BYTES_PER_CELL * cells)
    rows = scores.whole(progress)
    paired = _pair(Side(scores, rows), Side(labels, labels.whole(progress)), join_on)

    columns = dict(rows.columns)
    truth_columns = {}
    for name, values in paired.columns.items():
        joined_name = name if scores.match(name) is None else JOINED_PREFIX + name
        columns[joined_name] = values
        truth_columns[joined_name] = name
    table = MemoryTable(scores.name, Batch(columns, rows.size, rows.numbering), like=scores)
    table.truth_columns = truth_columns
    table.notes += [*labels.notes, paired.note]
    return table


def _pair(scores: Side, labels: Side, join_on: str | None) -> _Paired:
    key = choose_key(scores, labels, join_on)
    if key is None:
        return _by_position(scores, labels)
    return _by_key(scores, labels, key)


def _by_position(scores: Side, labels: Side) -> _Paired:
    if scores.rows.size != labels.rows.size:
        raise CutlineError(
            f"{scores.table.name} has {plural(scores.rows.size, 'row')} and {labels.table.name} has "
            f"{labels.rows.size:,}, so they cannot be paired by position. Give both a key column, and pass --join-on."
        )
    return _Paired(labels.rows.columns, LabelsByPosition(labels.table.name))


def _by_key(scores: Side, labels: Side, key: Key) -> _Paired:
    partners = _partners(scores, labels, key)
    matched = len(partners) - partners.null_count()
    if not matched:
        raise CutlineError(
            f"{scores.table.name} and {labels.table.name} have no value of {quoted(key.in_scores)} in common."
        )
    others = [name for name in labels.rows.columns if name != key.in_labels]
    columns = {name: labels.rows[name].rechunk().gather(partners) for name in others}
    lone_scores = scores.rows.size - matched
    lone_labels = labels.rows.size - matched
    return _Paired(columns, LabelsByKey(labels.table.name, key.in_scores, lone_scores, lone_labels))


def _partners(scores: Side, labels: Side, key: Key) -> pl.Series:
    """For each row of scores, the position of its row of labels, or null."""
    for side, column in ((scores, key.in_scores), (labels, key.in_labels)):
        if side.keys(column).has_nulls() or not side.is_unique(column):
            check_unique(side.table, column, side.keys(column), side.rows)
    ours, theirs = (keys.to_frame("key") for keys in keys_of(scores, labels, key))
    return ours.join(theirs.with_row_index("position"), on="key", how="left", maintain_order="left")["position"]
