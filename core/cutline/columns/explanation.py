"""Why a reading is as it is, and what about it is worth a note."""

from dataclasses import replace

from cutline.base import notes
from cutline.base.notes import Note
from cutline.columns.given import Given
from cutline.columns.label import Label
from cutline.columns.positive import Positive
from cutline.columns.reading import Classes, Reason, Score
from cutline.columns.rules.score import says_p
from cutline.columns.scores import ChosenScores


def reasons_for(
    given: Given, label: Label, chosen: ChosenScores, scores: list[Score], positive: Positive
) -> list[Reason]:
    reasons = [Reason("label", label.name, label.reason)]
    for score, because in zip(scores, chosen.reasons, strict=True):
        reasons.append(Reason("score", score.expression, because))
    reasons.append(Reason("positive class", label.shown(positive.key), positive.reason))
    for score in _turned_round(given, chosen, scores):
        reasons.append(Reason("direction", f"low {score.column}", "the file's own predictions flag low values"))
    return reasons


def _turned_round(given: Given, chosen: ChosenScores, scores: list[Score]) -> list[Score]:
    pairs = zip(chosen.scores, scores, strict=True)
    return [score for asked, score in pairs if score.lower_is_positive and not given.says_lower(asked)]


def notes_on_guesses(
    given: Given, label: Label, chosen: ChosenScores, scores: list[Score], positive: Positive
) -> list[Note]:
    """What was chosen, where a careful user could have expected something else."""
    guess = notes.Guessed()
    only_two_columns = len(given.table.columns) == 2
    if not (label.by_plain_name or only_two_columns):
        guess = replace(guess, label=label.name)
    named_as_scores = all(each.column.title.says_score or says_p(each.column) for each in chosen.scores)
    if not (given.scores or only_two_columns or named_as_scores):
        guess = replace(guess, scores=tuple(score.expression for score in scores))
    if not positive.obvious:
        guess = replace(guess, positive=label.shown(positive.key))

    found: list[Note] = [notes.LowIsPositive(score.column) for score in _turned_round(given, chosen, scores)]
    if guess != notes.Guessed():
        found.append(guess)
    if label.passed_over or chosen.passed_over:
        found.append(notes.PassedOver(label.passed_over, chosen.passed_over))
    return found


def notes_on_facts(given: Given, label: Label, scores: list[Score], classes: Classes) -> list[Note]:
    found: list[Note] = []
    for score in scores:
        if score.converted and score.calls:
            found.append(notes.Converted(score.column, score.calls.column))
    if len(classes.other_keys) > 1:
        others = tuple(name for key, name in label.classes.items() if key in classes.other_keys)
        found.append(notes.AgainstTheRest(classes.positive_name, others))
    if label.missing_key is not None:
        found.append(notes.MissingAsClass(label.shown(label.missing_key)))
    if label.ignored:
        found.append(notes.NotALabel(label.name, tuple(sorted(label.ignored))))
    return found
