"""Labels from a second file, paired by a key or by position."""

from itertools import product

import polars as pl

from cutline.base import memory
from cutline.base.errors import CutlineError
from cutline.base.notes import LabelsByKey, LabelsByPosition, Note
from cutline.base.progress import Progress
from cutline.base.text import listed, plural, quoted
from cutline.tables import names
from cutline.tables.table import Batch, MemoryTable, Table
from cutline.tables.where import trimmed

BY_POSITION = "position"


def key_values(values: pl.Series) -> pl.Series:
    """Keys as text, so that 7, 7.0 and "7" from different formats are one key."""
    return trimmed(values).str.replace(r"^(-?\d+)\.0+$", "$1")


def check_unique(table: Table, column: str, keys: pl.Series, rows: Batch) -> None:
    if keys.has_nulls():
        raise table.error(rows.places[keys.is_null().arg_true()[0]], column, None, "but every row needs a key.")
    if keys.n_unique() < len(keys):
        again = (~keys.is_first_distinct()).arg_true()[0]
        raise table.error(rows.places[again], column, keys[again], "for the second time, but a key must be unique.")


def with_labels(scores: Table, labels: Table, join_on: str | None, progress: Progress) -> Table:
    memory.require(scores.name, 24 * sum(table.expected_rows * len(table.columns) for table in (scores, labels)))
    left, right = scores.whole(progress), labels.whole(progress)
    key = _key(scores, labels, left, right, join_on)
    if key is None:
        if left.size != right.size:
            raise CutlineError(
                f"{scores.name} has {plural(left.size, 'row')} and {labels.name} has {right.size:,}, so they cannot "
                "be paired by position. Give both a key column, and pass --join-on."
            )
        note: Note = LabelsByPosition(labels.name)
        truth = dict(right.columns)
    else:
        ours, theirs = key_values(left[key[0]]), key_values(right[key[1]])
        check_unique(scores, key[0], ours, left)
        check_unique(labels, key[1], theirs, right)
        partner = ours.to_frame().join(
            theirs.to_frame().with_row_index(), on="value", how="left", maintain_order="left"
        )["index"]
        matched = len(partner) - partner.null_count()
        if not matched:
            raise CutlineError(f"{scores.name} and {labels.name} have no value of {quoted(key[0])} in common.")
        note = LabelsByKey(labels.name, key[0], left.size - matched, right.size - matched)
        truth = {name: right[name].gather(partner) for name in right.columns if name != key[1]}

    renamed = {name if scores.match(name) is None else f"labels.{name}": name for name in truth}
    columns = {**left.columns, **{new: truth[old] for new, old in renamed.items()}}
    table = MemoryTable(scores.name, Batch(columns, left.size, left.where), scores)
    table.truth_columns = renamed
    table.notes += [*labels.notes, note]
    return table


def _key(scores: Table, labels: Table, left: Batch, right: Batch, join_on: str | None) -> tuple[str, str] | None:
    if join_on == BY_POSITION and scores.match(join_on) is None:
        return None
    if join_on is not None:
        return scores.find(join_on, "--join-on"), labels.find(join_on, "--join-on")

    def unique(rows: Batch, name: str) -> bool:
        keys = key_values(rows[name])
        return keys.n_unique() == rows.size > 2 and not keys.str.contains(r"^-?\d*[.,]\d+([eE][-+]?\d+)?$").any()

    def row_numbers(rows: Batch, name: str) -> bool:
        numbers = key_values(rows[name]).cast(pl.Int64, strict=False)
        return bool((numbers.diff().drop_nulls() == 1).all()) and numbers[0] in (0, 1)

    shared = [(name, other) for name in scores.columns if (other := labels.match(name)) is not None]
    named = [pair for pair in shared if not names.is_unnamed(pair[0])]
    ids = [pair for pair in named if names.is_id(pair[0])]
    keys = [(a, b) for a, b in named if unique(left, a) and unique(right, b)]
    if keys or ids:
        # Row numbers may have been reset, so any other key is a better one.
        return min(
            keys or ids, key=lambda pair: (row_numbers(left, pair[0]) and row_numbers(right, pair[1]), pair not in ids)
        )

    # With no shared key, position is right only if nothing in the files says otherwise.
    suspects = []
    ours, theirs = ([name for name in rows.columns if unique(rows, name)] for rows in (left, right))
    for a, b in product(ours[:20], theirs[:20]):
        if key_values(left[a]).is_in(key_values(right[b]).implode()).sum() > left.size / 2:
            if not (row_numbers(left, a) or row_numbers(right, b)) and not names.score_rank(a):
                return a, b
            suspects.append((a, b))
    suspects += [(a, b) for a, b in named if key_values(left[a]).sort().equals(key_values(right[b]).sort())]
    for a, b in suspects:
        if not key_values(left[a]).equals(key_values(right[b])):
            raise CutlineError(
                f"{scores.name} and {labels.name} have their rows in different orders, going by "
                f"{listed(dict.fromkeys((a, b)))}. Pass --join-on with a unique key that has one name in both, "
                f"or --join-on {BY_POSITION} to pair them as they are."
            )
    return None
