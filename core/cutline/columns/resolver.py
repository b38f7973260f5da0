"""The one resolver: from an excerpt and the options to a `Reading`, or else a `Question`.

The rules in `rules/` give evidence, `label.py` and `scores.py` weigh it, and this puts the choices together.
"""

from dataclasses import dataclass, replace

from cutline.base import notes
from cutline.base.options import Options
from cutline.columns.calls import (
    Calls,
    calls_that_could_cut,
    calls_to_convert_by,
    could_be_confidence,
    find_calls,
    rows_called_high,
)
from cutline.columns.classes import conventional
from cutline.columns.column import Column
from cutline.columns.excerpt import Excerpt
from cutline.columns.explanation import notes_on_facts, notes_on_guesses, reasons_for
from cutline.columns.given import Given, ScoreColumns
from cutline.columns.label import Label, choose_label
from cutline.columns.positive import Positive, positive_for, stated_positive, unusual_class, usual_positive, which_class
from cutline.columns.question import Question
from cutline.columns.reading import Classes, Reading, Score, StackedModel
from cutline.columns.row_roles import find_row_roles
from cutline.columns.rules.class_scores import ClassScore, scores_by_class
from cutline.columns.rules.score import ScoreContext
from cutline.columns.scores import ChosenScores, choose_scores
from cutline.tables import vocabulary

_MOST_WATCHED = 20
_FOUND_AFRESH = ("split", "models", "cluster")
"""No option spells these out, and a filter can change them."""


@dataclass(frozen=True)
class Choice:
    """A reading, and what the rest of a table must be like for it to stand."""

    reading: Reading
    watched: dict[str, frozenset[str]]
    """Columns that must have no other classes than these."""
    tentative: bool
    """It cannot be trusted until the whole table has been surveyed."""


def choose_reading(excerpt: Excerpt, options: Options, earlier: Reading | None = None) -> Choice:
    """Decide which column is which. An `earlier` reading of the same source stands while it still fits."""
    if earlier is not None and _still_fits(earlier, excerpt, options):
        return _as_before(choose_reading(excerpt, earlier.spelled_out(options)), earlier)
    try:
        return _resolve(Given.of(excerpt, options))
    except Question as question:
        question.columns = excerpt.previews if excerpt.complete else ()
        raise


def _still_fits(earlier: Reading, excerpt: Excerpt, options: Options) -> bool:
    """The table has the same columns and no new class, and no option gives a score another role."""
    if tuple(excerpt.columns) != earlier.columns:
        return False
    costs = {excerpt.table.match(cost) for cost in (options.cost_fp, options.cost_fn) if cost}
    same_classes = excerpt.columns[earlier.label].classes.keys() <= earlier.classes.keys
    return same_classes and costs.isdisjoint(earlier.saved_scores)


def _as_before(choice: Choice, earlier: Reading) -> Choice:
    """Spelling a reading out makes it look given, so its reasons and guesses are put back."""
    now = choice.reading
    guesses = [note for note in earlier.notes if isinstance(note, notes.OnAGuess)]
    facts = [note for note in now.notes if not isinstance(note, notes.OnAGuess)]
    reasons = [reason for reason in earlier.reasons if reason.role not in _FOUND_AFRESH]
    reasons += [reason for reason in now.reasons if reason.role in _FOUND_AFRESH]
    return replace(choice, reading=replace(now, reasons=tuple(reasons), notes=(*guesses, *facts)))


def _resolve(given: Given) -> Choice:
    label = choose_label(given)
    beside = [column for column in given.beside_the_scores if column.name != label.name]
    by_class = scores_by_class([*given.score_columns, *beside], label.classes, label.aliases)
    calls = find_calls(given, label)
    chosen = _choose_scores(given, label, by_class, calls)
    columns = [score.column for score in chosen.scores]
    positive = positive_for(given, label, chosen.scores, by_class, calls)
    rows = find_row_roles(given, label)

    unsettled = [column for column in columns if column not in by_class and _could_be_confidence(column, label)]
    scores = [_score(given, label, positive, each, calls, each.column in unsettled) for each in chosen.scores]
    stacked = _stacked(scores, rows.models, calls, positive)
    classes = _classes(given, label, positive)
    reading = Reading(
        columns=tuple(given.excerpt.columns),
        label=label.name,
        scores=tuple(dict.fromkeys(stacked or scores)),
        classes=classes,
        weight=rows.weight,
        count=given.count,
        cluster=rows.cluster,
        cost_fp=given.cost_fp,
        cost_fn=given.cost_fn,
        where=given.options.where or None,
        training=rows.training,
        reasons=(*reasons_for(given, label, chosen, scores, positive), *rows.reasons),
        notes=(
            *notes_on_guesses(given, label, chosen, scores, positive),
            *notes_on_facts(given, label, scores, classes),
            *rows.notes,
        ),
    )
    if given.excerpt.complete:
        return Choice(reading, watched={}, tentative=False)

    watched = [*rows.watched, *_could_come_alive(given, label)]
    might_convert = bool(unsettled) and (bool(calls) or any(column.empty for column in watched))
    misleading = _sorted_rows_could_mislead(given, label, columns, rests_on_values=bool(calls))
    tentative = positive.from_calls or might_convert or misleading or len(watched) > _MOST_WATCHED
    return Choice(reading, {column.name: frozenset(column.classes) for column in watched}, tentative)


