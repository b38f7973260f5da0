"""How two columns go together, row by row."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from cutline.columns.column import Column
from cutline.ranking.sorting import Array

_ROUNDING = 0.02
"""How far from 1 rounded probabilities can add up."""
_ENOUGH_OF_A_CLASS = 8
_PLENTY_OF_A_CLASS = 150
"""More rows count as no more, or in a large table the faintest link would pass for a model's."""
_WIDE_LEAD = 0.18
BEYOND_CHANCE = 2.0
"""In standard errors."""


@dataclass(frozen=True)
class Separation:
    """One cut of a score that gives another column's classes exactly."""

    top: str
    """The class above the cut."""
    highest_below: float
    lowest_above: float
    fewest_rows: int
    """On the side that has fewer."""


def separation(classes: Column, score: Column, among: Collection[str] | None = None) -> Separation | None:
    """The cut, if there is one, going by the rows whose class is `among` these."""
    if score.numbers is None:
        return None
    used = ~np.isnan(score.numbers) & _is_in(classes, among or classes.classes)
    keys, numbers = classes.keys[used], score.numbers[used]
    if not len(numbers) or numbers.min() == numbers.max():
        return None
    # Rounded scores can tie across the cut, so try each class that has the highest.
    for top in sorted(set(keys[numbers == numbers.max()])):
        above, below = numbers[keys == top], numbers[keys != top]
        if len(below) and above.min() >= below.max():
            return Separation(top, float(below.max()), float(above.min()), min(len(above), len(below)))
    return None


def _is_in(column: Column, keys: Collection[str]) -> Array:
    found = np.zeros(len(column.keys), bool)
    for key in keys:
        found |= column.keys == key
    return found


def translation(column: Column, other: Column) -> dict[str, str] | None:
    """The class of `other` that each class of `column` always goes with, if the two say the same thing."""
    if len(column.classes) != len(other.classes) or len(column.classes) < 2:
        return None
    pairs = {pair for pair in zip(column.keys, other.keys, strict=True) if None not in pair}
    found = dict(pairs)
    one_to_one = len(pairs) == len(found) == len(set(found.values())) == len(column.classes)
    return found if one_to_one else None


def _both_known(column: Column, other: Column) -> tuple[Array, Array]:
    if column.numbers is None or other.numbers is None:
        return np.empty(0), np.empty(0)
    known = ~(np.isnan(column.numbers) | np.isnan(other.numbers))
    return column.numbers[known], other.numbers[known]


def same_order(column: Column, other: Column, sign: int = 1) -> bool:
    """No two rows are ranked one way by one and the other way by the other. With `sign` -1, the same way."""
    ours, theirs = _both_known(column, other)
    if len(ours) < 2 or ours.min() == ours.max() or theirs.min() == theirs.max():
        return False
    theirs = sign * theirs
    in_our_order = theirs[np.lexsort((theirs, ours))]
    return bool((in_our_order[1:] >= in_our_order[:-1]).all())


def same_numbers(column: Column, other: Column) -> bool:
    ours, theirs = _both_known(column, other)
    return len(ours) > 0 and np.array_equal(ours, theirs)


def sum_to_one(columns: Sequence[Column]) -> bool:
    if len(columns) < 2 or not all(column.within_unit for column in columns):
        return False
    total = np.sum([column.numbers for column in columns if column.numbers is not None], axis=0)
    return not (abs(total - 1) > _ROUNDING).any()


def is_winning_share_of(column: Column, probability: Column) -> bool:
    """Whether it is the larger of a probability and its complement."""
    if not (column.never_below_half and probability.within_unit):
        return False
    if not probability.known.min() < 0.5 < probability.known.max():
        return False  # Then it is only the same probability, or its complement.
    ours, theirs = _both_known(column, probability)
    return bool((abs(ours - np.maximum(theirs, 1 - theirs)) <= _ROUNDING).all())


class Association(NamedTuple):
    """How much higher a column is in the rows of one class than in the others."""

    lead: float
    """The share of pairs of rows in which it is higher, less one half."""
    standard_errors: float


def association(classes: Column, key: str, other: Column) -> Association | None:
    """Mann and Whitney's test, in which another column's text counts in order. None with too few rows to tell."""
    numbers = other.numbers
    if numbers is None:
        numbers = (other.keys == max(other.classes, default=None)).astype(np.float64)
    known = ~np.isnan(numbers)
    members = numbers[known & (classes.keys == key)]
    others = np.sort(numbers[known & _is_in(classes, classes.classes.keys() - {key})])
    if min(len(members), len(others)) < _ENOUGH_OF_A_CLASS:
        return None

    outranked = (others.searchsorted(members, "left") + others.searchsorted(members, "right")).sum() / 2
    lead = float(outranked) / (len(members) * len(others)) - 0.5
    ours, theirs = min(len(members), _PLENTY_OF_A_CLASS), min(len(others), _PLENTY_OF_A_CLASS)
    return Association(lead, lead / math.sqrt((ours + theirs + 1) / (12 * ours * theirs)))


def clearly_rises(classes: Column, key: str, score: Column, sign: int = 1) -> bool:
    """A score is higher in one class beyond chance. With `sign` -1, lower."""
    found = association(classes, key, score)
    return found is not None and sign * found.standard_errors >= BEYOND_CHANCE


def surely_unrelated(classes: Column, other: Column) -> bool:
    """There are enough rows to see a link between two classes and another column, and hardly any shows."""
    found = association(classes, max(classes.classes), other) if classes.two_valued else None
    return found is not None and abs(found.standard_errors) < BEYOND_CHANCE and abs(found.lead) < _WIDE_LEAD
