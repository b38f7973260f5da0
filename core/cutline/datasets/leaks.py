"""What would let a fitted model see the answer: rows that go together, and columns that repeat the label."""

import math
from dataclasses import dataclass

import numpy as np
import polars as pl
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from cutline.ranking.sorting import Array
from cutline.tables.numbers import is_missing
from cutline.tables.where import trimmed

GAP = 0
"""The code of a missing value."""

_WORDS_FOR_A_GAP = ("unknown", "unk", "missing", "pending", "-", ".", "-1", "-9", "-99", "-999", "-9999")
_BEYOND_CHANCE = math.log(1e-3)
_FEW_VALUES = 20
_FEWEST_REPEATS = 6
_ALIKE_WITHIN_A_SUBJECT = 0.6
"""How much likelier a positive row is than a negative one to share its value with positives."""
_SUSPECT_AUC = 0.95
_BY_CHANCE = 0.1
"""Rows are copies if chance would explain less than this share of them."""
_MOST_COPIES = 0.05
"""If more of the rows than this are alike in whole numbers and words, they are a kind of case."""


def codes_of(values: pl.Series) -> Array:
    """A number for each distinct value, whatever its case and padding."""
    text = trimmed(values).str.to_lowercase()
    is_gap = is_missing(text) & text.ne_missing("none")
    return text.set(is_gap, None).rank("dense").fill_null(GAP).to_numpy().astype(np.int64)


def codes_of_numbers(numbers: Array) -> Array:
    """In the numbers' order."""
    return pl.Series(numbers).fill_nan(None).rank("dense").fill_null(GAP).to_numpy().astype(np.int64)


def copied_rows(features: list[Array], continuous: bool) -> Array:
    """A code that rows share if they agree in every feature beyond chance, and `GAP` for the other rows."""
    size = len(features[0])
    frame = pl.DataFrame({str(position): codes for position, codes in enumerate(features)})
    _, same = np.unique(frame.hash_rows().to_numpy(), return_inverse=True)
    alike = np.bincount(same)[same]
    expected = np.full(size, float(size))
    for codes in features:
        expected *= np.bincount(codes)[codes] / size
    copied = (alike > 1) & (expected < _BY_CHANCE * alike)
    if not continuous:
        copied &= alike <= _MOST_COPIES * size
    return np.where(copied, same + 1, GAP)


def merged(groups: Array, codes: Array) -> Array:
    """Each row's group, once those that share a code are one. Gaps join nothing."""
    rows = np.flatnonzero(codes != GAP)
    count = int(groups.max()) + 1
    nodes = count + int(codes.max()) + 1
    links = coo_array((np.ones(len(rows), bool), (groups[rows], count + codes[rows])), shape=(nodes, nodes))
    _, components = connected_components(links, directed=False)
    _, renumbered = np.unique(components[groups], return_inverse=True)
    return renumbered


@dataclass(frozen=True)
class Cases:
    """The labels, and which rows are evidence: a subject's or a copy's later rows only repeat its first."""

    truth: Array
    independent: Array

    @classmethod
    def of(cls, truth: Array, groups: Array) -> "Cases":
        _, firsts = np.unique(groups * 2 + truth, return_index=True)
        return cls(truth, firsts)

    def is_twin(self, values: pl.Series, codes: Array) -> bool:
        """It has a few values that each tell the class, or it is filled in for one class only."""
        present = codes != GAP
        if self._filled_for_one_class(present):
            return True
        if len(np.unique(codes)) > _FEW_VALUES + 1:
            return False
        marks_a_gap = trimmed(values).str.to_lowercase().is_in(_WORDS_FOR_A_GAP).fill_null(False).to_numpy()
        return any(self._tells_the_class(codes, used) for used in (present, present & ~marks_a_gap))

    def is_unnamed_subject(self, codes: Array, is_number: bool) -> bool:
        """It has many values, and most repeat within a class. A number whose order explains that is honest."""
        rows = self.independent[codes[self.independent] != GAP]
        _, value_of_row, sizes = np.unique(codes[rows], return_inverse=True, return_counts=True)
        if len(sizes) <= _FEW_VALUES or np.median(sizes) < 2:
            return False
        truth = self.truth[rows]
        positives = np.bincount(value_of_row, truth)
        if is_number and _follows_an_order(positives / sizes):
            return False

        repeats = sizes[value_of_row] > 1
        value_of_row, truth = value_of_row[repeats], truth[repeats]
        if min(truth.sum(), (~truth).sum()) < _FEWEST_REPEATS:
            return False
        others_positive = (positives[value_of_row] - truth) / (sizes[value_of_row] - 1)
        return bool(others_positive[truth].mean() - others_positive[~truth].mean() > _ALIKE_WITHIN_A_SUBJECT)

    def _filled_for_one_class(self, present: Array) -> bool:
        """As a date of death is. A column that is seldom filled in may be a rare but honest sign."""
        classes = np.unique(self.truth[present])
        if len(classes) != 1:
            return False
        members = self.truth == classes[0]
        filled = int(present[self.independent].sum())
        by_chance = filled * math.log(members[self.independent].mean())
        return bool(present.sum() > members.sum() / 2 and by_chance < _BEYOND_CHANCE)

    def _tells_the_class(self, codes: Array, used: Array) -> bool:
        positives, negatives = codes[used & self.truth], codes[used & ~self.truth]
        if not len(positives) or not len(negatives) or np.isin(positives, negatives).any():
            return False
        rows = self.independent[used[self.independent]]
        if not len(rows):
            return False
        share = self.truth[self.independent].mean()
        sizes = np.bincount(codes[rows])
        sizes = sizes[sizes > 1]
        all_of_one_class = np.logaddexp(sizes * math.log(share), sizes * math.log(1 - share))
        return bool(all_of_one_class.sum() < _BEYOND_CHANCE)


def _follows_an_order(shares: Array) -> bool:
    """Neighbouring values differ less than half as much as they would if shuffled."""
    return bool(np.mean(np.diff(shares) ** 2) < shares.var())


def nearly_gives_away(truth: Array, codes: Array, is_number: bool) -> bool:
    """One feature all but sorts the classes. Only the user can tell whether it was known in time."""
    sizes, positives = np.bincount(codes), np.bincount(codes, truth)
    if not is_number:
        if len(sizes) > _FEW_VALUES + 1:
            return False
        by_share = np.argsort(positives / np.maximum(sizes, 1))
        sizes, positives = sizes[by_share], positives[by_share]
    negatives = sizes - positives
    auc = positives @ (negatives.cumsum() - negatives / 2) / (positives.sum() * negatives.sum())
    return bool(max(auc, 1 - auc) > _SUSPECT_AUC)


def grouped_folds(truth: Array, groups: Array, folds: int) -> Array:
    """Each row's fold. Groups are dealt out in order of their share of positives, so every fold has its part."""
    shares = np.bincount(groups, truth) / np.bincount(groups)
    shuffled = np.random.default_rng(0).permutation(len(shares))
    order = shuffled[shares[shuffled].argsort(kind="stable")]
    fold_of_group = np.empty(len(shares), np.int64)
    fold_of_group[order] = np.arange(len(shares)) % folds
    return fold_of_group[groups]
