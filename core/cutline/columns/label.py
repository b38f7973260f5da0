"""Weighing the evidence for the label."""

from dataclasses import dataclass, replace

from cutline.base.errors import CutlineError, NoLabels
from cutline.base.text import listed, quoted
from cutline.columns.classes import MAX_CLASSES, NONE, as_classes, class_key, classes_of, conventional, synonyms
from cutline.columns.column import Column
from cutline.columns.evidence import Candidate, Strength, candidates, names_of, strongest
from cutline.columns.false_labels import check_is_truth, grades_calls, no_label, own_calls, which_label
from cutline.columns.given import Given
from cutline.columns.question import Question
from cutline.columns.relations import (
    is_winning_share_of,
    translation,
)
from cutline.columns.rules import label as label_rules
from cutline.columns.rules import score as score_rules
from cutline.columns.rules.calls import says_predicted
from cutline.tables import vocabulary
from cutline.tables.names import is_number

_MOST_SCORES_CONSULTED = 12


@dataclass(frozen=True)
class Label:
    column: Column
    classes: dict[str, str]
    """Each class's name by its key."""
    ignored: frozenset[str]
    aliases: dict[str, str]
    """Other words for the classes, by which a score may be named."""
    reason: str = "--label names it"
    passed_over: tuple[str, ...] = ()
    by_plain_name: bool = True
    calls: tuple[str, ...] = ()
    """Columns that could have been taken for it, and turned out to be a model's calls."""
    missing_key: str | None = None
    """The class that --missing-label names."""

    @property
    def name(self) -> str:
        return self.column.name

    def shown(self, key: str) -> str:
        return self.classes.get(key, key)


def choose_label(given: Given) -> Label:
    if given.label is not None:
        return _label_from(given, given.label)
    context = _context(given)
    joined = given.table.truth_columns
    pool = [_as_label(given, column) for column in given.free if not joined or column.name in joined]
    pool = [column for column in pool if label_rules.could_be_truth(column, context)]
    found = _one_of_each_twin(given, candidates(pool, label_rules.RULES, context))
    calls = own_calls(found, context)
    found = _without_settings([each for each in found if each not in calls])

    winner = _winner(given, found)
    rivals = [each for each in found if each is not winner and not each.column.constant]
    check_is_truth(given, winner, rivals, context)

    by_plain_name = winner.strength >= Strength.LINKED
    worth_naming = Strength.TELLING_WORD if by_plain_name else Strength.PLAUSIBLE_VALUES
    passed_over = [each for each in rivals if each.strength >= worth_naming and not grades_calls(each.column)]
    label = _label_from(given, winner.column)
    return replace(
        label,
        reason=winner.reason,
        passed_over=names_of(passed_over),
        by_plain_name=by_plain_name,
        calls=names_of(calls),
    )


def _context(given: Given) -> label_rules.LabelContext:
    beside = given.beside_the_scores
    return label_rules.LabelContext(
        others=[*given.score_columns, *beside],
        scores=given.score_columns or _likely_scores(beside),
        calls=[column for column in beside if says_predicted(column.title) and column.categorical],
        positive=given.options.positive,
        saved_names=dict(given.table.truth_columns),
    )


def _likely_scores(columns: list[Column]) -> list[Column]:
    """The best that can be said before the label is known."""
    named = [column for column in columns if column.title.says_score or column.title.has(vocabulary.PREDICTED)]
    for pool in (named, columns):
        possible = list(filter(score_rules.could_be_a_score, pool))
        possible = [each for each in possible if not any(is_winning_share_of(each, other) for other in named)]
        if found := strongest(candidates(possible, score_rules.RULES, score_rules.ScoreContext())):
            return [each.column for each in found if each.column.numbers is not None][:_MOST_SCORES_CONSULTED]
    return []


def _as_label(given: Given, column: Column) -> Column:
    """A value that the filter removes is no class, unless the column would then lose one of just two."""
    if not given.options.where or column.constant or column.two_valued:
        return column
    filtered = given.excerpt.filtered(column)
    # A score, too, has few values once the filter has left few rows.
    return filtered if len(column.distinct) <= MAX_CLASSES and not filtered.fractional else column


def _one_of_each_twin(given: Given, found: list[Candidate]) -> list[Candidate]:
    """Columns that say the same thing in other words are one candidate, with the evidence of them all."""

    def preference(candidate: Candidate) -> tuple[bool, int, int, str]:
        return not candidate.column.flag, -candidate.strength, -len(candidate.evidence), candidate.column.name

    kept: list[Candidate] = []
    for candidate in sorted(found, key=preference):
        twin = next((each for each in kept if _say_the_same(each, candidate)), None)
        if twin is None:
            kept.append(candidate)
        elif candidate.strength > twin.strength:
            borrowed = replace(candidate.evidence[0], reason=f"it says the same as {quoted(candidate.column.name)}")
            kept[kept.index(twin)] = replace(twin, evidence=(borrowed, *twin.evidence))
    return sorted(kept, key=lambda each: given.table.columns.index(each.column.name))


