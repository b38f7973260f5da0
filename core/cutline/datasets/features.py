"""Which columns --fit may learn from, going by their names and the rows of an excerpt."""

from cutline.columns.classes import as_classes
from cutline.columns.column import Column
from cutline.columns.evidence import Strength, candidates
from cutline.columns.reading import Reading
from cutline.columns.relations import separation
from cutline.columns.rules import rows, score
from cutline.columns.rules.calls import says_predicted
from cutline.columns.rules.subjects import names_subjects
from cutline.tables import vocabulary as words
from cutline.tables.names import Name, name_of, same_stem

ID = "ids"
CONSTANT = "constant"
FREE_TEXT = "free text"
SCORE = "an earlier model's scores"
CALLS = "predictions"
SPLIT = "marking splits"
WEIGHT = "weights"
TWIN = "giving the label away"

_FEWEST_FREE_TEXTS = 10
_ENOUGH_ON_EACH_SIDE = 5
_ONLY_FROM_A_MODEL = words.PREDICTED | {"logit", "logits", "logodds", "oof"}
_ABOUT_A_MODEL = words.MODEL | words.EARLIER | {"model", "old", "new", "current", "prod", "legacy", "v", "ml", "ai"}
_SAYS_SPLIT = frozenset({"fold", "kfold", "folds", "split"})


def unfit_columns(columns: list[Column], reading: Reading) -> dict[str, str]:
    """Why each column that must not be a feature is left out, as one of this module's reasons."""
    label = name_of(reading.label)
    given = {name for each in reading.scores for name in each.columns}
    scores = [column for column in columns if column.name in given or _is_a_score(column, label)]
    found = {}
    for column in columns:
        if column in scores:
            found[column.name] = SCORE
        elif _holds_calls(column, reading, scores):
            found[column.name] = CALLS
        elif reason := _describes_no_case(column, reading):
            found[column.name] = reason
    return found


def _describes_no_case(column: Column, reading: Reading) -> str | None:
    is_text = column.numbers is None
    if column.name == reading.weight or rows.says_row_weight(column.title):
        return WEIGHT
    if len(column.distinct) < 2:
        return CONSTANT
    if _marks_splits(column):
        return SPLIT
    if names_subjects(column) or (column.id_like and (is_text or not column.fractional)):
        return ID
    if is_text and len(column.distinct) > max(_FEWEST_FREE_TEXTS, len(column.values) / 2):
        return FREE_TEXT
    return None


def _marks_splits(column: Column) -> bool:
    if rows.could_be_a_split(column) and rows.training_classes(column):
        return True
    name = column.title
    return name.has(_SAYS_SPLIT) and name.topic <= _SAYS_SPLIT | {"cv", "data"} and not column.fractional


def _is_a_score(column: Column, label: Name) -> bool:
    """A word is not enough, since credit_score, profit_margin and baseline_bmi are honest features."""
    name = column.title
    if column.numbers is None or not score.could_be_a_score(column):
        return False
    found = candidates([column], score.RULES, score.ScoreContext(label))
    if not found or found[0].strength < Strength.VAGUE_NAME:
        return False
    if name.has(_ONLY_FROM_A_MODEL | words.PROBABILITY):
        return True
    if column.within_unit and column.fractional:
        return name.says_score or name.has(words.VAGUE_SCORE) or _is_about_a_model(name, label, or_the_label=False)
    named_as_output = name.has(words.SCORE | _ABOUT_A_MODEL | {"risk", "decision"})
    return named_as_output and _is_about_a_model(name, label, or_the_label=name.has(words.SCORE | {"risk"}))


def _is_about_a_model(name: Name, label: Name, or_the_label: bool) -> bool:
    """It names nothing but a model and, if that is allowed, what the label names."""
    topic = [word for word in name.topic - _ABOUT_A_MODEL if len(word) > 1]
    if not or_the_label:
        return not topic
    return all(any(same_stem(word, ours) for ours in label.topic) for word in topic)


def _holds_calls(column: Column, reading: Reading, scores: list[Column]) -> bool:
    name = column.title
    if name.has(words.PREDICTED | words.LABEL) and not name.topic:
        return True
    if not column.categorical or column.constant:
        return False
    if name.has(words.PREDICTED):
        return True
    if column.two_valued and any(_is_a_cut_of(column, each) for each in scores):
        return True
    by_a_model = says_predicted(name) or name.has(words.MODEL)
    in_our_classes = as_classes(column.classes, reading.classes.keys) is not None
    about_the_label = _is_about_a_model(name, name_of(reading.label), or_the_label=says_predicted(name))
    return by_a_model and in_our_classes and about_the_label


def _is_a_cut_of(column: Column, scores: Column) -> bool:
    found = separation(column, scores)
    return found is not None and found.fewest_rows >= _ENOUGH_ON_EACH_SIDE
