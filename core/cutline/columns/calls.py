"""What a model's hard calls reveal about its score: its cut, its direction, or that it needs converting."""

import math
from dataclasses import dataclass

from cutline.base.text import quoted
from cutline.columns.classes import as_classes
from cutline.columns.column import Column
from cutline.columns.given import Given
from cutline.columns.label import Label
from cutline.columns.question import Question
from cutline.columns.reading import Subset
from cutline.columns.relations import separation, translation
from cutline.columns.rules.calls import holds_calls, plainly_calls, says_predicted, share_of_tags
from cutline.tables import vocabulary

_REACHES_HALF = 0.6
"""The confidence in a predicted class comes close to one half on some row. Real scores that are all high seldom do."""
_ROUNDING = 1e-3
_ENOUGH_CALLS = 3


@dataclass(frozen=True)
class Calls:
    """A column of predicted classes."""

    column: Column
    meanings: dict[str, str]
    """The true class that each call stands for. Empty if that cannot be told."""
    plain: bool
    """Its name leaves no doubt about what it is."""
    owners: frozenset[str] = frozenset()
    """The scores that it is named most like, as raw_pred is named like raw_prob."""

    def class_above_the_cut(self, score: Column) -> str | None:
        """The true class that is called for high scores, if one cut of the score gives the calls."""
        found = separation(self.column, score, self.meanings)
        return self.meanings.get(found.top) if found else None

    def rows_called(self, positive: str) -> Subset:
        called = frozenset(call for call, key in self.meanings.items() if key == positive)
        return Subset(self.column.name, called, frozenset(self.meanings) - called)


def find_calls(given: Given, label: Label) -> list[Calls]:
    """Every column that is named as calls might be, in an order that does not depend on the table's."""
    namesake = given.table.truth_columns.get(label.name)
    found = []
    for column in given.beside_the_scores:
        is_namesake = column.name == namesake and column.categorical
        surely_calls = is_namesake or column.name in label.calls
        if column.name == label.name or not (surely_calls or holds_calls(column)):
            continue
        if says_predicted(column.title) or not translation(column, label.column):
            plain = surely_calls or plainly_calls(column.title)
            found.append(Calls(column, _meanings(column, label), plain, _owners(column, given)))
    return sorted(found, key=lambda calls: (not says_predicted(calls.column.title), calls.column.name))


def _owners(calls: Column, given: Given) -> frozenset[str]:
    likeness = {}
    for column in (*given.score_columns, *given.beside_the_scores):
        shared = share_of_tags(calls.title, column.title)
        is_named_as_score = column.title.says_score or column.title.has(vocabulary.PREDICTED | {"p"})
        if shared and is_named_as_score and column.fractional:
            likeness[column.name] = shared
    return frozenset(name for name, shared in likeness.items() if shared == max(likeness.values()))


def _meanings(column: Column, label: Label) -> dict[str, str]:
    """Words beside the classes themselves, such as "error", are failed calls and stand for nothing."""
    if "-1" in column.classes and "-1" not in label.classes:
        return {}  # To scikit-learn's outlier detectors, -1 is what was detected. To an SVM it is the opposite.
    known = [key for key in column.classes if key in label.classes]
    rest_are_words = not any(key.lstrip("-").isdigit() for key in column.classes if key not in label.classes)
    calls = known if len(known) > 1 and rest_are_words else column.classes
    return as_classes(calls, label.classes) or {}


def rows_called_high(calls: Calls, score: Column, lower_is_positive: bool) -> Subset | None:
    """For calls in words of their own, such as allow and block, the rows on the flagged side of their cut."""
    found = separation(calls.column, score) if calls.column.two_valued else None
    if found is None or found.fewest_rows < _ENOUGH_CALLS:
        return None
    high, low = frozenset({found.top}), frozenset(calls.column.classes) - {found.top}
    return Subset(calls.column.name, low, high) if lower_is_positive else Subset(calls.column.name, high, low)


def calls_of(score: Column, found: list[Calls]) -> list[Calls]:
    """With several models, each score goes with the calls whose name it shares."""
    named_alike = [calls for calls in found if score.name in calls.owners]
    return named_alike or [calls for calls in found if calls.column.title.shares_topic(score.title)] or found


def calls_that_could_cut(score: Column, found: list[Calls]) -> list[Calls]:
    """Another model's calls can follow this score too, if both rank alike. Those at the usual cut come first."""
    own = [calls for calls in found if score.name in calls.owners]
    own = own or calls_of(score, [calls for calls in found if not calls.owners])
    return sorted(own, key=lambda calls: not _made_at_the_usual_cut(calls, score))


def _made_at_the_usual_cut(calls: Calls, score: Column) -> bool:
    found = separation(calls.column, score, calls.meanings)
    usual = 0.5 if score.within_unit else 0.0
    return found is not None and found.highest_below <= usual <= found.lowest_above


def could_be_confidence(score: Column, classes: int) -> bool:
    """The winning class's probability is never below an even share, as a fraction, a percentage or a logarithm."""
    if not len(score.known):
        return False
    low, high = score.known.min(), score.known.max()
    even_share = 1 / max(classes, 2)
    if score.within_unit:
        return bool(low >= even_share - _ROUNDING)
    in_percent = low >= 100 * even_share and high <= 100
    as_logarithm = low >= math.log(even_share) - _ROUNDING and high <= 0
    return bool(in_percent or as_logarithm) and score.title.has(vocabulary.CONFIDENCE)


def calls_to_convert_by(given: Given, label: Label, score: Column, found: list[Calls]) -> Calls | None:
    """The calls in which a score is the confidence. None if it is a real score, as it is if one cut gives them."""
    possible = _possible_calls(given, label, score, found)
    if not possible:
        return None
    for calls in possible:
        if len(calls.column.classes) < 2 or separation(calls.column, score, calls.meanings):
            return None

    calls = possible[0]
    if not calls.meanings:
        obstacle = f"its values are not those of {quoted(label.name)}"
    elif len(label.classes) > 2:
        obstacle = "there are more than two classes"
    elif not score.within_unit:
        obstacle = "it is not a probability"
    elif len(possible) > 1 and not says_predicted(calls.column.title):
        obstacle = f"{quoted(possible[-1].column.name)} could be the prediction too"
    else:
        return calls
    raise Question(
        f"{quoted(score.name)} looks like the confidence in the class that {quoted(calls.column.name)} predicts, "
        f"and cannot be turned into a score for one class because {obstacle}.",
        "Save the positive class's own probability, with the class in its name, and pass it to --score.",
        label.name,
    )


def _possible_calls(given: Given, label: Label, score: Column, found: list[Calls]) -> list[Calls]:
    """Real scores can all be high, so a vaguely named column counts only if the score is like a confidence too."""
    named_confidence = score.title.has(vocabulary.CONFIDENCE)
    like_a_confidence = named_confidence or (score.within_unit and score.known.min() < _REACHES_HALF)
    possible = [calls for calls in calls_of(score, found) if calls.plain or like_a_confidence]
    if not possible and named_confidence:
        unnamed = [each for each in given.beside_the_scores if each.two_valued and each.name != label.name]
        unnamed = [each for each in unnamed if not translation(each, label.column)]
        possible = [Calls(each, _meanings(each, label), plain=False) for each in unnamed]

    readable = [calls for calls in possible if calls.meanings]
    surely_calls = [calls for calls in possible if calls.plain and not calls.column.title.topic]
    possible = readable or surely_calls
    return [calls for calls in possible if says_predicted(calls.column.title)] or possible
