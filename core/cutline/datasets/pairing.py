"""Which rows of two models are the same cases.

Where one table or --join-on says so, rows that do not fit are an error. Anywhere else a pairing is only proposed,
and is dropped unless it holds up, since the wrong one gives a confident wrong answer.
"""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np
import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.notes import LabelsByPosition, Note
from cutline.base.progress import Progress
from cutline.base.text import quoted
from cutline.base.threads import in_parallel
from cutline.columns.cases import case_columns, count_rows, says_row_number
from cutline.columns.reading import Reading, Score
from cutline.datasets.source_table import SourceTable
from cutline.ranking.ranking import Ranking
from cutline.ranking.rows import ScoredRows
from cutline.ranking.sorting import Array
from cutline.statistics.comparison import Pairs
from cutline.tables.batch import Batch
from cutline.tables.keys import BY_POSITION, check_unique, comparable, key_values
from cutline.tables.table import Table

_MOSTLY = 0.7
"""The share of each class that both must have. With less, the test would not be about the AUCs that are shown."""
_FEWEST_OF_A_CLASS = 2
_MOST_COLUMNS_TRIED = 4
_PERIODS = (2, 4, 6)
"""After how many runs of one label a designed order may repeat itself."""
_FEWEST_FREE_RUNS = 8


class Model(Protocol):
    """What pairing asks of a dataset on this machine."""

    @property
    def shared(self) -> SourceTable: ...

    @property
    def reading(self) -> Reading: ...

    @property
    def score(self) -> Score: ...

    @property
    def ranking(self) -> Ranking: ...

    @property
    def source_notes(self) -> tuple[Note, ...]: ...

    def rows(self, progress: Progress) -> ScoredRows: ...

    def cells(self, column: str, progress: Progress) -> Batch: ...


class _Match(NamedTuple):
    """The positions of the same cases among each model's rows, in the order of the first's."""

    in_a: Array
    in_b: Array
    by: str = ""

    def pairs(self, a: ScoredRows, b: ScoredRows) -> Pairs:
        return Pairs(_subset(a, self.in_a), _subset(b, self.in_b), self.by)


def pairs_of(a: Model, b: Model, progress: Progress) -> Pairs | None:
    """The rows that both models scored, or None if they are not known to be the same."""
    if _said_to_pair(a, b):
        return _as_said(a, b, progress)
    try:
        return _if_it_holds_up(a, b, progress)
    except (CutlineError, MemoryError):
        # A file may have changed or be too large to hold. The unpaired test needs neither.
        return None


# Pairing that the table or the user asks for


def _said_to_pair(a: Model, b: Model) -> bool:
    if a.shared.identity != b.shared.identity:
        return bool(a.shared.options.join_on and b.shared.options.join_on)
    return a.score.stacked == b.score.stacked or _key_column(a) is not None


def _key_column(model: Model) -> str | None:
    join_on = model.shared.options.join_on
    if join_on and join_on != BY_POSITION:
        return join_on
    return model.score.stacked.id_column if model.score.stacked else None


def _as_said(a: Model, b: Model, progress: Progress) -> Pairs:
    rows_a, rows_b = a.rows(progress), b.rows(progress)
    keys = _stated_keys(a, progress)
    by = ""
    if a.shared.identity != b.shared.identity:
        column = _key_column(a)
        by = quoted(column) if column else BY_POSITION
    match = _match(keys, _stated_keys(b, progress), by)
    if not len(match.in_a):
        raise CutlineError("The two models have no scored row in common, so they cannot be paired.")

    pairs = match.pairs(rows_a, rows_b)
    differing = match.in_a[pairs.a.truth != pairs.b.truth]
    if len(differing):
        raise CutlineError(
            f"The files give different labels for the key {keys[int(differing[0])]}, so its rows are not the same. "
            "Fix the labels, or leave out --join-on."
        )
    return pairs


def _stated_keys(model: Model, progress: Progress) -> pl.Series:
    name = _key_column(model)
    if name is None:
        by_position = model.shared.options.join_on == BY_POSITION
        return _positions(model, progress) if by_position else _places(model, progress)

    table = model.shared.reopen(progress)
    column = table.find(name, "--join-on")
    cells = model.cells(column, progress)
    keys = key_values(cells[column])
    if model.score.stacked is None:
        check_unique(table, column, keys, cells)
        return keys
    # Repeated cross-validation scores a case several times, and each time pairs with the other model's.
    text = pl.col("key").cast(pl.String).fill_null("")
    times_seen = pl.int_range(pl.len()).over("key")
    return keys.to_frame("key").select(pl.format("{} #{}", text, times_seen)).to_series()


# Pairing that nobody asked for


def _if_it_holds_up(a: Model, b: Model, progress: Progress) -> Pairs | None:
    for ours, theirs in zip(a.ranking.classes, b.ranking.classes, strict=True):
        fewer, more = sorted((ours.rows, theirs.rows))
        if fewer < _MOSTLY * more:
            return None
    # Two filters ask about two populations, unless they keep the very same cases.
    least_share = _MOSTLY if a.reading.where == b.reading.where else 1.0
    for match in _proposals(a, b, progress):
        rows_a, rows_b = a.rows(progress), b.rows(progress)
        if _holds_up(match, rows_a.truth, rows_b.truth, least_share):
            pairs = match.pairs(rows_a, rows_b)
            return pairs if pairs.weigh_alike else None
    return None


