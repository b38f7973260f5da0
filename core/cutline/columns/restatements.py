"""Columns that only say again what another score says, in the same order or the opposite one."""

from cutline.columns.calls import Calls
from cutline.columns.column import Column
from cutline.columns.evidence import Candidate, Strength
from cutline.columns.relations import is_winning_share_of, same_numbers, same_order
from cutline.columns.rules import score as rules

_ENOUGH_ROWS = 10
"""Fewer can be in one order by chance."""
_MOST_COMPARED = 24
"""Beyond this many, columns are a model's features or a list of its outputs, and are not compared in pairs."""


def without_derived(found: list[Candidate]) -> list[Candidate]:
    """Leave out columns that only restate another, as a logit or a winning class's confidence does a probability."""
    if len(found) > _MOST_COMPARED:
        likely = [each for each in found if each.strength > Strength.TYPICAL_VALUES]
        if not 0 < len(likely) <= _MOST_COMPARED:
            return found
        distinct = without_derived(likely)
        return [each for each in found if each in distinct or each not in likely]

    def preference(each: Candidate) -> tuple[bool, int, int, str]:
        return not each.column.within_unit, -each.strength, -len(each.column.distinct), each.column.name

    kept: dict[Column, Candidate] = {}
    for candidate in sorted(found, key=preference):
        column = candidate.column
        if any(is_winning_share_of(column, other.column) for other in found):
            continue
        original = next((other for other in kept.values() if _restates(candidate, other)), None)
        if original is None:
            kept[column] = candidate
        elif candidate.strength > original.strength:
            kept[original.column] = Candidate(original.column, candidate.evidence)
    return [kept[each.column] for each in found if each.column in kept]


def _restates(candidate: Candidate, original: Candidate) -> bool:
    column = candidate.column
    if len(column.known) < _ENOUGH_ROWS or not same_order(column, original.column):
        return False
    if column.within_unit and candidate.strength == original.strength:
        # Two probabilities in one order can differ in calibration, which is worth comparing.
        return same_numbers(column, original.column)
    return original.strength > Strength.POSSIBLE_VALUES or candidate.strength == Strength.POSSIBLE_VALUES


def without_mirror_images(found: list[Candidate], context: rules.ScoreContext, calls: list[Calls]) -> list[Candidate]:
    """Of two columns in opposite orders, leave out the one whose high values the model calls negative."""
    named = [each for each in found if each.strength >= Strength.TYPICAL_VALUES][:_MOST_COMPARED]

    def is_called_negative(candidate: Candidate) -> bool:
        tops = {each.class_above_the_cut(candidate.column) for each in calls if each.plain} - {None}
        return bool(tops) and context.positive not in tops and _has_mirror_image(candidate, named)

    if context.positive is None:
        return found
    return [each for each in found if not (each in named and is_called_negative(each))]


def _has_mirror_image(candidate: Candidate, among: list[Candidate]) -> bool:
    return any(same_order(candidate.column, other.column, sign=-1) for other in among)


def with_a_mirror_image(best: list[Candidate], found: list[Candidate]) -> list[Candidate]:
    """The best, with any equally named column that ranks the rows in the opposite order."""
    equals = [each for each in found if each not in best and each.strength == best[0].strength] if best else []
    mirrors = [each for each in equals if each.strength < Strength.EXPLICIT_NAME and _has_mirror_image(each, best)]
    return [*best, *mirrors] if mirrors else []
