"""Whether a table holds several models' scores in one column, with another that says whose each row is."""

from collections import Counter, defaultdict
from typing import NamedTuple

from cutline.base.errors import CutlineError
from cutline.base.options import MAX_MODELS
from cutline.base.text import listed, quoted
from cutline.columns.classes import class_key, class_name
from cutline.columns.column import FEW_VALUES, Column
from cutline.columns.given import Given
from cutline.columns.label import Label
from cutline.columns.reading import StackedModel, Subset
from cutline.columns.rules.rows import are_names_of_models, says_model
from cutline.tables import vocabulary
from cutline.tables.numbers import as_text

_MOSTLY = 0.7
"""A model may have failed on some cases, but not on most."""
_MOST_IDS_TRIED = 5
_FEWEST_CASES = 5


def could_name_models(column: Column) -> bool:
    return says_model(column.title) or are_names_of_models(column.glimpse)


def stacked_models(given: Given, label: Label, column: Column) -> list[StackedModel]:
    """A model for each of the column's values, in order of first appearance, if they scored the same cases."""
    if column.constant or len(column.distinct) > FEW_VALUES or column.fractional:
        return []
    names: dict[str, str] = {}
    labels: dict[str, Counter[str | None]] = defaultdict(Counter)
    for (model, truth), rows in given.excerpt.census([column.name, label.name]).items():
        if (key := class_key(model)) is not None:
            names.setdefault(key, class_name(model) or key)
            labels[key][class_key(truth)] += rows
    if len(names) < 2:
        return []

    surely_models = says_model(column.title) and are_names_of_models(frozenset(names))
    sizes = [counts.total() for counts in labels.values()]
    if not surely_models and min(sizes) < _MOSTLY * max(sizes):
        return []
    id_column, ids_are_unique = _shared_id(given, label, column)
    first, *others = labels.values()
    # A run or a prompt may as well be a batch of cases of its own, so only ids can show that it is a model.
    by_counts_alone = not (ids_are_unique or column.title.has(vocabulary.TRIAL)) or are_names_of_models(
        frozenset(names)
    )
    same_cases = by_counts_alone and all(counts == first for counts in others)
    if not (surely_models or id_column or same_cases):
        return []
    if len(names) > MAX_MODELS:
        raise CutlineError(
            f"{quoted(column.name)} names {len(names)} models, and at most {MAX_MODELS} can be compared: "
            f"{listed(names.values())}. Choose some with --where, or see them all as slices with --by."
        )
    return [
        StackedModel(name, Subset(column.name, frozenset({key}), frozenset(names) - {key}), id_column)
        for key, name in names.items()
    ]


class _Ids(NamedTuple):
    shared: str | None
    """The column by which the same case turns up under each model, with the same label."""
    unique: bool
    """Another shows that no case was scored twice."""


def _shared_id(given: Given, label: Label, models: Column) -> _Ids:
    possible = [column for column in given.free if not (column.fractional or column.constant or column.two_valued)]
    possible = [column for column in possible if column.name not in (label.name, models.name)]
    possible.sort(key=lambda column: (not _names_a_case(column), -len(column.distinct), column.name))
    unique = False
    for column in possible[:_MOST_IDS_TRIED]:
        ids, truths, scorers = given.excerpt.whole_cases(column.name, [label.name, models.name])
        if _pairs_cases(ids, truths, scorers):
            return _Ids(column.name, unique=False)
        unique |= _names_a_case(column) and len(ids.distinct) == len(ids.values)
    return _Ids(None, unique)


def _names_a_case(column: Column) -> bool:
    """A count of the rows does not, since any table can have one."""
    return column.title.says_id and not column.title.has({"row", "index", "idx", "unnamed", "fold"})


def _pairs_cases(ids: Column, label: Column, models: Column) -> bool:
    if len(ids.distinct) < _FEWEST_CASES:
        return False
    truths: dict[object, set[str]] = defaultdict(set)
    scorers: dict[object, Counter[str]] = defaultdict(Counter)
    for case, truth, model in zip(as_text(ids.values), label.keys, models.keys, strict=True):
        if None not in (case, truth, model):
            truths[case].add(truth)
            scorers[case][model] += 1
    if any(len(found) > 1 for found in truths.values()):
        return False
    # A customer who pays by two methods is not scored equally often under each, as a case is by two models.
    scored_alike = [counts for counts in scorers.values() if len(counts) > 1 and len(set(counts.values())) == 1]
    rows_of_rarest = min(Counter(model for model in models.keys if model is not None).values(), default=0)
    paired_rows = sum(min(counts.values()) for counts in scored_alike)
    return paired_rows >= max(_FEWEST_CASES, _MOSTLY * rows_of_rarest)
