"""A model's hard calls, and what they reveal about the score beside them."""

import math
from collections.abc import Collection

import numpy as np

from cutline.base.text import quoted
from cutline.columns.classes import as_classes
from cutline.columns.excerpt import Column
from cutline.columns.question import Question
from cutline.columns.reading import Conversion
from cutline.tables import names


def could_be_confidence(score: Column, classes: int) -> bool:
    """The winning class's probability is never below an even share, as a fraction, a percentage or a logarithm."""
    if not len(score.known):
        return False
    low, high, even = score.known.min(), score.known.max(), 1 / max(classes, 2)
    rescaled = (low >= 100 * even and high <= 100) or (low >= math.log(even) - 1e-3 and high <= 0)
    return bool((low >= even and high <= 1) or (rescaled and names.is_confidence(score.name)))


def find_conversion(
    score: Column, calls: list[Column], label: Column, classes: Collection[str], positive: str
) -> Conversion | None:
    """None if one cut of the score gives the calls, as it does for a real score."""
    # With several models, each score goes with the calls whose name it shares.
    calls = [call for call in calls if names.topic(call.name) & names.topic(score.name)] or calls
    meanings = {call: _meaning(call, classes) for call in calls}
    sure = names.is_confidence(score.name)
    calls = [call for call in calls if meanings[call]] or [
        call for call in calls if names.is_plain_prediction(call.name) or (sure and names.is_predicted(call.name))
    ]
    calls = [call for call in calls if names.is_predicted(call.name)] or calls
    if not calls or any(len(call.classes) < 2 or class_above_the_cut(call, score, meanings[call]) for call in calls):
        return None
    call, meaning = calls[0], meanings[calls[0]]
    causes = {
        f"its values are not those of {quoted(label.name)}": meaning is None,
        "there are more than two classes": len(classes) > 2,
        "it is not a probability": not score.within_unit,
        f"{quoted(calls[-1].name)} could be the prediction too": len(calls) > 1 and not names.is_predicted(call.name),
    }
    if meaning is None or any(causes.values()):
        raise Question(
            f"{quoted(score.name)} looks like the confidence in the class that {quoted(call.name)} predicts, and "
            f"cannot be turned into a score for one class because {next(c for c, holds in causes.items() if holds)}.",
            "Save the positive class's own probability, with the class in its name, and pass it to --score.",
            label.name,
        )
    positives = frozenset(value for value, key in meaning.items() if key == positive)
    return Conversion(call.name, positives, frozenset(meaning) - positives, frozenset(call.classes) - set(meaning))


def _meaning(call: Column, classes: Collection[str]) -> dict[str, str] | None:
    """The class that each call stands for. Words beside the classes themselves are failed calls."""
    known = [key for key in call.classes if key in classes]
    words = not any(key.lstrip("-").isdigit() for key in call.classes if key not in classes)
    return as_classes(known if len(known) > 1 and words else call.classes, classes)


def class_above_the_cut(call: Column, score: Column, among: Collection[str] | None = None) -> str | None:
    """The predicted class whose scores all lie above the others', if a single cut gives the predictions."""
    if score.numbers is None:
        return None
    known = ~np.isnan(score.numbers) & np.isin(call.keys, list(among or call.classes))
    keys, numbers = call.keys[known], score.numbers[known]
    if not len(numbers) or numbers.min() == numbers.max():
        return None
    # Rounded scores can tie across the cut, so try each class at the top.
    for top in dict.fromkeys(keys[numbers == numbers.max()]):
        above, rest = numbers[keys == top], numbers[keys != top]
        if not len(rest) or above.min() >= rest.max():
            return str(top)
    return None
