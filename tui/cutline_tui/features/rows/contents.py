"""The rows' other columns. Only those of rows on and near the screen are read from the source."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from cutline.base.progress import Progress
from cutline.base.text import inert
from cutline.datasets.dataset import Dataset
from cutline_tui.drawing.text import cells
from cutline_tui.state.results import Need
from cutline_tui.state.view import View

_SLOT = "row contents"
_MOST_ROWS_KEPT = 5000
_MOST_COLUMNS_MEASURED = 500
_MOST_CHARACTERS_MEASURED = 200


class Row(NamedTuple):
    """One row of the source."""

    place: str
    """In words, such as "line 12"."""
    values: Sequence[object]


class Contents(NamedTuple):
    """The rows of one dataset that have been read so far."""

    dataset: Dataset
    columns: Sequence[str] = ()
    rows: Mapping[int, Row] = {}
    """By place."""
    widths: Mapping[int, int] = {}
    """The widest value yet seen in each column. They only grow, so that scrolling does not make columns jump."""


def as_text(value: object) -> str:
    """A value as it is shown. A missing one is blank."""
    return "" if value is None else str(value)


def contents_of(view: View) -> Contents:
    """Whatever has arrived, even if it was asked for at another threshold."""
    outcome = view.results.outcomes.get(_SLOT)
    if outcome and isinstance(outcome.value, Contents) and outcome.value.dataset is view.dataset:
        return outcome.value
    return Contents(view.dataset)


def failure_of(view: View) -> str:
    """Why the last attempt to read rows failed, if it did."""
    outcome = view.results.outcomes.get(_SLOT)
    return outcome.failure if outcome else ""


def more_contents(known: Contents, places: Sequence[int]) -> Need[Contents]:
    """What is known, and these rows too. It is perishable, so that opening the tab notices a changed file."""
    if len(known.rows) > _MOST_ROWS_KEPT:
        known = Contents(known.dataset, known.columns, widths=known.widths)
    missing = tuple(place for place in places if place not in known.rows)
    return Need(
        _SLOT,
        (known.dataset, missing),
        partial(_read, known, missing),
        perishable=True,
    )


def _read(known: Contents, places: Sequence[int], progress: Progress) -> Contents:
    fetched = known.dataset.fetch(np.array(places), progress)
    rows = dict(known.rows)
    widths = dict(known.widths)
    for place, in_words, values in zip(places, fetched.places_in_words, fetched.frame.rows(), strict=True):
        rows[place] = Row(in_words, values)
        for column, value in enumerate(values[:_MOST_COLUMNS_MEASURED]):
            start = inert(as_text(value)[:_MOST_CHARACTERS_MEASURED])
            widths[column] = max(widths.get(column, 0), cells(start))
    return Contents(known.dataset, fetched.frame.columns, rows, widths)
