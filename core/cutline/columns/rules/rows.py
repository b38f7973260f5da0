"""Columns that say how rows count: their weight, whether the model was trained on them, and whose scores they hold."""

import re

from cutline.columns.classes import conventional
from cutline.columns.column import FEW_VALUES, Column
from cutline.tables import vocabulary as words
from cutline.tables.names import Name, is_number, name_of

_ONLY_A_WEIGHT = frozenset({"ipw", "iptw", "pweight", "pweights"})
_FOR_A_SPLIT = frozenset({"split", "subset", "partition", "set", "dataset", "data", "phase", "sample", "cohort"})
_BESIDE_A_MODEL_KIND = frozenset({"name", "id", "type", "version", "key", "label", "variant", "ml"})


def says_row_weight(name: Name) -> bool:
    """sample_weight, but not weight, which may be in kilograms."""
    of_a_row = name.has(words.WEIGHT) and name.has(words.OF_A_ROW) and name.has_only(words.WEIGHT | words.OF_A_ROW)
    return of_a_row or "".join(name.words) in _ONLY_A_WEIGHT


def may_say_row_weight(name: Name) -> bool:
    return name.has(words.WEIGHT) and name.has_only(words.WEIGHT)


def could_be_a_split(column: Column) -> bool:
    """Its name, or its first values, are about training and testing."""
    if _flags_a_split(column.title) or (column.title.has({"split"}) and column.constant):
        return True
    return bool(column.glimpse) and all(_is_part_of_a_split(key) for key in column.glimpse)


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
    held_out = any(name_of(key).has(words.HELD_OUT) for key in others) or column.title.has({"split"})
    return training if others and held_out else frozenset()


def _flags_a_split(name: Name) -> bool:
    """is_train, in_test_set"""
    about_a_part = words.TRAINING | {"test", "holdout", "validation"}
    says_whether = name.words[:1] in (("is",), ("in",)) or name.has(words.TRAINING)
    return says_whether and name.has(about_a_part) and name.has_only(about_a_part | _FOR_A_SPLIT | {"is", "in"})


def _is_part_of_a_split(key: str) -> bool:
    return len(key) < 40 and name_of(key).has(words.TRAINING | words.HELD_OUT) and len(name_of(key).topic) < 2


def _is_training(key: str) -> bool:
    """train_oof holds scores from folds that did not see the row."""
    name = name_of(key)
    return name.has(words.TRAINING) and not name.has({"oof", "cv", "not", "non"})


def says_model(name: Name) -> bool:
    """model, method, model_name"""
    return name.has(words.MODEL_KIND) and name.has_only(words.MODEL_KIND | _BESIDE_A_MODEL_KIND)


def are_names_of_models(keys: frozenset[str]) -> bool:
    """xgboost and logistic. Language models are left out, since they also name what wrote a text that was scored."""

    def is_model(key: str) -> bool:
        if is_number(key) or len(key) > 40 or len(key.split()) > 4:
            return False
        run_together = re.search("forest|regression|boost|bayes|classifier", key)
        return bool(run_together) or name_of(key).has(words.MODEL - {"gpt", "gb", "dt", "ann", "tree", "forest"})

    return sum(map(is_model, keys)) > len(keys) / 2
