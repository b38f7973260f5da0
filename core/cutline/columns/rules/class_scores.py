"""Which scores are named for a class, as p_cat, .pred_yes and prob_1 are."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from cutline.columns.classes import conventional
from cutline.columns.column import Column
from cutline.columns.relations import sum_to_one
from cutline.tables import vocabulary as words
from cutline.tables.names import Name, is_number, name_of, same_stem

_MOST_WORDS_IN_A_CLASS = 6
_FOR_A_SCORE = words.PROBABILITY | words.SCORE | words.LOGIT | words.VAGUE_SCORE | words.CONFIDENCE | words.PREDICTED
_IN_A_GENERIC_NAME = _FOR_A_SCORE | words.FILLER | {"y", "class", "label", "raw", "is"}

Stem = tuple[str, ...]
"""What is left of a name without its class."""


@dataclass(frozen=True)
class ClassScore:
    key: str
    stem: Stem
    spelled: str
    """The class, as the name has it."""

    @property
    def bare(self) -> bool:
        """Nothing in the name says that it is a score."""
        return _is_bare(self.stem)


def _is_bare(stem: Stem) -> bool:
    return not any(word in _FOR_A_SCORE for word in stem)


def is_class_list(name: Name) -> bool:
    """An item of a list of class names, which gives the order of a list of scores."""
    return bool(re.search(r"(classes|labels|names)\.\d+$", name.text, re.IGNORECASE))


def scores_by_class(
    columns: list[Column], classes: Collection[str], aliases: Mapping[str, str] | None = None
) -> dict[Column, ClassScore]:
    """The scores that are named for one of these classes or, in an otherwise generic name, by one of its aliases."""
    keys = list(dict.fromkeys([*classes, *(conventional(classes) or ())]))
    spellings = {_spelling(key): key for key in keys}
    other_spellings = {_spelling(alias): key for alias, key in (aliases or {}).items()}
    columns = _without_misleading_positions(columns)

    families: dict[Stem, dict[Column, ClassScore]] = defaultdict(dict)
    for column in columns:
        found = _class_in(column.title, spellings, keys) or _alias_in(column.title, other_spellings, keys)
        if found and _holds_scores(column, found):
            families[found.stem][column] = found

    named: dict[Column, ClassScore] = {}
    for stem, family in families.items():
        # A bare pos may be a feature and true_prob may be anything, unless the other class makes up the rest.
        by_own_name = any(_class_in(column.title, spellings, keys) for column in family)
        loosely_named = _is_bare(stem) or any(found.spelled == "true" for found in family.values())
        surely_scores = by_own_name or not loosely_named or sum_to_one(list(family))
        if surely_scores and _numbers_are_classes(stem, family, columns):
            named |= family
    return {column: named[column] for column in columns if column in named}


def _spelling(text: str) -> str:
    return "".join(name_of(text).words)


def _without_misleading_positions(columns: list[Column]) -> list[Column]:
    """A position in a list is not a class where the file lists its classes in an order of its own."""
    class_lists = [column for column in columns if is_class_list(column.title)]
    in_own_order = any(not column.name.endswith(f".{key}") for column in class_lists for key in column.classes)
    if in_own_order:
        return [column for column in columns if not column.name.rpartition(".")[2].isdigit()]
    return [column for column in columns if column not in class_lists]


def _class_in(name: Name, spellings: Mapping[str, str], keys: list[str]) -> ClassScore | None:
    """The class that a name holds, by its longest spelling."""
    found = name.words
    for length in range(min(len(found), _MOST_WORDS_IN_A_CLASS), 0, -1):
        for start in range(len(found) - length, -1, -1):
            before, spelled, after = found[:start], "".join(found[start : start + length]), found[start + length :]
            key = _key_for(spelled, spellings)
            if key is None or _only_looks_like_a_class(spelled, after):
                continue
            if before and before[-1] in words.NEGATION and len(keys) == 2:
                (opposite,) = set(keys) - {key}
                return ClassScore(opposite, before[:-1] + after, spelled)
            return ClassScore(key, before + after, spelled)
    return _class_in_unspaced_script(name, spellings)


def _key_for(spelled: str, spellings: Mapping[str, str]) -> str | None:
    if spelled in spellings:
        return spellings[spelled]
    alike = {
        key for spelling, key in spellings.items() if same_stem(spelled, spelling) or _is_initial(spelling, spelled)
    }
    return alike.pop() if len(alike) == 1 else None


def _is_initial(letter: str, word: str) -> bool:
    """As M is of malignant. Y, N, T and F have meanings of their own."""
    return (
        len(letter) == 1 and letter not in "yntf" and word.startswith(letter) and word in words.EVENT | words.ORDINARY
    )


def _only_looks_like_a_class(spelled: str, after: Stem) -> bool:
    """Neither y_score nor prob_true_label names a class."""
    if spelled == "y":
        return bool(after)
    return spelled == "true" and after[:1] in (("label",), ("class",))


def _class_in_unspaced_script(name: Name, spellings: Mapping[str, str]) -> ClassScore | None:
    text = name.text.casefold()
    inside = [spelling for spelling in spellings if not spelling.isascii() and spelling in text]
    if not inside:
        return None
    longest = max(inside, key=len)
    return ClassScore(spellings[longest], name_of(text.replace(longest, " ")).words, longest)


def _alias_in(name: Name, spellings: Mapping[str, str], keys: list[str]) -> ClassScore | None:
    found = _class_in(name, spellings, keys)
    if found is None:
        return None
    in_a_generic_name = all(word in _IN_A_GENERIC_NAME | words.MODEL for word in found.stem)
    return found if in_a_generic_name else None


def _holds_scores(column: Column, found: ClassScore) -> bool:
    if column.title.made_up or column.title.says_other_number or column.numbers is None:
        return False
    if found.bare:
        return column.fractional and column.within_unit and not column.title.has(words.FEATURE)
    is_a_class_itself = column.title.has(words.LABEL | words.PREDICTED) and not column.fractional
    return column.title.says_score or not is_a_class_itself


def _numbers_are_classes(stem: Stem, family: dict[Column, ClassScore], columns: list[Column]) -> bool:
    """A number is a class in p0 and p1, but not in model_1, or in score_1 beside score_2."""
    if not any(is_number(found.spelled) for found in family.values()):
        return True
    numbered = [column for column in columns if _is_numbered(column.title, stem)]
    if len(numbered) > 1:
        whole_family = len(family) == len(numbered)
        return whole_family and (sum_to_one(list(family)) or says_logits(stem))
    inside_a_list = re.search(r"\.\d+\.", next(iter(family)).name)
    return bool(stem) and set(stem) <= _IN_A_GENERIC_NAME | words.MODEL and not _is_bare(stem) and not inside_a_list


def _is_numbered(name: Name, stem: Stem) -> bool:
    """Whether a name is this stem and one number."""
    found = name.words
    return any(is_number(word) and found[:index] + found[index + 1 :] == stem for index, word in enumerate(found))


def says_logits(stem: Stem) -> bool:
    """Whether a pair of such columns ranks rows by its difference."""
    return any(word in words.LOGIT | {"raw", "log", "output", "outputs"} for word in stem)
