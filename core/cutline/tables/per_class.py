"""One list of scores for each class, as a table with a label and a score in each row."""

import re
from collections.abc import Collection, Mapping

import numpy as np
import polars as pl

from cutline.base.notes import ListPerClass
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.base.text import quoted
from cutline.tables import vocabulary
from cutline.tables.batch import Batch
from cutline.tables.names import name_of
from cutline.tables.numbers import NumberReader
from cutline.tables.table import FIRST_PLACE, MemoryTable, Table

Lists = Mapping[str, pl.Series]


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile(f"({'|'.join(words.split())})s?")


_ONE_SIDE = _any_of(
    "neg negative false impost[eo]r real human original normal nominal benign ham legit legitimate authentic bonafide "
    "control healthy background bkg inlier in id ind seen known clean safe good different diff inter mismatch "
    "incorrect wrong decoy inactive"
)
_OTHER_SIDE = _any_of(
    "pos true genuine client target ai machine generated synthetic sampled? spoof anomalous anomalies fraudulent "
    "adv adversarial harmful diseased sick patient signal sig out ood unseen unknown novel same intra "
    + " ".join(sorted(vocabulary.EVENT))
)
_NEGATED = re.compile(r"(?:not|non|no|un)_?(.+)")
_OF_A_CURVE = _any_of("[ft][pn]r? far frr fn?mr precision recall sensitivity specificity threshold x loss epoch bin")
_NOT_A_CLASS = (
    vocabulary.TRUTH
    | vocabulary.LABEL
    | vocabulary.OUTCOME
    | vocabulary.PREDICTED
    | vocabulary.PROBABILITY
    | vocabulary.SCORE
    | vocabulary.LOGIT
    | vocabulary.MODEL
    | vocabulary.TRAINING
    | vocabulary.HELD_OUT
    | vocabulary.WEIGHT
    | vocabulary.ID
)
_NOT_OF_SCORES = vocabulary.NOT_A_SCORE | vocabulary.WEIGHT | {"ids", "idx", "index", "indices", "counts", "hist"}
_NUMBERED_IN_PAIRS = vocabulary.PROBABILITY | vocabulary.LOGIT | vocabulary.MODEL_KIND | {"p", "fold", "run", "seed"}

_MIN_ROWS_TO_CORRELATE = 10
_MIRRORED = -0.8


def are_class_lists(lists: Lists, options: Options) -> bool:
    """Whether these are the scores of two classes, and not two columns that describe the same rows."""
    if not could_name_classes(lists, options) or not all(map(_could_be_scores, lists.values())):
        return False
    first, second = lists.values()
    if len(first) != len(second):
        return True
    return _are_named_as_classes(lists, options) and not _are_complements(first, second)


def could_name_classes(names: Collection[str], options: Options) -> bool:
    """Whether nothing in the names or the options speaks against reading two lists by class."""
    if len(names) != 2 or options.labels_file is not None:
        return False
    if any(name_of(name).made_up or name_of(name).has(_NOT_OF_SCORES) for name in names):
        return False
    classes = _class_names(names)
    if len(set(classes)) == 1:
        return False
    if _are_opposites(classes):
        return True
    if all(len(name) == 1 for name in classes):
        return not any(name_of(name).has(_NUMBERED_IN_PAIRS | {"y"}) for name in names)
    return not any(name_of(name).has(_NOT_A_CLASS) or names_a_curve(name) for name in classes)


def names_a_curve(name: str) -> bool:
    """As fpr and thresholds do."""
    return _has(name, _OF_A_CURVE)


def long_table(name: str, lists: Lists) -> Table:
    """The lists end to end, each score labelled with what sets its list's name apart."""
    return _LongTable(name, lists)


