"""A plot as plain data. It says what is shown, and leaves the ticks, glyphs and colours to whatever draws it."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from cutline.ranking.sorting import Array


class Scale(Enum):
    """How values are spaced along an axis."""

    SHARE = auto()
    """Evenly, from 0 to 1."""
    LINEAR = auto()
    """Evenly, over at least `low` to `high`."""
    LOGARITHMIC = auto()
    """By decades, from `low` to 1. Anything smaller, such as zero, sits at the low end."""
    SCORE = auto()
    """So that the `knots` are evenly spaced."""


class Axis(NamedTuple):
    """One direction of a figure. By default it shows a share."""

    title: str = ""
    scale: Scale = Scale.SHARE
    low: float = 0
    high: float = 1
    knots: tuple[float, ...] = ()
    """Ascending scores, in the user's units. Two make an even scale, and more space the scores by rank."""


class Series(NamedTuple):
    """A line through points. One with a NaN is left out."""

    xs: Array
    ys: Array
    colour: int | None = 0
    """Which of the renderer's colours it takes. None is for a dotted line of reference, such as chance."""
    letter: str = ""
    """Stamped along the line, so that it can be told from others without colour."""


class Mark(Enum):
    """What a marker stands for."""

    CURRENT = auto()
    REVIEW = auto()
    PINNED = auto()
    OTHER_MODEL = auto()
    OBSERVED = auto()
    """One of the measurements that a line joins."""


class Marker(NamedTuple):
    """A point to show on a figure, unless a coordinate is undefined.

    Markers are kept apart from the figure, because they move with the threshold and it does not.
    """

    x: float | None
    y: float | None
    mark: Mark = Mark.CURRENT
    colour: int = 0


@dataclass(frozen=True, eq=False)
class Figure:
    """Series on two axes. Later series are drawn over earlier ones."""

    x: Axis
    y: Axis
    series: tuple[Series, ...] = ()
    why_empty: str = ""
    """A sentence to show instead, when there is nothing to draw."""
