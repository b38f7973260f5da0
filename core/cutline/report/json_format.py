"""The decision record as strict JSON."""

import json
import math
from dataclasses import fields, is_dataclass
from typing import TYPE_CHECKING

from cutline.base.notes import Note
from cutline.base.options import Options
from cutline.base.text import exact
from cutline.evaluation import Unlabelled
from cutline.report.record import IF_ASKED, INLINE, WORDING, Record
from cutline.statistics.changes import Swaps
from cutline.study.saved import SavedSource, changed

if TYPE_CHECKING:
    from _typeshed import DataclassInstance


def as_json(record: Record) -> str:
    return json.dumps(_as_object(record), indent=2, allow_nan=False) + "\n"


def _as_object(record: "DataclassInstance") -> dict[str, object]:
    members: dict[str, object] = {}
    for field in fields(record):
        if field.metadata == WORDING:
            continue
        value = getattr(record, field.name)
        if field.metadata == INLINE:
            members |= _as_object(value)
        elif value is not None or field.metadata != IF_ASKED:
            members[field.name] = _as_value(value)
    return members


def _as_value(value: object) -> object:
    if isinstance(value, Note):
        return str(value)
    if isinstance(value, Options | SavedSource):
        return {name: _as_value(item) for name, item in changed(value).items()}
    if isinstance(value, Swaps | Unlabelled):
        return value._asdict()
    if is_dataclass(value) and not isinstance(value, type):
        return _as_object(value)
    if isinstance(value, dict):
        return {key: _as_value(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_as_value(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        # JSON has no NaN and no infinity.
        return None if math.isnan(value) else exact(value)
    return value