def by_class_if_meant(table: Table, options: Options, progress: Progress) -> Table:
    """A table whose only two columns are named as classes, as a long one. Any other is given back as it is."""
    if not could_name_classes(table.columns, options) or not _are_named_as_classes(table.columns, options):
        return table
    if any(len(NumberReader().read(table.head[name]).unread) for name in table.columns):
        return table
    rows = table.whole(progress)
    lists = {}
    for name in table.columns:
        scores = pl.Series(table.numbers(rows, name, NumberReader()), nan_to_null=True)
        lists[name] = _without_padding(scores)
    if not are_class_lists(lists, options):
        return table
    long = long_table(table.name, lists)
    long.notes += table.notes
    return long


class _LongTable(MemoryTable):
    def __init__(self, name: str, lists: Lists) -> None:
        pieces = []
        for label, scores in zip(_class_names(lists), lists.values(), strict=True):
            pieces.append(scores.to_frame("score").select(pl.lit(label).alias("label"), "score"))
        frame = pl.concat(pieces, how="vertical_relaxed")
        super().__init__(name, Batch(frame.to_dict(), frame.height, FIRST_PLACE))
        self._lengths = {key: len(scores) for key, scores in lists.items()}
        self.notes.append(ListPerClass(tuple(lists)))

    def place(self, place: int) -> str:
        first, second = self._lengths
        if place <= self._lengths[first]:
            return f"item {place:,} of {quoted(first)}"
        return f"item {place - self._lengths[first]:,} of {quoted(second)}"


def _class_names(names: Collection[str]) -> list[str]:
    """Without the words that all the names share, unless nothing would be left, as of target and non_target."""
    words = [name_of(name).words for name in names]
    shared = set.intersection(*map(set, words))
    if any(shared.issuperset(of_name) for of_name in words):
        shared &= vocabulary.SCORE | vocabulary.PROBABILITY
    if not shared:
        return list(names)
    kept = ["_".join(word for word in of_name if word not in shared) for of_name in words]
    return kept if all(kept) else list(names)


def _are_named_as_classes(names: Collection[str], options: Options) -> bool:
    classes = _class_names(names)
    asked_for = (options.positive or "").casefold()
    is_asked_for = not asked_for.isdigit() and asked_for in map(str.casefold, classes)
    return is_asked_for or _are_opposites(classes)


def _are_opposites(classes: list[str]) -> bool:
    first, second = classes
    return _opposes(first, second) or _opposes(second, first)


def _opposes(name: str, other: str) -> bool:
    negated = _NEGATED.fullmatch("_".join(name_of(name).words))
    if negated and negated[1] == "_".join(name_of(other).words):
        return True
    return _is_only(name, _ONE_SIDE) and _is_only(other, _OTHER_SIDE)


def _has(name: str, pattern: re.Pattern[str]) -> bool:
    return any(map(pattern.fullmatch, name_of(name).words))


def _is_only(name: str, pattern: re.Pattern[str]) -> bool:
    words = name_of(name).words
    return bool(words) and all(map(pattern.fullmatch, words))


def _could_be_scores(values: pl.Series) -> bool:
    """Numbers, and not those of a label."""
    if not values.dtype.is_numeric():
        return False
    return not values.cast(pl.Float64).drop_nulls().is_in([-1.0, 0.0, 1.0]).all()


def _are_complements(first: pl.Series, second: pl.Series) -> bool:
    """Each row's scores for the two classes mirror each other, as unrelated lists do not."""
    pairs = np.column_stack((first.cast(pl.Float64).to_numpy(), second.cast(pl.Float64).to_numpy()))
    pairs = pairs[np.isfinite(pairs).all(axis=1)]
    with np.errstate(all="ignore"):
        if len(pairs) < _MIN_ROWS_TO_CORRELATE:
            return bool(np.allclose(pairs.sum(axis=1), 1, atol=0.01))
        return bool(np.corrcoef(pairs.T)[0, 1] < _MIRRORED)


def _without_padding(scores: pl.Series) -> pl.Series:
    """The shorter of two columns ends in empty cells."""
    filled = scores.is_not_null().arg_true()
    return scores.head(filled[-1] + 1 if len(filled) else 0)
