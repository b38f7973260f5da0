"""Numbers as files spell them: padded, with decimal commas, with thousands separators or as percentages."""

import numpy as np
import polars as pl

from cutline.ranking.sorting import Array

MISSING = frozenset({"", "na", "nan", "-nan", "null", "n/a", "#n/a", "<na>", "none", "\\n"})

_EITHER = r"^[+-]?[1-9]\d{0,2}[.,]\d{3}%?$"
_COMMA = r"^[+-]?(\d*,\d+([eE][+-]?\d+)?|[1-9]\d{0,2}(\.\d{3})+,\d+|[1-9]\d{0,2}(\.\d{3}){2,})%?$"
_GROUPED = r"^[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?%?$"


def as_text(values: pl.Series) -> pl.Series:
    if values.dtype.is_nested() or values.dtype in (pl.Binary, pl.Duration, pl.Object):
        return pl.Series(values.name, [None if each is None else str(each) for each in values.to_list()], pl.String)
    return values.cast(pl.String)


def is_missing(text: pl.Series) -> pl.Series:
    return text.str.strip_chars().str.to_lowercase().is_in(list(MISSING)).fill_null(True)


class NumberReader:
    """Reads one column, and remembers its decimal mark from batch to batch."""

    def __init__(self) -> None:
        self._marks: set[str] = set()

    def read(self, values: pl.Series) -> tuple[Array, Array]:
        """Floats, with NaN where missing, and the positions of values that are neither."""
        nowhere = np.empty(0, np.int64)
        if values.dtype.is_float():
            return values.to_numpy(), nowhere
        if values.dtype.is_integer() or values.dtype in (pl.Boolean, pl.Null):
            return values.cast(pl.Float64).to_numpy(), nowhere
        text = as_text(values)
        numbers = text.cast(pl.Float64, strict=False)
        if numbers.null_count() > text.null_count() or "," in self._marks:
            numbers = self._spelled(text)
        if numbers.null_count() == text.null_count():
            return numbers.to_numpy(), nowhere
        unread = numbers.is_null().arg_true()
        return numbers.to_numpy(), unread.filter(~is_missing(text.gather(unread))).to_numpy()

    def _spelled(self, text: pl.Series) -> pl.Series:
        if text.str.contains(r"[^-+\d.,%eE]").any():
            text = text.str.replace_all(r"""^[\s"$€£¥]+|[\s"$€£¥]+$""", "").str.replace("−", "-", literal=True)
            text = text.str.replace_all(r"(\d)[ '\x{a0}\x{202f}](\d{3}\b)|\s(%)", "$1$2$3")
        if self.decimal_comma and not text.str.contains(".", literal=True).any():
            return _cast(text.str.replace(",", ".", literal=True))
        either = text.str.contains(_EITHER)
        comma = text.str.contains(_COMMA) & ~either
        if comma.any():
            self._marks.add(",")
        if (text.str.contains(".", literal=True) & ~comma & ~either).any():
            self._marks.add(".")
        # 1,234 and 1.234 follow the column's other values. With nothing to go by, 1,234 stays unread.
        if self.decimal_comma:
            comma |= either
        if comma.any():
            swapped = text.str.replace_all(".", "", literal=True).str.replace(",", ".", literal=True)
            text = swapped.zip_with(comma.fill_null(False), text)
        if text.str.contains(",", literal=True).any():
            grouped = text.str.contains(_GROUPED) & (~either | (self._marks == {"."}))
            text = text.str.replace_all(",", "", literal=True).zip_with(grouped.fill_null(False), text)
        return _cast(text)

    @property
    def decimal_comma(self) -> bool:
        return self._marks == {","}


def _cast(text: pl.Series) -> pl.Series:
    # An exponent gives the decimal result, which dividing by 100 does not.
    return text.str.replace("%", "e-2", literal=True).cast(pl.Float64, strict=False)


def why_unread(value: object) -> str:
    if pl.Series([str(value).strip()]).str.contains(_EITHER).all():
        return "where the comma could mark decimals or thousands. Save the column without thousands separators."
    return "which is not a number."


def complement(scores: Array) -> Array:
    """1 − score as decimals give it, so that 1 − 0.8 meets a threshold of 0.2."""
    wide = scores if scores.dtype == np.float64 else pl.Series(scores).cast(pl.String).cast(pl.Float64).to_numpy()
    result: Array = np.where(wide.round(15) == wide, (1 - wide).round(15), 1 - wide)
    return result.astype(scores.dtype)
