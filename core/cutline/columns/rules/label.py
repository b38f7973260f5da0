"""Evidence that a column holds the truth."""

from dataclasses import dataclass

from cutline.base.text import quoted
from cutline.columns.classes import class_key, conventional
from cutline.columns.column import Column
from cutline.columns.evidence import Evidence, Strength
from cutline.columns.rules.calls import says_predicted
from cutline.columns.rules.class_scores import is_class_list, scores_by_class
from cutline.tables import vocabulary as words
from cutline.tables.names import Name, is_number, name_of, same_stem

_MOST_CLASSES_UNNAMED = 10
_ABOUT_CLASSES = words.LABEL | words.OUTCOME
_IN_A_PLAIN_NAME = words.TRUTH | words.VOUCHED | _ABOUT_CLASSES | words.FILLER
_KINDS_OF_CLASS = frozenset({"name", "names", "id", "idx", "index", "text", "str"})
"""As in label_name: the same label, spelled another way."""


@dataclass(frozen=True)
class LabelContext:
    """What a column is judged beside."""

    others: list[Column]
    scores: list[Column]
    """The columns that are most likely to be scores."""
    calls: list[Column]
    """Those that are named as a model's calls."""
    positive: str | None
    saved_names: dict[str, str]
    """For columns that a join had to rename, their names in their own file."""

    def name(self, column: Column) -> Name:
        return name_of(self.saved_names.get(column.name, column.name))


def could_be_truth(column: Column, context: LabelContext) -> bool:
    """Nothing rules it out. A plain name stands even over odd values, so that the message can be about those."""
    name = context.name(column)
    if says_predicted(name) or name.says_score or is_class_list(name):
        return False
    if name_says_truth(column, context) or name_says_label(column, context):
        return column.categorical or column.empty or (name.has(words.LABEL) and len(column.classes) <= 3)
    if len(column.glimpse) > _MOST_CLASSES_UNNAMED and not name.has(_ABOUT_CLASSES | words.TRUTH):
        return False
    has_classes = column.categorical or _has_draws(column)
    return has_classes and not column.constant and not _describes_the_row(column, context)


def _has_draws(column: Column) -> bool:
    """0 and 1, with one half for a draw or a doubtful case."""
    return column.classes.keys() == {"0", "0.5", "1"}


def _describes_the_row(column: Column, context: LabelContext) -> bool:
    name = context.name(column)
    if name.has(words.TRUTH | words.LABEL) or any(rule(column, context) for rule in _LINKS):
        return False
    says_split = set(column.classes) <= words.TRAINING | words.HELD_OUT or name.has(words.TRAINING | {"split"})
    # As in gender_Male, but not in two_year_relapse.
    subject = next((word for word in name.words if word in name.topic), "")
    says_attribute = subject in words.ATTRIBUTE and not name.has(words.EVENT)
    says_other = name.has(words.EARLIER | words.MODEL_KIND | words.WEIGHT)
    return says_split or says_attribute or says_other or (name.says_id and not name.has(_ABOUT_CLASSES))


def _is_plain(name: Name, also: frozenset[str] = frozenset()) -> bool:
    return name.has_only(_IN_A_PLAIN_NAME | also)


def name_says_truth(column: Column, context: LabelContext) -> Evidence | None:
    """y_true, actual, gold_label, human_verdict"""
    name = context.name(column)
    a_judgement = _ABOUT_CLASSES | {"verdict", "decision", "answer", "judgment", "judgement", "annotation"}
    vouched_for = name.has(words.VOUCHED | {"correct"}) and name.has(a_judgement)
    spelled_otherwise = _KINDS_OF_CLASS if name.has(_ABOUT_CLASSES) else frozenset()
    if (name.has(words.TRUTH) or vouched_for) and _is_plain(name, a_judgement | spelled_otherwise | {"correct"}):
        return Evidence(Strength.EXPLICIT_NAME, "its name says that it is the truth")
    return None


