"""Remembering a pure drawing, so that a key redraws only what moves."""

import weakref
from collections.abc import Callable, Hashable
from functools import wraps
from typing import ParamSpec, TypeVar

from cutline.evaluation import Evaluation

Arguments = ParamSpec("Arguments")
Drawing = TypeVar("Drawing")

_MOST_REMEMBERED = 16


def remembered(
    draw: Callable[Arguments, Drawing],
) -> Callable[Arguments, Drawing]:
    """Like `functools.lru_cache`, but it does not keep a model alive: its scores may take gigabytes."""
    drawings: dict[Hashable, Drawing] = {}

    @wraps(draw)
    def draw_once(*arguments: Arguments.args, **keywords: Arguments.kwargs) -> Drawing:
        key = _weakly((*arguments, *keywords.items()))
        drawing = drawings.pop(key) if key in drawings else draw(*arguments, **keywords)
        drawings[key] = drawing
        if len(drawings) > _MOST_REMEMBERED:
            least_recent = next(iter(drawings))
            del drawings[least_recent]
        return drawing

    return draw_once


def _weakly(argument: object) -> Hashable:
    if isinstance(argument, Evaluation):
        return weakref.ref(argument)
    if type(argument) is tuple:
        return tuple(map(_weakly, argument))
    return argument