def _say_the_same(first: Candidate, second: Candidate) -> bool:
    if max(first.strength, second.strength) < Strength.PLAUSIBLE_VALUES:
        return False
    meanings = translation(first.column, second.column)
    if meanings is None:
        return False
    # is_ham and is_spam split the rows alike, and disagree about which of them are positive.
    ours, theirs = conventional(first.column.classes), conventional(second.column.classes)
    return ours is None or theirs is None or meanings[ours.positive] == theirs.positive


def _without_settings(found: list[Candidate]) -> list[Candidate]:
    """One word in every row, such as the name of the target, is no label beside a column that varies."""
    if not any(each.column.two_valued for each in found):
        return found
    return [each for each in found if not each.column.constant or all(map(_could_be_every_label, each.column.classes))]


def _could_be_every_label(key: str) -> bool:
    return is_number(key) or conventional([key]) is not None


def _is_pointed_to(candidate: Candidate) -> bool:
    return any(each.from_another_column for each in candidate.evidence)


def _is_only_an_event(column: Column) -> bool:
    """As Exited is, and IsActiveMember is not."""
    return bool(column.title.topic) and all(map(label_rules.is_event, column.title.topic))


def _winner(given: Given, found: list[Candidate]) -> Candidate:
    best = strongest(found)
    if len(best) > 1 and best[0].strength >= Strength.TELLING_WORD:
        # Between equal names, values that suit a label decide.
        two_valued = [each for each in best if each.column.two_valued]
        best = [each for each in two_valued if each.column.says_positive] or two_valued or best
    if len(best) > 1 and all(any(map(label_rules.is_event, each.column.title.words)) for each in best):
        best = [each for each in best if _is_only_an_event(each.column)] or best
    if best and best[0].strength == Strength.TELLING_WORD and not best[0].column.says_positive:
        # A telling word is not enough to prefer web and store to 0 and 1.
        best += [each for each in found if each.column.flag]
    elif len(best) == 1 and not best[0].column.says_positive and not _is_pointed_to(best[0]):
        best += [each for each in found if each.column.flag and _is_pointed_to(each)]
    only_two_columns = len(given.table.columns) == 2
    if len(best) == 1 and (best[0].strength > Strength.POSSIBLE_VALUES or only_two_columns):
        return best[0]
    if best and best[0].strength > Strength.POSSIBLE_VALUES:
        also_possible = [each for each in found if each in best or each.strength >= Strength.PLAUSIBLE_VALUES]
        raise which_label(given, "", sorted(also_possible, key=lambda each: -each.strength))
    raise no_label(given, _why_no_label(given, found))


def _why_no_label(given: Given, found: list[Candidate]) -> str:
    for column in given.free:
        if column.title.has(vocabulary.TRUTH | vocabulary.LABEL) and column.fractional and not column.title.says_score:
            return f"{quoted(column.name)} holds measurements, as in a regression, and cutline needs classes."
    return f"These have few values: {listed(names_of(found))}." if found else ""


def _label_from(given: Given, column: Column) -> Label:
    column = _as_label(given, column)
    if column in given.score_columns:
        raise CutlineError(f"{quoted(column.name)} cannot be both the label and a score.")
    if len(column.distinct) > MAX_CLASSES or (column.fractional and len(column.classes) > 2):
        raise Question(
            f"Column {quoted(column.name)} holds values such as {listed(column.distinct.head(3))}, not classes.",
            "Pass --label with a column of true classes, or leave rows out with --where.",
        )
    classes = classes_of(column.distinct, keep_none=class_key(given.options.positive) == NONE)
    if not classes:
        raise NoLabels(f"{given.table.name}: column {quoted(column.name)} has no labels in it.")
    every_key = {key for value in column.distinct if (key := class_key(value))}
    ignored = frozenset(every_key - classes.keys() - {NONE})
    missing_key = _missing_key(given, column, classes)
    if missing_key is not None:
        classes.setdefault(missing_key, given.options.missing_label or missing_key)
    return Label(column, classes, ignored, _aliases(given, column, classes), missing_key=missing_key)


def _missing_key(given: Given, column: Column, classes: dict[str, str]) -> str | None:
    """Beside a single class it may be a new one, as when only chargebacks were recorded."""
    typed = given.options.missing_label
    if typed is None:
        return None
    key = class_key(typed)
    if key is not None:
        key = (as_classes([key], classes) or {}).get(key, key)
    if key is None or (key not in classes and len(classes) > 1):
        known = listed(classes.values(), "or")
        raise Question(f"Column {quoted(column.name)} has no class {quoted(typed)}.", f"Pass --missing-label {known}.")
    return key


def _aliases(given: Given, column: Column, classes: dict[str, str]) -> dict[str, str]:
    aliases = synonyms(classes)
    pair = conventional(classes)
    if pair and not column.title.has(vocabulary.NEGATION):
        aliases |= {f"{no} {word}": pair.negative for word in column.title.topic for no in vocabulary.NEGATION}
    for other in given.free:
        if other.name != column.name and other.two_valued and not other.flag:
            aliases |= translation(other, column) or {}
    return aliases
