"""Which columns are scores, and which class each is named for."""

import re
from collections import defaultdict
from collections.abc import Collection

import numpy as np

from cutline.base.options import FITS, MAX_MODELS
from cutline.base.text import listed, shell_word
from cutline.columns.classes import conventional, is_number, synonyms
from cutline.columns.excerpt import Column
from cutline.columns.question import Question
from cutline.tables import names


def class_columns(columns: list[Column], classes: Collection[str], label: str | None = None) -> dict[Column, str]:
    """The scores that are named for a class. Given the label's name, also by other words for the class."""
    keys = list(dict.fromkeys([*classes, *(conventional(classes) or ())]))
    spellings = {"".join(names.words(key)): key for key in keys}
    aliases = {word: key for key in keys for word in synonyms(key, classes)} if label else {}
    if label and (pair := conventional(classes)) and not names.NEGATIONS & set(names.words(label)):
        aliases |= {no + word: pair[1] for word in names.topic(label) for no in names.NEGATIONS}
    # A position is not a class where the file lists its classes in an order of its own.
    listed_apart = [column for column in columns if names.is_class_list(column.name)]
    if any(not column.name.endswith(f".{key}") for column in listed_apart for key in column.classes):
        columns = [column for column in columns if not column.name.rpartition(".")[2].isdigit()]
    columns = [column for column in columns if column not in listed_apart]
    families: dict[tuple[str, ...], dict[Column, str]] = defaultdict(dict)
    for column in columns:
        found = _class_in(column.name, spellings, keys) or _class_in(column.name, aliases, keys, generic=True)
        a_label = names.label_rank(column.name) and not column.fractional
        if found and not names.is_unnamed(column.name) and not a_label and _is_score(column, found[1]):
            families[found[1]][column] = found[0]

    named: dict[Column, str] = {}
    for stem, family in families.items():
        complete = set(family.values()) >= set(keys) and len(family) > 1
        if complete and not all(column.within_unit for column in family):
            continue  # One class's logit alone is not the model's ranking.
        by_number = any(is_number(word) and word not in stem for column in family for word in names.words(column.name))
        if not by_number or _number_is_a_class(stem, list(family), columns):
            named |= family
    return named


def _number_is_a_class(stem: tuple[str, ...], family: list[Column], columns: list[Column]) -> bool:
    """As in p0 and p1, but not in model_1, or in score_1 beside score_2."""
    numbered = [
        column
        for column in columns
        if names.words(column.name) != _without_numbers(column.name) == _without_numbers(" ".join(stem))
    ]
    alone = len(numbered) == 1 and bool(stem) and names.is_generic(stem) and "model" not in stem
    alone = alone and not re.search(r"\.\d+\.", numbered[0].name)
    return alone or (len(family) == len(numbered) and sum_to_one(family))


def _without_numbers(name: str) -> tuple[str, ...]:
    return tuple(word for word in names.words(name) if not is_number(word))


def _is_score(column: Column, stem: tuple[str, ...]) -> bool:
    named = names.score_rank(column.name) > 1 or names.score_rank(" ".join(stem)) > 0
    return column.numbers is not None and (named or (column.fractional and column.within_unit))


def _class_in(
    name: str, spellings: dict[str, str], keys: list[str], generic: bool = False
) -> tuple[str, tuple[str, ...]] | None:
    """The class that a name holds, by its longest spelling, and the rest of the name."""
    words = names.words(name)
    for length in range(min(len(words), 6), 0, -1):
        for start in range(len(words) - length, -1, -1):
            key = spellings.get("".join(words[start : start + length]))
            before, after = words[:start], words[start + length :]
            if key is None or (generic and not names.is_generic(before + after)):
                continue
            if (words[start] == "y" and after) or (words[start] == "true" and after[:1] in (("label",), ("class",))):
                continue  # Neither y_score nor prob_true_label names a class.
            if before and before[-1] in names.NEGATIONS and len(keys) == 2:
                return keys[1 - keys.index(key)], before[:-1] + after
            return key, before + after
    # Some scripts put no spaces between words.
    spelled = max((text for text in spellings if not text.isascii() and text in name.casefold()), key=len, default=None)
    return (spellings[spelled], names.words(name.casefold().replace(spelled, " "))) if spelled else None


def sum_to_one(columns: list[Column]) -> bool:
    if len(columns) < 2 or not all(column.within_unit for column in columns):
        return False
    total = np.sum([column.numbers for column in columns if column.numbers is not None], axis=0)
    return not (abs(total - 1) > 0.02).any()


def general_scores(columns: list[Column], table: str, label: str) -> list[Column]:
    """The scores among columns that are named for no class: one, or several models."""
    named = {column: rank for column in columns if (rank := _rank(column))}
    best = [column for column, rank in named.items() if rank == max(named.values())]
    if best and named[best[0]] == 4 and len(named) == 1:
        return best
    numeric = [c for c in columns if c.numbers is not None and not names.is_weight(c.name) and not c.id_like]
    numeric = [c for c in numeric if not c.two_valued and (c.fractional or not names.is_predicted(c.name))]
    unit = [column for column in numeric if column.within_unit and column.fractional]
    if not best:
        found = unit or numeric
        if len(found) == 1:
            return found
    else:
        found = [column for column in best if column.within_unit] or best
        # A name that is only probably a score does not outweigh values that look like probabilities.
        sure = named[best[0]] > 2
        rivals = (
            []
            if found[0].within_unit
            else [c for c in unit if (c in named or not sure) and not _same_order(c, found[0])]
        )
        rivals += [c for c in unit if named[best[0]] == 1 and c not in found]
        if not rivals and (len(found) == 1 or _are_models(found)):
            return found
        found += rivals
    if found:
        ask = f"Which column of {table} holds the score, {listed((column.name for column in found), 'or')}?"
    else:
        ask = f"No column of {table} looks like a score."
    way_out = "Pass --score COLUMN."
    if not best:
        way_out += f" With no scores yet, fit a model: --label {shell_word(label)} --fit {FITS[0]}"
        way_out += f" (or {' or '.join(FITS[1:])})."
    raise Question(ask, way_out, label)


def _rank(column: Column) -> int:
    rank = names.score_rank(column.name)
    if rank == 4 and not (set(names.words(column.name)) & {"label", "labels", "class"} and column.categorical):
        return rank  # Even if it holds text, so that the message is about that text.
    if not rank or column.numbers is None:
        return 0
    hard_call = column.two_valued or (names.is_predicted(column.name) and column.categorical)
    return 0 if hard_call else rank


def _same_order(a: Column, b: Column) -> bool:
    if a.numbers is None or b.numbers is None:
        return False
    return not (np.diff(a.numbers[np.argsort(b.numbers, kind="stable")]) < 0).any()


def _are_models(columns: list[Column]) -> bool:
    """Equally named scores are models, unless they are the parts of one model's output."""
    parents = {column.name.rpartition(".")[0] for column in columns}
    numbered = len({_without_numbers(column.name) for column in columns}) == 1
    parts = ("" not in parents and len(parents) == 1) or (
        numbered and not all(column.within_unit for column in columns)
    )
    parts |= numbered and any("." in column.name for column in columns)
    complements = sum_to_one(columns) or any(sum_to_one([a, b]) for a in columns for b in columns if a is not b)
    repeated = len({names.words(column.name) for column in columns}) < len(columns)
    readable = all(column.numbers is not None for column in columns)
    return len(columns) <= MAX_MODELS and readable and not (parts or complements or repeated)
