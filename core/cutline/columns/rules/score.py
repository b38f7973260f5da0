"""Evidence that a column holds a model's scores."""

from dataclasses import dataclass, field

from cutline.base.text import quoted
from cutline.columns.column import Column
from cutline.columns.evidence import Evidence, Strength
from cutline.columns.rules.calls import says_predicted
from cutline.columns.rules.class_scores import ClassScore, is_class_list
from cutline.columns.rules.label import is_event
from cutline.tables import vocabulary as words
from cutline.tables.names import Name, is_number

_SURE_WORDS = words.PROBABILITY | words.SCORE | words.LOGIT | words.PREDICTED
_VAGUE_WORDS = words.VAGUE_SCORE | words.CONFIDENCE
_TOO_COMMON = frozenset({"p", "pr", "pd", "distance", "margin", "odds"})
"""In a longer name, these say nothing."""
_IN_A_PLAIN_NAME = _SURE_WORDS | _VAGUE_WORDS | words.FILLER | {"y", "model", "class", "label", "positive", "pos"}


@dataclass(frozen=True)
class ScoreContext:
    """What a column is judged beside. It is empty before the label is known."""

    label: Name | None = None
    by_class: dict[Column, ClassScore] = field(default_factory=dict)
    positive: str | None = None
    """The positive class, if --positive or convention gives it."""


def could_be_a_score(column: Column) -> bool:
    """Nothing rules it out. A plain name stands even over text, so that the message can be about that text."""
    name = column.title
    about_the_score = name.has(words.MISFIT) and name.has(_SURE_WORDS | words.MODEL)
    if name.says_other_number or about_the_score:
        return False
    if is_class_list(name) or name.has(words.WEIGHT) or _is_chance_of_the_truth(name):
        return False
    if _is_plain(name) and name.says_score and not name.has({"label", "class"}):
        return True
    if column.numbers is None or column.constant or column.id_like:
        return False
    hard_calls = column.two_valued or (says_predicted(name) and column.categorical and not name.says_score)
    return not hard_calls


def _is_chance_of_the_truth(name: Name) -> bool:
    """prob_true_label is worked out from the label, so it cannot have predicted it."""
    return name.has(words.TRUTH | {"correct", "gold"}) and name.has(words.LABEL | {"class"})


def _is_plain(name: Name) -> bool:
    return all(word in _IN_A_PLAIN_NAME or is_number(word) for word in name.words)


def named_for_a_class(column: Column, context: ScoreContext) -> Evidence | None:
    """p_cat, prob_1, or just spam"""
    found = context.by_class.get(column)
    if found is None:
        return None
    if context.positive not in (None, found.key):
        return Evidence(Strength.TELLING_WORD, "it is named for a class")
    strength = Strength.LINKED if found.bare else Strength.EXPLICIT_NAME
    return Evidence(strength, "it is named for the positive class")


def name_is_plain(column: Column, context: ScoreContext) -> Evidence | None:
    """score, y_prob, a continuous y_pred; and, more vaguely, risk and confidence"""
    name = column.title
    if not name.words or not _is_plain(name) or column in context.by_class:
        return None
    if name.has(_SURE_WORDS - {"logprob"}):
        return Evidence(Strength.PLAIN_NAME, "that is a plain name for a score")
    if name.has(_VAGUE_WORDS | {"model"}):
        return Evidence(Strength.VAGUE_NAME, "that is a common name for a score")
    return None


def name_holds_a_word_for_a_score(column: Column, context: ScoreContext) -> Evidence | None:
    """xgb_score, p_default. In whole numbers, as credit_score is, it is as likely to be a feature."""
    name = column.title
    if _is_plain(name):
        return None
    if name.has(_SURE_WORDS) or says_p(column):
        counts_points = not column.fractional and not name.has(words.MODEL | words.CALLER | _VAGUE_WORDS)
        strength = Strength.TYPICAL_VALUES if counts_points else Strength.TELLING_WORD
        return Evidence(strength, "its name holds a word for a score")
    named_for_an_event = column.within_unit and len(name.words) == 1 and is_event(name.words[0])
    if column.fractional and (named_for_an_event or name.has(_VAGUE_WORDS - _TOO_COMMON)):
        return Evidence(Strength.VAGUE_NAME, "its name hints at a score")
    return None


def says_p(column: Column) -> bool:
    """p_default and jury_p, if they could be probabilities."""
    return column.title.has({"p"}) and column.within_unit and column.fractional


def named_for_a_model(column: Column, context: ScoreContext) -> Evidence | None:
    """xgb, svm_decision, model_a"""
    name = column.title
    if column.fractional and name.has(words.MODEL | {"model"}) and not _is_plain(name):
        return Evidence(Strength.TELLING_WORD, "it is named for a model")
    return None


def named_for_the_label(column: Column, context: ScoreContext) -> Evidence | None:
    """default_probability beside default"""
    name, label = column.title, context.label
    if label is None or not label.topic or column in context.by_class:
        return None
    about_the_label = label.is_about_the_same_as(name)
    a_score = name.has(_SURE_WORDS | _VAGUE_WORDS) or (column.fractional and column.within_unit)
    if about_the_label and a_score:
        return Evidence(Strength.LINKED, f"it is named for {quoted(label.text)}")
    return None


def values_are_scores(column: Column, context: ScoreContext) -> Evidence | None:
    if column.numbers is None:
        return None
    numbered_feature = column.title.has(words.FEATURE) and column.title.words != column.title.without_numbers
    says_otherwise = numbered_feature or column.title.has(words.MISFIT | words.ATTRIBUTE)
    if column.within_unit and column.fractional and not says_otherwise:
        return Evidence(Strength.TYPICAL_VALUES, "its values could be probabilities")
    return Evidence(Strength.POSSIBLE_VALUES, "it holds numbers")


RULES = (
    named_for_a_class,
    name_is_plain,
    name_holds_a_word_for_a_score,
    named_for_a_model,
    named_for_the_label,
    values_are_scores,
)
