"""Evidence that a column has a role, and how candidates for a role rank."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import TypeVar

from cutline.columns.column import Column

Context = TypeVar("Context")


class Strength(IntEnum):
    """From weakest to strongest. Any name outranks any values, and a plain name outranks a telling word."""

    POSSIBLE_VALUES = 1
    """Numbers, for a score. A few classes, for a label."""
    PLAUSIBLE_VALUES = 2
    """Two classes, for a label."""
    TYPICAL_VALUES = 3
    """Fractions from 0 to 1, for a score. 0 and 1, or yes and no, for a label."""
    VAGUE_NAME = 4
    """risk, confidence"""
    TELLING_WORD = 5
    """xgb_score, clf_target"""
    LINKED = 6
    """Another column points to it, as fraud_score does to is_fraud. Names such as y and outcome rank here too."""
    PLAIN_NAME = 7
    """label, score"""
    EXPLICIT_NAME = 8
    """y_true, or the probability of the positive class by name"""


@dataclass(frozen=True)
class Evidence:
    strength: Strength
    reason: str
    """It finishes the sentence "This column was taken because…"."""
    from_another_column: bool = False


@dataclass(frozen=True)
class Candidate:
    column: Column
    evidence: tuple[Evidence, ...]
    """The strongest first."""

    @property
    def strength(self) -> Strength:
        return self.evidence[0].strength

    @property
    def reason(self) -> str:
        return ", and ".join(each.reason for each in self.evidence[:2])


def candidates(
    columns: Iterable[Column], rules: Sequence[Callable[[Column, Context], Evidence | None]], context: Context
) -> list[Candidate]:
    """The columns for which any rule has evidence, in the table's order."""
    found = []
    for column in columns:
        evidence = [each for rule in rules if (each := rule(column, context))]
        if evidence:
            evidence.sort(key=lambda each: each.strength, reverse=True)
            found.append(Candidate(column, tuple(evidence)))
    return found


def strongest(found: Sequence[Candidate]) -> list[Candidate]:
    top = max((candidate.strength for candidate in found), default=None)
    return [candidate for candidate in found if candidate.strength == top]


def names_of(found: Iterable[Candidate]) -> tuple[str, ...]:
    return tuple(candidate.column.name for candidate in found)
