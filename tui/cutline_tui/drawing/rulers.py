"""A figure's axis as the terminal lays it out: where a value lies along it, and which ticks it has."""

import math
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from cutline.ranking.sorting import Array
from cutline.report.figure import Axis, Scale
from cutline.report.figures.score_axis import position_of, score_ticks

_QUARTERS = {0: "0", 1: "1", 0.5: ".5", 0.25: ".25", 0.75: ".75"}
_ROUND_STEPS = (1, 2, 5, 10)
_MOST_STEPS = 5
_ROUNDING_ERROR = 1e-9
_SHORTEST_AXIS = 1e-300
_LONGEST_AXIS = 1e300
_SUFFIXES = {"G": 1e9, "M": 1e6, "k": 1e3}
_BEYOND_SUFFIXES = 1e12

_CLEARANCES = (
    1,
    1,
    2,
)  # The cells kept free beside the two ends and the middle.
_MINOR_CLEARANCE = 3
_WIDE_ROW = 90
_RULE_AFTER_A_TITLE = 2


class Tick(NamedTuple):
    """A label, at a position from 0 to 1."""

    position: float
    label: str


class Ruler(NamedTuple):
    """An axis that is ready to draw."""

    ticks: Sequence[Tick]
    """The most important first, for when not all of them fit."""
    position: Callable[[Array | float], Array | float]
    """From values to positions, where the axis runs from 0 to 1."""


def ruler_for(axis: Axis) -> Ruler:
    """Choose round ticks for an axis."""
    match axis.scale:
        case Scale.SHARE:
            ticks = [Tick(position, label) for position, label in _QUARTERS.items()]
            return Ruler(ticks, lambda values: values)
        case Scale.LINEAR:
            return _linear(axis.low, axis.high)
        case Scale.LOGARITHMIC:
            return _logarithmic(decades=round(-math.log10(axis.low)))
        case Scale.SCORE:
            return _of_scores(axis)


def _linear(low: float, high: float) -> Ruler:
    """Widened to round numbers."""
    high = min(high, _LONGEST_AXIS)
    step = _round_step(max((high - low) or 1, _SHORTEST_AXIS))
    first = math.floor(low / step)
    last = math.ceil(high / step - _ROUNDING_ERROR)
    steps = max(last - first, 1)
    ticks = []
    for index in _ends_then_evens(steps, first):
        value = (first + index) * step
        ticks.append(Tick(index / steps, _short_number(value)))

    def position(values: Array | float) -> Array | float:
        # Anything far off the axis is as good as just off it, and cannot overflow.
        near: Array = np.clip(values, (first - steps) * step, (last + steps) * step, dtype=np.float64)
        return (near / step - first) / steps

    return Ruler(ticks, position)


def _round_step(length: float) -> float:
    power = 10.0 ** math.floor(math.log10(length / (_MOST_STEPS - 1)))
    steps = (multiple * power for multiple in _ROUND_STEPS)
    return next(step for step in steps if length / step <= _MOST_STEPS)


def _ends_then_evens(last: int, offset: int = 0) -> list[int]:
    def is_odd(index: int) -> int:
        return (offset + index) % 2

    ends = sorted((0, last), key=is_odd)
    between = sorted(range(1, last), key=is_odd)
    return ends + between


def _short_number(value: float) -> str:
    for suffix, size in _SUFFIXES.items():
        if size <= abs(value) < _BEYOND_SUFFIXES:
            return f"{value / size:.3g}{suffix}"
    text = f"{value:z.3g}"
    return text.replace("0.", ".", 1) if abs(value) < 1 else text


def _logarithmic(decades: int) -> Ruler:
    """Shares up to 1, as percentages. Zero sits at the low end."""
    ticks = []
    for decade in _ends_then_evens(decades):
        exponent = 2 - decade
        label = f"{10.0**exponent:.{max(-exponent, 0)}f}%"
        ticks.append(Tick(1 - decade / decades, label.removeprefix("0")))
    lowest = 10.0**-decades
    return Ruler(ticks, lambda values: 1 + np.log10(np.maximum(values, lowest)) / decades)


def _of_scores(axis: Axis) -> Ruler:
    ticks = [Tick(position, label) for position, label in score_ticks(axis, _QUARTERS)]
    return Ruler(ticks, lambda scores: position_of(axis, scores))


def tick_row(ticks: Sequence[Tick], width: int, fill: str, title: str = "") -> str:
    """Labels at their positions, as many as fit, and the title in the last gap that holds it."""
    row = fill * width
    placed = 0
    if title:
        # The title matters more than any tick, so ticks give way until there is a gap for it.
        for placed in range(5 if width >= _WIDE_ROW else 3, -1, -1):
            row = _with_title(_with_labels(fill * width, ticks[:placed], 0, fill), title, fill)
            if title in row:
                break
    return _with_labels(row, ticks[placed:], placed, fill)


def _with_labels(row: str, ticks: Sequence[Tick], first_rank: int, fill: str) -> str:
    for rank, tick in enumerate(ticks, first_rank):
        clearance = _CLEARANCES[rank] if rank < len(_CLEARANCES) else _MINOR_CLEARANCE
        row = _with_label(row, tick, clearance, fill)
    return row


def _with_label(row: str, tick: Tick, clearance: int, fill: str) -> str:
    length = len(tick.label)
    centred = round(tick.position * (len(row) - 1)) - length // 2
    start = min(max(centred, 0), len(row) - length)
    stop = start + length
    surroundings = row[max(start - clearance, 0) : stop + clearance]
    if start < 0 or surroundings.strip(fill):
        return row
    # A rule that touched the label would read as its minus sign.
    before = row[: start - 1] + " " if start else ""
    after = " " + row[stop + 1 :] if stop < len(row) else ""
    return before + tick.label + after


def _with_title(row: str, title: str, fill: str) -> str:
    spaced = f" {title} "
    gaps = list(re.finditer(f"{re.escape(fill)}{{{len(spaced)},}}", row))
    if not gaps:
        return row
    start, stop = gaps[-1].span()
    rule_after = min((stop - start - len(spaced)) // 2, _RULE_AFTER_A_TITLE)
    stop -= rule_after
    return row[: stop - len(spaced)] + spaced + row[stop:]
