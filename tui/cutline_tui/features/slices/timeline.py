"""Where periods fall along a time axis. Neighbours are pooled once, so that a key's work does not grow with them."""

import math
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from cutline.base.progress import Progress
from cutline.evaluation import Slice

MOST_POINTS = 64
"""About one for each column of a narrow screen. It is fixed, so that the findings do not change with the window."""
_GAP_ALWAYS_KEPT = 24


class Stretch(NamedTuple):
    """The periods behind one point."""

    place: int
    periods: list[Slice]
    pooled: Slice


class Timeline(NamedTuple):
    period: str
    """Such as "week"."""
    stretches: list[Stretch]
    periods_each: int
    has_short_gaps: bool
    """Whether a long gap takes less room than its time."""

    @property
    def places(self) -> int:
        return self.stretches[-1].place + 1

    def stretch_of(self, part: Slice | None) -> Stretch | None:
        """None for rows that have no time."""
        if part is None or part.in_time is None:
            return None
        return next(each for each in self.stretches if part.in_time <= (each.periods[-1].in_time or ()))

    def in_words(self, name: str) -> str:
        return period_in_words(self.period, name)


def period_in_words(period: str, name: str) -> str:
    """A week is named by its Monday, which alone would read as a day."""
    if period != "week":
        return name
    return f"the weeks of {name}" if " to " in name else f"the week of {name}"


def timeline_of(slices: list[Slice], progress: Progress) -> Timeline | None:
    """None unless at least two of the slices are periods."""
    periods = [part for part in slices if part.in_time]
    times = [part.in_time for part in slices if part.in_time]
    if len(periods) < 2:
        return None
    # One stray date must not squeeze all the others into a corner.
    longest_step = max(len(periods), _GAP_ALWAYS_KEPT)
    offsets = [0]
    for before, after in pairwise(times):
        offsets.append(offsets[-1] + min(after.number - before.number, longest_step))
    periods_each = math.ceil((offsets[-1] + 1) / MOST_POINTS)

    stretches = []
    for place, run in groupby(zip(offsets, periods, strict=True), lambda pair: pair[0] // periods_each):
        progress.check()
        members = [part for _, part in run]
        stretches.append(Stretch(place, members, _as_one(members)))
    return Timeline(times[0].period, stretches, periods_each, offsets[-1] < times[-1].number - times[0].number)


def _as_one(periods: list[Slice]) -> Slice:
    first, last = periods[0], periods[-1]
    if first is last:
        return first
    from cutline.ranking.pooling import pooled

    ranking = pooled([part.evaluation.ranking for part in periods])
    where = " OR ".join(f"({part.where})" for part in periods)
    return Slice(f"{first.name} to {last.name}", where, replace(first.evaluation, ranking=ranking), first.in_time)
