"""Which rows count, for how much, and for which model."""

import re
from dataclasses import dataclass, field

from cutline.base import notes
from cutline.base.notes import Note
from cutline.base.text import listed
from cutline.columns.column import FEW_VALUES, Column
from cutline.columns.given import Given
from cutline.columns.label import Label
from cutline.columns.question import Question
from cutline.columns.reading import Reason, StackedModel, Subset
from cutline.columns.rules import rows as rules
from cutline.columns.rules.subjects import likely_cluster
from cutline.columns.stacking import could_name_models, stacked_models

_FEW_COLUMNS = 4


@dataclass
class RowRoles:
    weight: str | None
    cluster: str | None
    training: Subset | None = None
    models: list[StackedModel] = field(default_factory=list)
    reasons: list[Reason] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    watched: list[Column] = field(default_factory=list)
    """Columns in which a value that the excerpt lacks would change any of this."""


def find_row_roles(given: Given, label: Label) -> RowRoles:
    roles = RowRoles(given.weight, given.cluster)
    if given.table.has_only_given_roles:
        return roles
    columns = sorted((column for column in given.free if column.name != label.name), key=lambda column: column.name)
    if given.options.weight is None:
        _find_weight(columns, roles)
    if given.options.count is None and len(columns) <= _FEW_COLUMNS:
        roles.notes += [notes.CountUnused(column.name) for column in columns if _could_count_rows(column)]
    if given.options.cluster is None:
        _find_cluster(given, columns, roles)
    # A model that is fitted here was trained on none of the rows.
    if not given.options.fit:
        _find_training(given, columns, roles)
        # Slices keep the models apart too, and there can be more of them.
        sliced_by = given.table.match(given.options.by) if given.options.by else None
        _find_models(given, label, [column for column in columns if column.name != sliced_by], roles)
    return roles


def _find_weight(columns: list[Column], roles: RowRoles) -> None:
    named = [column for column in columns if rules.says_row_weight(column.title) and column.numbers is not None]
    # Weights that are all 1 change nothing, and would only cost time.
    roles.watched += [column for column in named if set(column.known) == {1}]
    weights = [column.name for column in named if set(column.known) != {1}]
    if len(weights) > 1:
        raise Question(f"Which column weighs the rows, {listed(weights, 'or')}?", "Pass --weight COLUMN, or none.")
    if weights:
        roles.weight = weights[0]
        roles.reasons.append(Reason("weight", weights[0], "its name can only mean a row's weight"))
    elif len(columns) <= _FEW_COLUMNS:
        unsure = [column for column in columns if rules.may_say_row_weight(column.title) and not column.constant]
        roles.notes += [notes.WeightUnused(column.name) for column in unsure]


def _could_count_rows(column: Column) -> bool:
    return rules.may_say_row_count(column.title) and column.numbers is not None and not column.fractional


def _find_cluster(given: Given, columns: list[Column], roles: RowRoles) -> None:
    if subject := likely_cluster(columns, is_whole_table=given.excerpt.is_whole_table):
        roles.cluster = subject.name
        roles.reasons.append(Reason("cluster", subject.name, "it names a subject, whose rows may be alike"))


def _find_training(given: Given, columns: list[Column], roles: RowRoles) -> None:
    for column in filter(rules.could_be_a_split, columns):
        if _is_named_in(given.options.where, column):
            continue
        if len(column.distinct) > FEW_VALUES:
            continue
        roles.watched.append(column)
        if roles.training is None and (keys := rules.training_classes(column)):
            roles.training = Subset(column.name, keys, frozenset(column.classes) - keys)
            roles.reasons.append(Reason("split", column.name, "it marks the rows that the model was trained on"))
            if len(roles.training.other_keys) > 1:
                roles.notes.append(notes.Pooled(column.name))


def _is_named_in(where: str | None, column: Column) -> bool:
    outside_text = re.sub(r"'[^']*'", "", where or "")
    return bool(re.search(rf"(?<!\w){re.escape(column.name)}(?!\w)", outside_text, re.IGNORECASE))


def _find_models(given: Given, label: Label, columns: list[Column], roles: RowRoles) -> None:
    pooled = []
    for column in filter(could_name_models, columns):
        if column.constant:
            roles.watched.append(column)
        elif models := stacked_models(given, label, column):
            roles.models = models
            roles.reasons.append(Reason("models", column.name, "it names the model that scored each row"))
            roles.notes.append(notes.Stacked(column.name))
            return
        elif column.title.has({"model"}) and column.categorical and not _is_named_in(given.options.where, column):
            pooled.append(notes.Pooled(column.name))
    roles.notes += pooled[:1]
