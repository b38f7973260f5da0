"""Labels from a second file, paired by a key or by position."""

import polars as pl

from cutline.errors import CutlineError
from cutline.progress import Progress
from cutline.sources import memory, names
from cutline.sources.table import Batch, MemoryTable, Table
from cutline.sources.where import trimmed
from cutline.text import listed, plural, quoted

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
        note, truth = f"Labels come from {labels.name}, paired by position.", dict(right.columns)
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
        note = f"Labels come from {labels.name}, joined on {quoted(key[0])}."
        if matched < max(left.size, right.size):
            note += f" Unmatched: {plural(left.size - matched, 'score')} and {plural(right.size - matched, 'label')}."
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

    shared = [(name, other) for name in scores.columns if (other := labels.match(name)) is not None]
    ids = [pair for pair in shared if names.is_id(pair[0]) and not names.is_unnamed(pair[0])]
    keys = [(a, b) for a, b in shared if unique(left, a) and unique(right, b)]
    named = [pair for pair in keys if not names.is_unnamed(pair[0])]
    if found := [pair for pair in named if pair in ids] or named or ids:
        return found[0]
    # Keys under different names, or unnamed row numbers that one file may have reset.
    for a in (name for name in scores.columns if names.is_id(name) or names.is_unnamed(name)):
        for b in (name for name in labels.columns if names.is_id(name) or names.is_unnamed(name)):
            if not (unique(left, a) and unique(right, b)) or key_values(left[a]).equals(key_values(right[b])):
                continue
            if key_values(left[a]).is_in(key_values(right[b]).implode()).any():
                raise CutlineError(
                    f"{scores.name} and {labels.name} number their rows differently, "
                    f"in {listed(dict.fromkeys((a, b)))}. "
                    f"Pass --join-on {BY_POSITION} to pair them in order, "
                    "or --join-on with a key that has one name in both."
                )
    return None