def _choose_scores(given: Given, label: Label, by_class: dict[Column, ClassScore], calls: list[Calls]) -> ChosenScores:
    expected = stated_positive(given, label) or usual_positive(label)
    several_are_scored = len({named.key for named in by_class.values()}) > 1
    if expected is None and several_are_scored and not (given.scores or given.options.fit):
        expected = unusual_class(label)
        if expected is None:
            raise which_class(label, [])
    context = ScoreContext(label.column.title, by_class, expected.key if expected else None)
    return choose_scores(given, label, context, calls)


def _could_be_confidence(column: Column, label: Label) -> bool:
    return could_be_confidence(column, len(label.classes))


def _score(
    given: Given, label: Label, positive: Positive, chosen: ScoreColumns, found: list[Calls], could_convert: bool
) -> Score:
    column = chosen.column
    score = Score(column.name, given.says_lower(chosen), minus=chosen.minus.name if chosen.minus else None)
    if could_convert and (calls := calls_to_convert_by(given, label, column, found)):
        return replace(score, calls=calls.rows_called(positive.key), converted=True)

    if len(label.classes) > 2:
        return score
    own = calls_that_could_cut(column, found)
    readable = [calls for calls in own if calls.meanings]
    for calls in readable:
        if top := calls.class_above_the_cut(column):
            # A user who names the score and the class has said which way it runs.
            all_given = bool(given.scores and given.options.positive)
            runs_down = top != positive.key and calls.plain and not all_given
            lower = score.lower_is_positive or runs_down
            return replace(score, calls=calls.rows_called(positive.key), lower_is_positive=lower)
    for calls in own:
        if called := rows_called_high(calls, column, score.lower_is_positive):
            return replace(score, calls=called)
    return score


def _stacked(scores: list[Score], models: list[StackedModel], found: list[Calls], positive: Positive) -> list[Score]:
    """Each model may have made its calls at a cut of its own, which their rows together do not show."""
    plain = [calls.rows_called(positive.key) for calls in found if calls.plain and calls.meanings]
    if len(plain) == 1:
        scores = [replace(score, calls=score.calls or plain[0]) for score in scores]
    return [replace(score, stacked=model) for model in models for score in scores]


def _classes(given: Given, label: Label, positive: Positive) -> Classes:
    name = label.classes.get(positive.key, given.options.positive or positive.key)
    others = {key: shown for key, shown in label.classes.items() if key != positive.key}
    pair = conventional(label.classes)
    if not others and pair and positive.key == pair.positive:
        others = {pair.negative: pair.negative}
    negative_name = next(iter(others.values())) if len(others) == 1 else f"not {name}"
    return Classes(positive.key, frozenset(others), name, negative_name, label.ignored, label.missing_key)


def _sorted_rows_could_mislead(given: Given, label: Label, scores: list[Column], rests_on_values: bool) -> bool:
    """The first rows of a sorted table are unlike the rest, which matters wherever values helped to decide."""
    rivals = []
    if not given.scores:
        others = [column for column in given.beside_the_scores if column not in scores][:_MOST_WATCHED]
        rivals = [each for each in others if each.title.says_score or (each.within_unit and each.fractional)]
    if not (rests_on_values or rivals or not label.by_plain_name):
        return False
    return label.column.constant or any(column.in_order for column in (*scores, *rivals))


def _could_come_alive(given: Given, label: Label) -> list[Column]:
    """Columns that have not varied so far, and would have to be weighed if they did."""
    telling = vocabulary.KNOWN | vocabulary.MODEL
    still = [column for column in given.free if column.name != label.name]
    # While the label has not varied, any of them could be its twin, whose words a score may be named for.
    if label.by_plain_name and not label.column.constant:
        still = [column for column in still if column.title.has(telling)]
    return [column for column in still if column.constant and not column.values.dtype.is_nested()]
