"""Which of a table's columns tells apart the groups with the most mistakes."""

import math
from collections import defaultdict
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np
import polars as pl

from cutline.base.progress import Progress
from cutline.columns.column import Column
from cutline.columns.reading import Reading
from cutline.datasets import features
from cutline.datasets.local import LocalDataset
from cutline.datasets.periods import MOST_UNREAD, By, Periods
from cutline.datasets.slicing import MAX_SLICES, Slicing, WhichOrder, plan_for
from cutline.ranking.rows import ScoredRows
from cutline.ranking.sorting import Array
from cutline.statistics.slices import weakness
from cutline.statistics.tally import Tally
from cutline.statistics.uncertainty import Uncertainty
from cutline.tables.batch import Batch, concatenated
from cutline.tables.table import Table

MOST_COLUMNS = 100
MOST_ROWS_OF_A_CLASS = 50_000
_MOST_CELLS_OF_A_CLASS = 2_000_000
_SEED = 0
_WORDS_IN_A_SENTENCE = 5

_CHANGES_A_GROUP = 4
"""Along each class's scores, a restatement may pass through its groups twice, as a confidence does."""
_MOST_CHANGES_IN_FEW_ROWS = 0.25
_CHANGES_FROM_ROUNDING = 0.05
"""These two are shares of the changes that chance would give."""


@dataclass(frozen=True, eq=False)
class Candidates:
    """Some of a model's rows, and the group of each in every column that is worth searching."""

    rows: ScoredRows
    codes: dict[str, Array]
    unread: int = 0
    """How many columns were beyond `MOST_COLUMNS`."""


class Search(NamedTuple):
    """The columns that were searched, the worst first."""

    columns: tuple[str, ...]
    unread: int


def candidates_of(dataset: LocalDataset, progress: Progress) -> Candidates:
    """Takes at most one pass, and keeps a bounded number of rows and columns."""
    table = dataset.shared.reopen(progress)
    names, unread = _worth_reading(table, dataset.reading, progress)
    if not names:
        return Candidates(ScoredRows(*np.empty((3, 0))), {}, unread)
    rows, cells = _drawn(dataset, table, names, progress)
    by_score = _by_class_and_score(rows)

    codes = {}
    for done, name in enumerate(names):
        progress.report(f"Grouping column {done + 1} of {len(names)}", done / len(names))
        slicing = _slicing(name, cells[name])
        if slicing is None:
            continue
        found = slicing.codes(cells[name])
        present = found != slicing.missing_code
        if isinstance(slicing, Periods):
            if np.mean(found == slicing.other_code) > MOST_UNREAD:
                continue
            _, found = np.unique(found, return_inverse=True)
        if not _is_the_label(found[present], rows.truth[present]) and not _follows_the_score(found, by_score):
            codes[name] = found
    return Candidates(rows, codes, unread)


def search(candidates: Candidates, cut: float, progress: Progress) -> Search:
    """Order the columns by the evidence that one of their groups has more mistakes than the other rows."""
    whole = _tally(candidates.rows, cut) if candidates.codes else None
    evidence = {}
    for done, (name, codes) in enumerate(candidates.codes.items()):
        progress.report(f"Searching column {done + 1} of {len(candidates.codes)}", done / len(candidates.codes))
        evidence[name] = _evidence(candidates.rows, codes, whole, cut) if whole else 0.0
    return Search(tuple(sorted(evidence, key=lambda name: -evidence[name])), candidates.unread)


def _evidence(rows: ScoredRows, codes: Array, whole: Tally, cut: float) -> float:
    groups = np.unique(codes)
    parts = (_tally(rows.subset(np.flatnonzero(codes == group)), cut) for group in groups)
    weaknesses = (weakness(part, whole) for part in parts if part)
    strongest = max((each.evidence for each in weaknesses if each), default=0.0)
    # Among so many groups, chance alone would add about this much to the strongest.
    return strongest - 2 * math.log(len(groups))


def _tally(rows: ScoredRows, cut: float) -> Tally | None:
    uncertainty = Uncertainty.of(rows.ranking())
    return None if uncertainty.obstacle else uncertainty.tally(cut)


