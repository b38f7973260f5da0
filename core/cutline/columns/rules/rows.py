"""Columns that say how rows count: their weight, whether the model was trained on them, and whose scores they hold."""

import re

from cutline.columns.classes import conventional
from cutline.columns.column import FEW_VALUES, Column
from cutline.tables import vocabulary as words
from cutline.tables.names import Name, is_number, name_of

_ONLY_A_WEIGHT = frozenset({"ipw", "iptw", "pweight", "pweights"})
_FOR_A_COUNT = frozenset({"n", "count", "counts", "cnt", "freq", "frequency", "rows", "nrows", "rowcount", "len"})
_FOR_A_SPLIT = frozenset({"split", "subset", "partition", "set", "dataset", "data", "phase", "sample", "cohort"})
_SAYS_SPLIT = frozenset({"split", "partition", "subset"})
_IN_A_FLAG = frozenset({"is", "was", "in", "for", "on", "used", "seen", "flag", "row"})
_SURELY_A_MODEL = words.MODEL - {"gpt", "gb", "dt", "ann", "tree", "forest"}
_LONGEST_VALUE = 40
_MOST_WORDS = 3
_BESIDE_A_MODEL_KIND = frozenset({"name", "id", "type", "version", "key", "label", "variant", "ml"})


def says_row_weight(name: Name) -> bool:
    """sample_weight, but not weight, which may be in kilograms."""
    of_a_row = name.has(words.WEIGHT) and name.has(words.OF_A_ROW) and name.has_only(words.WEIGHT | words.OF_A_ROW)
    return of_a_row or "".join(name.words) in _ONLY_A_WEIGHT


def may_say_row_weight(name: Name) -> bool:
    return name.has(words.WEIGHT) and name.has_only(words.WEIGHT)


def may_say_row_count(name: Name) -> bool:
    """As GROUP BY leaves it."""
    return "".join(name.words) in _FOR_A_COUNT


def could_be_a_split(column: Column) -> bool:
    """Its name, or one of its first values, is about training and testing."""
    if _flags_a_split(column.title) or column.title.has(_SAYS_SPLIT):
        return True
    return any(_is_training(key) or _is_held_out(key) for key in column.glimpse if not is_number(key))


def training_classes(column: Column) -> frozenset[str]:
    """The values that mark rows on which the model was trained, if other rows were held out."""
    if len(column.distinct) > FEW_VALUES:
        return frozenset()
    if _flags_a_split(column.title):
        pair = conventional(column.classes) if column.two_valued else None
        if pair is None:
            return frozenset()
        return frozenset({pair.positive if column.title.has(words.TRAINING) else pair.negative})

    training = frozenset(key for key in column.classes if _is_training(key))
    others = column.classes.keys() - training
    # A train may also be what a passenger took, beside a bus.
    held_out = any(map(_is_held_out, others)) or column.title.has(_SAYS_SPLIT)
    return training if others and held_out else frozenset()


def _flags_a_split(name: Name) -> bool:
    """is_train, used_for_training, in_test_set"""
    about_a_part = words.TRAINING | {"test", "holdout", "validation"}
    says_whether = name.words[:1] in (("is",), ("in",)) or name.has(words.TRAINING)
    return says_whether and name.has(about_a_part) and name.has_only(about_a_part | _FOR_A_SPLIT | _IN_A_FLAG)


def _is_held_out(key: str) -> bool:
    name = _short_name(key)
    return name.has(words.HELD_OUT) or name.words in (("out", "of", "sample"), ("held", "out"), ("hold", "out"))


def _is_training(key: str) -> bool:
    """train_oof holds scores from folds that did not see the row."""
    name = _short_name(key)
    says_training = name.has(words.TRAINING) or "".join(name.words) == "insample"
    return says_training and not name.has({"oof", "cv"} | words.NEGATION)


def _short_name(key: str) -> Name:
    """A value as words, or no words if it is a number or a sentence, which could hold any."""
    is_short = len(key) <= _LONGEST_VALUE and key.count(" ") < _MOST_WORDS
    return name_of(key if is_short and not is_number(key) else "")


def says_model(name: Name) -> bool:
    """model, method, run_name"""
    kinds = words.MODEL_KIND | words.TRIAL
    return name.has(kinds) and name.has_only(kinds | _BESIDE_A_MODEL_KIND)


def are_names_of_models(keys: frozenset[str]) -> bool:
    """xgboost and logistic. Language models are left out, since they also name what wrote a text that was scored."""

    def is_model(key: str) -> bool:
        name = _short_name(key)
        run_together = re.search("forest|regression|boost|bayes|classifier", name.text)
        return bool(run_together) or name.has(_SURELY_A_MODEL)

    return sum(map(is_model, keys)) > len(keys) / 2
