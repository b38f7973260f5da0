"""Signs that the best-named column is not the truth: it is constant, the model's own output, or a feature."""

from cutline.base.errors import NoLabels
from cutline.base.text import listed, quoted, shell_word
from cutline.columns.classes import conventional
from cutline.columns.column import Column
from cutline.columns.evidence import Candidate, Strength, names_of
from cutline.columns.given import Given
from cutline.columns.question import Question
from cutline.columns.relations import (
    BEYOND_CHANCE,
    association,
    separation,
    surely_unrelated,
)
from cutline.columns.rules import label as label_rules
from cutline.tables.names import is_number

_ENOUGH_ROWS = 25
_WIDE_GAP = 0.15
"""As a share of the scores' range. A model that is really perfect leaves more than this between the classes."""
_NEAR_HALF = 0.55


class _EmptyLabel(Question, NoLabels):
    """Another column may be the label, or the labels may be still to come."""


def check_is_truth(given: Given, winner: Candidate, rivals: list[Candidate], context: label_rules.LabelContext) -> None:
    """Raise a `Question` if there is such a sign."""
    _check_not_constant(given, winner, rivals)
    _check_not_own_calls(given, winner, rivals, context)
    _check_not_a_feature(given, winner, rivals, context)


def own_calls(found: list[Candidate], context: label_rules.LabelContext) -> list[Candidate]:
    """The candidates that behave as a model's calls do, if another is named well enough to be the truth instead."""
    if len(found) < 2:
        return []
    cut = [each for each in found if any(_is_tight_cut(each.column, score) for score in context.scores)]
    best_uncut = max((each.strength for each in found if each not in cut), default=Strength.POSSIBLE_VALUES)
    own = [each for each in cut if best_uncut >= min(each.strength, _rank_to_replace(each))]

    # Tools call their own prediction "label", and save the confidence in it.
    called_label = [each for each in found if each.column.title.words == ("label",)]
    surely_the_truth = any(each.strength >= Strength.PLAIN_NAME for each in found if each not in called_label)
    if surely_the_truth and any(map(_is_confidence, context.scores)):
        own += called_label
    return own


def _rank_to_replace(candidate: Candidate) -> Strength:
    return Strength.EXPLICIT_NAME if candidate.strength == Strength.EXPLICIT_NAME else Strength.LINKED


def _is_tight_cut(column: Column, score: Column) -> bool:
    """One cut gives the column exactly, through scores too close together for it to be the truth."""
    found = separation(column, score) if column.two_valued else None
    if found is None or len(score.known) < _ENOUGH_ROWS or found.fewest_rows < 3:
        return False
    gap = found.lowest_above - found.highest_below
    return bool(gap < _WIDE_GAP * (score.known.max() - score.known.min()))


def _is_confidence(score: Column) -> bool:
    """It could be the confidence in a predicted class, and no name says otherwise."""
    generic_name = not score.title.topic and score.title.words == score.title.without_numbers
    return generic_name and score.never_below_half and not score.constant


def _check_not_constant(given: Given, winner: Candidate, rivals: list[Candidate]) -> None:
    """A file may have only negatives. But beside a column that varies, a constant is more likely a setting."""
    varied = [each for each in rivals if each.strength >= Strength.PLAUSIBLE_VALUES]
    if varied and not winner.column.classes:
        raise _EmptyLabel(
            f"{quoted(winner.column.name)} has no labels in it.", "If another column has, pass it to --label."
        )
    if winner.column.constant and varied:
        doubt = f"{quoted(winner.column.name)} is the same in every row."
        raise Question(f"{doubt} Is the true label {listed(names_of(varied), 'or')}?", "Pass --label COLUMN.")


