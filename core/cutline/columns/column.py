"""What a column's values are like, in the rows of an excerpt."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import polars as pl

from cutline.columns.classes import MAX_CLASSES, class_key, classes_of, conventional
from cutline.columns.question import ColumnPreview
from cutline.ranking.ranking import could_be_probabilities
from cutline.ranking.sorting import Array
from cutline.tables.names import Name, name_of
from cutline.tables.numbers import NumberReader, as_text

FEW_VALUES = 50
_GLIMPSE_ROWS = 12
_PREVIEWED_VALUES = 6
_FEWEST_IDS = 5
_COULD_BE_A_NUMBER = re.compile(r"(?i)^\D{0,30}(\d|inf)")


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: pl.Series

    @property
    def title(self) -> Name:
        """The name, as words."""
        return name_of(self.name)

    # As classes

    @cached_property
    def distinct(self) -> pl.Series:
        distinct = as_text(self.values).unique(maintain_order=True)
        return distinct.drop_nulls() if distinct.has_nulls() else distinct

    @cached_property
    def glimpse(self) -> frozenset[str]:
        """The classes of the first few rows, which rule out most columns of a wide table at little cost."""
        keys = {class_key(value) for value in self.values.head(_GLIMPSE_ROWS).to_list()}
        return frozenset(key for key in keys if key is not None)

    @cached_property
    def classes(self) -> dict[str, str]:
        """Each class's name by its key, or nothing if there are too many values for them to be classes."""
        return classes_of(self.distinct) if len(self.distinct) <= MAX_CLASSES else {}

    @cached_property
    def keys(self) -> Array:
        """Each row's class, or None."""
        key_of = {value: class_key(value) for value in self.distinct}
        classes = {value: key for value, key in key_of.items() if key in self.classes}
        return as_text(self.values).replace_strict(classes, default=None, return_dtype=pl.String).to_numpy()

    @property
    def empty(self) -> bool:
        return self.constant and not self.classes

    @property
    def constant(self) -> bool:
        """It has one value or none."""
        return len(self.glimpse) < 3 and len(self.distinct) <= FEW_VALUES and len(self.classes) < 2

    @property
    def two_valued(self) -> bool:
        # A glimpse may also hold a value that marks rows to ignore.
        few = len(self.glimpse) < 4 and len(self.distinct) <= FEW_VALUES
        return few and len(self.classes) == 2 and not self.fractional

    @property
    def flag(self) -> bool:
        """Two values of which convention makes one positive, such as 1 and 0 or yes and no."""
        return self.two_valued and conventional(self.classes) is not None

    @property
    def namesake_class(self) -> str | None:
        """Of two classes, the one that the column is named for, as is_spam is."""
        if not (self.two_valued and self.title.topic):
            return None
        return next((key for key in self.classes if name_of(key).topic == self.title.topic), None)

    @property
    def says_positive(self) -> bool:
        """Which of its two classes is positive goes without saying."""
        return self.flag or self.namesake_class is not None

    @property
    def categorical(self) -> bool:
        """Its values repeat as classes do."""
        if len(self.distinct) > MAX_CLASSES or self.fractional:
            return False
        return 0 < len(self.classes) <= max(3, len(self.values) // 2)

    # As numbers

    @cached_property
    def numbers(self) -> Array | None:
        """NaN where missing. None unless most of its values are numbers."""
        if self.values.dtype == pl.Boolean or self._has_only_words():
            return None
        numbers, unread = NumberReader().read(self.values)
        mostly_numbers = len(unread) < np.count_nonzero(~np.isnan(numbers))
        return numbers.astype(np.float64) if mostly_numbers else None

    def _has_only_words(self) -> bool:
        """Quicker than trying every spelling of a number."""
        if self.values.dtype != pl.String or _COULD_BE_A_NUMBER.match(str(self.values.first())):
            return False
        return not self.values.str.contains(_COULD_BE_A_NUMBER.pattern).any()

    @cached_property
    def known(self) -> Array:
        """The numbers that are not missing."""
        if self.numbers is None:
            return np.empty(0)
        present: Array = self.numbers[~np.isnan(self.numbers)]
        return present

    @cached_property
    def fractional(self) -> bool:
        return bool((self.known != self.known.round()).any())

    @cached_property
    def within_unit(self) -> bool:
        """Its numbers could be probabilities."""
        return bool(len(self.known) and could_be_probabilities(self.known.min(), self.known.max()))

    @property
    def never_below_half(self) -> bool:
        return self.within_unit and bool(self.known.min() >= 0.5)

    @property
    def in_order(self) -> bool:
        """Its numbers only rise, or only fall, from row to row."""
        earlier, later = self.known[:-1], self.known[1:]
        return len(later) > 0 and bool((later >= earlier).all() or (later <= earlier).all())

    @cached_property
    def id_like(self) -> bool:
        """By its name, or because it counts the rows."""
        if self.title.says_id:
            return True
        if self.fractional or self.title.says_score or len(self.values) < _FEWEST_IDS:
            return False
        if self.name == "column 1" and len(self.distinct) == len(self.values):
            return True
        steps = np.diff(np.sort(self.known))
        return len(self.known) >= _FEWEST_IDS and bool((steps > 0).all() and np.median(steps) == 1)

    @property
    def preview(self) -> ColumnPreview:
        could_be_label = len(self.distinct) <= FEW_VALUES and not self.fractional
        return ColumnPreview(
            name=self.name,
            values=tuple(self.distinct.head(_PREVIEWED_VALUES)),
            classes=tuple(self.classes.values()) if could_be_label else (),
            numeric=self.numbers is not None,
            id_like=self.id_like and not self.two_valued,
        )
