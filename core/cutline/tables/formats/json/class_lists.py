"""Where a JSON document keeps one list of scores for each class."""

import polars as pl

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.text import listed
from cutline.tables import vocabulary
from cutline.tables.names import name_of
from cutline.tables.per_class import Lists, are_class_lists, could_name_classes, names_a_curve

_FOR_A_LABEL = vocabulary.TRUTH | vocabulary.LABEL | vocabulary.OUTCOME
_NUMBER_TYPES = {float, int, type(None)}


def class_lists_in(name: str, document: object, options: Options) -> Lists | None:
    """The two lists, at the top or one level down, unless the document has labels of its own."""
    if not isinstance(document, dict):
        return None
    if lists := _class_lists(_lists_of(document), options):
        return lists
    inner = {key: _lists_of(value) for key, value in document.items() if isinstance(value, dict)}
    found = {key: lists for key, within in inner.items() if (lists := _class_lists(within, options))}
    others = [within for key, within in inner.items() if key not in found]
    if any(map(_has_labels, [_lists_of(document), *others])):
        return None
    if len(found) > 1:
        raise CutlineError(f"{name} holds several sets of scores, {listed(found)}. Save the one that you want.")
    if found:
        return next(iter(found.values()))
    # As in {"genuine": {"scores": [...]}, "impostor": {"scores": [...]}}.
    apart = {f"{outer}.{key}": items for outer, within in inner.items() for key, items in within.items()}
    return _class_lists(apart, options)


def _lists_of(fields: dict[str, object]) -> dict[str, list[object]]:
    lists = {key: value for key, value in fields.items() if isinstance(value, list) and value}
    return {key: items for key, items in lists.items() if not names_a_curve(key)}


def _class_lists(lists: dict[str, list[object]], options: Options) -> Lists | None:
    if not could_name_classes(lists, options):
        return None
    if not all(_NUMBER_TYPES.issuperset(map(type, items)) for items in lists.values()):
        return None
    series = {key: pl.Series(items, dtype=pl.Float64, strict=False) for key, items in lists.items()}
    return series if are_class_lists(series, options) else None


def _has_labels(lists: dict[str, list[object]]) -> bool:
    names = list(lists)
    for first, *_ in lists.values():
        if isinstance(first, dict):
            names += first
    return any(name_of(name).has(_FOR_A_LABEL) for name in names)