def name_says_label(column: Column, context: LabelContext) -> Evidence | None:
    """label, target, gold; and, more loosely, y, class and outcome"""
    name = context.name(column)
    if not _is_plain(name):
        return None
    if name.has(words.LABEL | words.VOUCHED):
        return Evidence(Strength.PLAIN_NAME, "that is a plain name for a label")
    if name.has(words.OUTCOME):
        return Evidence(Strength.LINKED, "that is a common name for a label")
    return None


def name_holds_a_word_for_the_truth(column: Column, context: LabelContext) -> Evidence | None:
    """clf_target, Churn_real, actual_churn. In is_gold and is_human the word is only a feature's."""
    name = context.name(column)
    if len(name.words) < 2 or _is_plain(name):
        return None
    first, last = name.words[0], name.words[-1]
    vouched_for = last in words.VOUCHED and first not in ("is", "has")
    if name.has(words.LABEL) or first in words.TRUTH or last in words.TRUTH | {"outcome"} or vouched_for:
        return Evidence(Strength.TELLING_WORD, "its name holds a word for a label")
    return None


def is_event(word: str) -> bool:
    return any(same_stem(word, event) for event in words.EVENT)


def name_is_an_event(column: Column, context: LabelContext) -> Evidence | None:
    """churned, is_fraud, diagnosis"""
    if not (column.two_valued or _has_draws(column)):
        return None
    if any(map(is_event, context.name(column).words)):
        return Evidence(Strength.TELLING_WORD, "it is named for something that classifiers detect")
    return None


def a_score_is_named_for_it(column: Column, context: LabelContext) -> Evidence | None:
    """is_fraud beside fraud_score, or churned beside predicted_churned"""
    name = context.name(column)
    if name.has(words.MODEL | words.EARLIER):
        return None
    outputs = [each for each in (*context.scores, *context.calls) if each is not column]
    for output in outputs:
        if name.is_about_the_same_as(output.title):
            return Evidence(Strength.LINKED, f"{quoted(output.name)} is named for it", from_another_column=True)
    for output in outputs:
        if name.shares_topic(output.title):
            return Evidence(Strength.TELLING_WORD, f"it shares a word with {quoted(output.name)}")
    return None


def scores_are_named_for_its_classes(column: Column, context: LabelContext) -> Evidence | None:
    """yes and no beside .pred_yes and .pred_no"""
    if not 1 < len(column.classes) <= _MOST_CLASSES_UNNAMED or all(map(is_number, column.classes)):
        return None
    named = scores_by_class(context.others, column.classes)
    # Where a word as common as yes has one score, any column of yes and no would fit it.
    needed = 1 if conventional(column.classes) is None else len(column.classes)
    scored = {each.key for each in named.values() if not each.bare}
    every_class = {each.key for each in named.values()} >= set(column.classes)
    if every_class or len(scored) >= needed:
        return Evidence(Strength.LINKED, "scores are named for its classes", from_another_column=True)
    return None


def has_the_classes_that_are_predicted(column: Column, context: LabelContext) -> Evidence | None:
    """oak and elm beside a prediction of oak or elm, or beside --positive oak"""
    if conventional(column.classes) or all(map(is_number, column.classes)):
        return None
    if class_key(context.positive) in column.classes:
        return Evidence(Strength.LINKED, "it holds the class that --positive names", from_another_column=True)
    for calls in context.calls:
        if len(calls.classes) > 1 and set(calls.classes) <= set(column.classes):
            return Evidence(
                Strength.LINKED,
                f"it has the classes that {quoted(calls.name)} predicts",
                from_another_column=True,
            )
    return None


def values_are_classes(column: Column, context: LabelContext) -> Evidence | None:
    if column.flag:
        return Evidence(Strength.TYPICAL_VALUES, "its two values are those of a label")
    if column.two_valued:
        return Evidence(Strength.PLAUSIBLE_VALUES, "it has two values")
    if 1 < len(column.classes) <= _MOST_CLASSES_UNNAMED:
        return Evidence(Strength.POSSIBLE_VALUES, "it has few values")
    return None


_LINKS = (a_score_is_named_for_it, scores_are_named_for_its_classes, has_the_classes_that_are_predicted)
RULES = (
    name_says_truth,
    name_says_label,
    name_holds_a_word_for_the_truth,
    name_is_an_event,
    *_LINKS,
    values_are_classes,
)