def _check_not_own_calls(
    given: Given, winner: Candidate, rivals: list[Candidate], context: label_rules.LabelContext
) -> None:
    column = winner.column
    if winner.strength == Strength.EXPLICIT_NAME or given.table.truth_columns:
        return
    rivals = [each for each in rivals if each.strength >= Strength.PLAUSIBLE_VALUES]
    for score in context.scores:
        if _is_tight_cut(column, score):
            sign = f"one cut of {quoted(score.name)} gives {quoted(column.name)} exactly"
        elif not context.calls and _looks_like_pipeline_output(column, score, rivals):
            sign = f"{quoted(score.name)} is never below 0.5"
        else:
            continue
        doubt = (
            f"{given.table.name} may be a model's own output: {sign}, "
            f"so {quoted(column.name)} may be the prediction and not the truth."
        )
        if rivals:
            raise which_label(given, doubt, [*rivals, winner])
        way_out = f"Name the true labels with --labels-file. If these are they, pass --label {shell_word(column.name)}."
        raise Question(doubt, way_out)


def _looks_like_pipeline_output(column: Column, score: Column, rivals: list[Candidate]) -> bool:
    """A predicted class, and the confidence in it."""
    if not (column.title.has({"label", "class"}) and _is_confidence(score)):
        return False
    in_words = not all(is_number(key) or key in ("true", "false") for key in column.classes)
    if in_words or any(each.column.classes.keys() == column.classes.keys() for each in rivals):
        return True
    # Real scores can all be high, as when only alerts were saved. They then rise with the positive class.
    pair = conventional(column.classes)
    rise = association(column, pair.positive, score) if pair else None
    return rise is not None and rise.standard_errors < BEYOND_CHANCE and bool(score.known.min() < _NEAR_HALF)


def _check_not_a_feature(
    given: Given, winner: Candidate, rivals: list[Candidate], context: label_rules.LabelContext
) -> None:
    """With no plain name to go by, a column that the scores are clearly not about is not taken in silence.

    This can only turn a choice into a question. It never picks a column, a class or a direction.
    """
    column = winner.column
    outputs = [*context.scores, *context.calls]
    if winner.strength >= Strength.LINKED or given.options.fit or not (column.two_valued and outputs):
        return
    flags = [each for each in rivals if each.column.flag and not grades_calls(each.column)]
    own_link = _closest_link(column, outputs)
    closer = [each for each in flags if _closest_link(each.column, outputs) > max(own_link, BEYOND_CHANCE)]
    if closer and _can_be_judged(column, outputs):
        doubt = f"The name of {quoted(column.name)} suits a label, but the scores follow another column more closely."
        raise which_label(given, doubt, [winner, *closer])

    well_named = column.says_positive and any(map(label_rules.is_event, column.title.words))
    # A file of labels holds a label somewhere, and so does a file of two bare columns.
    must_be_here = given.table.truth_columns or (len(given.table.columns) == 2 and column.title.made_up)
    if not (well_named or must_be_here) and all(surely_unrelated(column, output) for output in outputs):
        raise no_label(given, f"{quoted(column.name)} has two values, but the scores hardly differ between them.")


def _can_be_judged(column: Column, outputs: list[Column]) -> bool:
    return any(association(column, max(column.classes), output) is not None for output in outputs)


def _closest_link(column: Column, outputs: list[Column]) -> float:
    """In standard errors, and 0 if there are too few rows to tell."""
    links = [association(column, max(column.classes), output) for output in outputs]
    return max((abs(link.standard_errors) for link in links if link), default=0)


def grades_calls(column: Column) -> bool:
    """A column that says whether the model was right is no rival to the truth that it was worked out from."""
    return column.title.has({"correct"})


def which_label(given: Given, doubt: str, offered: list[Candidate]) -> Question:
    ask = f"Which column of {given.table.name} holds the true label, {listed(names_of(offered), 'or')}?"
    return Question(f"{doubt} {ask}".strip(), "Pass --label COLUMN.")


def no_label(given: Given, detail: str) -> Question:
    ask = f"No column of {given.table.name} looks like a true label. {detail}".strip()
    if given.table.truth_columns:
        return Question(ask, "Pass --label COLUMN.")
    return Question(ask, "Pass --label COLUMN, or --labels-file FILE if the truth is in another file.")