def _holds_up(match: _Match, truth_a: Array, truth_b: Array, least_share: float) -> bool:
    """Every pair has one label, and the pairs are most of each class in both models."""
    truth = truth_a.take(match.in_a)
    if not np.array_equal(truth, truth_b.take(match.in_b)):
        return False
    paired = _class_sizes(truth)
    most = np.maximum(_class_sizes(truth_a), _class_sizes(truth_b))
    return bool((paired >= np.maximum(least_share * most, _FEWEST_OF_A_CLASS)).all())


def _class_sizes(truth: Array) -> Array:
    positives = np.count_nonzero(truth)
    return np.array([positives, len(truth) - positives])


def _proposals(a: Model, b: Model, progress: Progress) -> Iterator[_Match]:
    """Ways to match the rows, the surest first. Rows are read only once there is something to try."""
    table_a, table_b = a.shared.reopen(progress), b.shared.reopen(progress)
    if a.shared.has_the_rows_of(b.shared):
        yield _match(_places(a, progress), _places(b, progress))
    if _labelled_by_position(a) and _labelled_by_position(b) and a.shared.has_the_labels_of(b.shared):
        yield _match(_positions(a, progress), _positions(b, progress), BY_POSITION)

    if not (table_a.has_only_given_roles or table_b.has_only_given_roles):
        yield from _by_ids(a, b, _shared_columns(a, table_a, b, table_b), progress)
    elif (
        table_a.has_only_given_roles == table_b.has_only_given_roles and table_a.expected_rows == table_b.expected_rows
    ):
        match = _match(_places(a, progress), _places(b, progress), BY_POSITION)
        if _labels_vouch_for(match, a, progress):
            yield match


def _labelled_by_position(model: Model) -> bool:
    return any(isinstance(note, LabelsByPosition) for note in model.source_notes)


def _shared_columns(a: Model, table_a: Table, b: Model, table_b: Table) -> list[tuple[str, str]]:
    """The columns that could name cases in both tables, by their name in each."""
    theirs = case_columns(table_b, b.reading)
    namesakes = [(name, table_b.match(name, theirs)) for name in case_columns(table_a, a.reading)]
    return [(name, namesake) for name, namesake in namesakes if namesake][:_MOST_COLUMNS_TRIED]


def _by_ids(a: Model, b: Model, columns: list[tuple[str, str]], progress: Progress) -> Iterator[_Match]:
    has_real_ids = False
    for in_a, in_b in columns:
        if has_real_ids and says_row_number(in_a):
            return  # The ids have said that these are other cases.
        ours, theirs = key_values(a.cells(in_a, progress)[in_a]), key_values(b.cells(in_b, progress)[in_b])
        if not all(in_parallel(_all_distinct, (ours, theirs))):
            continue
        has_real_ids |= not says_row_number(in_a)
        match = _match(ours, theirs, quoted(in_a))
        # Numbers that follow their rows into another order are not those of the rows.
        only_positions = _ascends(match.in_b) and (count_rows(ours) or count_rows(theirs))
        if not only_positions or _labels_vouch_for(match, a, progress):
            yield match


def _all_distinct(keys: pl.Series) -> bool:
    return not keys.has_nulls() and keys.n_unique() == len(keys)


def _labels_vouch_for(match: _Match, model: Model, progress: Progress) -> bool:
    """Whether the labels are in an order that other cases would not share, as they would if sorted or alternating.

    That takes enough runs of one label whose lengths do not follow from those before them.
    """
    truth = model.rows(progress).truth.take(match.in_a)
    starts = np.flatnonzero(truth[1:] != truth[:-1]) + 1
    runs = np.diff(starts, prepend=0, append=len(truth))
    free_runs = min(period + np.count_nonzero(runs[period:] != runs[:-period]) for period in _PERIODS)
    return bool(free_runs >= _FEWEST_FREE_RUNS)


# Keys, and matching them


def _places(model: Model, progress: Progress) -> pl.Series:
    return pl.Series(model.rows(progress).places)


def _positions(model: Model, progress: Progress) -> pl.Series:
    """Counted from the first row of data, since a header or an empty line shifts the places of one file only."""
    table = model.shared.reopen(progress)
    every_place = np.concatenate([batch.places for batch in table.read([model.reading.label], progress)])
    return pl.Series(every_place.searchsorted(model.rows(progress).places) + 1)


def _match(ours: pl.Series, theirs: pl.Series, by: str = "") -> _Match:
    """Neither may hold a key twice."""
    ours, theirs = comparable(ours, theirs)
    if ours.equals(theirs):
        every_row = np.arange(len(ours))
        return _Match(every_row, every_row, by)
    left = ours.to_frame("key").with_row_index("a")
    right = theirs.to_frame("key").with_row_index("b")
    both = left.join(right, on="key", maintain_order="left")
    return _Match(both["a"].to_numpy(), both["b"].to_numpy(), by)


def _ascends(positions: Array) -> bool:
    return bool((positions[1:] > positions[:-1]).all())


def _subset(rows: ScoredRows, positions: Array) -> ScoredRows:
    """The rows themselves if none moves, so that they are neither copied nor sorted again."""
    if len(positions) == len(rows.truth) and _ascends(positions):
        return rows
    return rows.subset(positions)