def _worth_reading(table: Table, reading: Reading, progress: Progress) -> tuple[list[str], int]:
    """Going by the first rows. Also how many columns were too many to look at."""
    progress.report("Choosing columns to search")
    scores = [name for score in reading.scores for name in score.columns]
    taken = {reading.label, reading.weight, reading.count, reading.cluster, *scores}
    others = [Column(name, table.head[name]) for name in table.columns if name not in taken]
    if len(others) > MOST_COLUMNS:
        # Those with few values are the likeliest groups, and may come after thousands of an embedding's numbers.
        others.sort(key=lambda column: len(column.glimpse))
    looked_at = others[:MOST_COLUMNS]
    unfit = features.unfit_columns(looked_at, reading)
    names = [column.name for column in looked_at if _could_hold_groups(column, unfit.get(column.name))]
    return names, len(others) - len(looked_at)


def _slicing(name: str, values: pl.Series) -> Slicing | Periods | None:
    """None for dates that only the user can read."""
    try:
        return plan_for(By(name), [values])
    except WhichOrder:
        return None


def _could_hold_groups(column: Column, objection: str | None) -> bool:
    if objection == features.FREE_TEXT:
        # Stamps differ in every row too, but they fall into periods.
        return isinstance(_slicing(column.name, column.values), Periods)
    # In a sorted table, the first rows may all be of one group.
    return objection in (None, features.CONSTANT) and not _holds_sentences(column)


def _holds_sentences(column: Column) -> bool:
    """Prompts are free text even where each comes several times."""
    if len(column.distinct) <= MAX_SLICES:
        return False
    words = column.distinct.str.count_matches(r"\S+").to_numpy()
    return bool(np.median(words) >= _WORDS_IN_A_SENTENCE)


def _drawn(dataset: LocalDataset, table: Table, names: list[str], progress: Progress) -> tuple[ScoredRows, Batch]:
    """Each class is drawn at its own rate, which keeps a rare one whole and changes neither recall nor FPR."""
    wanted = min(MOST_ROWS_OF_A_CLASS, _MOST_CELLS_OF_A_CLASS // len(names))
    of_positives, of_negatives = (wanted / max(len(side.scores), 1) for side in dataset.ranking.classes)
    random = np.random.default_rng(_SEED)
    batches = []
    pieces = defaultdict[str, list[Array]](list)
    for predictions in dataset.predictions(table, progress, also=names):
        chances = np.where(predictions.truth, of_positives, of_negatives)
        kept = np.flatnonzero(random.random(len(chances)) < chances)
        batch = predictions.batch.pick(predictions.align(np.arange(predictions.batch.size))[kept])
        batches.append(batch)
        pieces["places"].append(batch.places)
        for field in fields(ScoredRows):
            if (values := getattr(predictions, field.name, None)) is not None:
                pieces[field.name].append(values[kept])
    rows = ScoredRows(**{name: np.concatenate(each) for name, each in pieces.items()})
    return rows, concatenated(batches, names)


def _by_class_and_score(rows: ScoredRows) -> list[Array]:
    """Each class's positions in order of score. Ties are shuffled, as the table may be sorted by a group."""
    shuffled = np.random.default_rng(_SEED).permutation(len(rows.scores))
    order = shuffled[rows.scores[shuffled].argsort(kind="stable")]
    return [members for members in (order[rows.truth[order]], order[~rows.truth[order]]) if len(members)]


def _is_the_label(codes: Array, truth: Array) -> bool:
    """One group for each class. With more, as for kinds of attack, it matters which of them are missed."""
    of_positives, of_negatives = set(np.unique(codes[truth])), set(np.unique(codes[~truth]))
    return len(of_positives) == len(of_negatives) == 1 and of_positives != of_negatives


def _follows_the_score(codes: Array, by_score: list[Array]) -> bool:
    """Given the class, the score settles the group, as it does a logit, a risk band, a loss or "correct".

    Mistakes differ among such groups by definition. A column with one value counts too.
    """
    changes = by_chance = 0.0
    for members in by_score:
        in_order = codes[members]
        shares = np.bincount(in_order) / len(in_order)
        changes += int(np.count_nonzero(in_order[1:] != in_order[:-1]))
        by_chance += len(in_order) * (1 - float(shares @ shares))
    between_groups = min(_CHANGES_A_GROUP * (len(np.unique(codes)) - 1), _MOST_CHANGES_IN_FEW_ROWS * by_chance)
    return changes <= between_groups + _CHANGES_FROM_ROUNDING * by_chance
