"""Numbers as files spell them: padded, with decimal commas, with thousands separators or as percentages."""

from typing import NamedTuple

import numpy as np
import polars as pl

from cutline.ranking.sorting import Array

_SPREADSHEET_ERRORS = (
    "#n/a #div/0! #value! #ref! #name? #num! #null! #spill! #calc! #field! #blocked! #connect! #busy! #unknown! "
    "#external! #python! #timeout! #getting_data #error!"
)
MISSING = frozenset(
    {"", "na", "nan", "-nan", "null", "n/a", "<na>", "none", "\\n", "?", ".", *_SPREADSHEET_ERRORS.split()}
)

WRAPPED = (
    r"^\s*(?:(?:np|numpy|torch|tf|jnp)\.)?(?:[Tt]ensor|[Aa]rray|(?:float|u?int)\d+|Decimal)"
    r"\(\s*'?(\[+[^\[\]]*\]+|[^\s,()'\[\]]+)'?(?:,\s*\w+=.*)?\)\s*$"
)
"""A number or a vector as Python prints it: tensor([0.93], device='cuda:0') or np.float32(0.93)."""

_FLOAT64_DIGITS = 15

_LEADING_GROUP = r"[1-9]\d{0,2}"
_AMBIGUOUS = rf"^[+-]?{_LEADING_GROUP}[.,]\d{{3}}%?$"  # 1,234 or 1.234
_COMMA_THOUSANDS = rf"^[+-]?{_LEADING_GROUP}(,\d{{3}})+(\.\d+)?%?$"  # 1,234.5
_DECIMAL_COMMA = (
    r"^[+-]?("
    r"\d*,\d+([eE][+-]?\d+)?"  # 0,5
    rf"|{_LEADING_GROUP}(\.\d{{3}})+,\d+"  # 1.234,5
    rf"|{_LEADING_GROUP}(\.\d{{3}}){{2,}}"  # 1.234.567
    r")%?$"
)
_LONE_ITEM = r"^\[+\s*([^\s,\[\]]+)\s*\]+$"
_DECORATION = r"[^-+\d.,%eE]"
_PADDING_OR_CURRENCY = r"""^[\s"$€£¥]+|[\s"$€£¥]+$"""
_GAP_IN_NUMBER = r"(\d)[ '\x{a0}\x{202f}](\d{3}\b)|\s(%)"  # 1 234, 1'234 or 5 %


def as_text(values: pl.Series) -> pl.Series:
    """Values of any type as text, including those that Polars will not cast."""
    if values.dtype.is_nested() or values.dtype in (pl.Binary, pl.Duration, pl.Object):
        texts = [None if value is None else str(value) for value in values.to_list()]
        return pl.Series(values.name, texts, pl.String)
    return values.cast(pl.String)


def is_missing(text: pl.Series) -> pl.Series:
    """Which values are null, or one of the ways in which tools spell it."""
    folded = text.str.strip_chars().str.to_lowercase()
    return folded.is_in(list(MISSING)).fill_null(True)


def unwrapped(text: pl.Series) -> pl.Series:
    """What is inside each value that matches `WRAPPED`, and the others as they are."""
    if not text.str.contains("(", literal=True).any():
        return text
    return text.str.replace(WRAPPED, "$1")


class Numbers(NamedTuple):
    floats: Array
    """NaN where a value is missing or unread."""
    unread: Array
    """The positions of values that are neither numbers nor missing."""


class NumberReader:
    """Reads one column, and remembers its decimal mark from batch to batch."""

    def __init__(self) -> None:
        self._seen_comma = False
        self._seen_point = False

    @property
    def decimal_comma(self) -> bool:
        """Whether every value so far that shows its decimal mark has a comma."""
        return self._seen_comma and not self._seen_point

    def read(self, values: pl.Series) -> Numbers:
        """The column's next values, of any type, as floats."""
        nowhere = np.empty(0, np.int64)
        if values.dtype.is_float():
            return Numbers(values.to_numpy(), nowhere)
        if values.dtype.is_integer() or values.dtype in (pl.Boolean, pl.Null):
            return Numbers(values.cast(pl.Float64).to_numpy(), nowhere)
        text = as_text(values)
        floats = text.cast(pl.Float64, strict=False)
        # After a decimal comma, even a plain 1.234 may not mean what Polars takes it to.
        if floats.null_count() > text.null_count() or self._seen_comma:
            floats = _to_floats(self._with_decimal_points(_undecorated(text)))
        if floats.null_count() == text.null_count():
            return Numbers(floats.to_numpy(), nowhere)
        nulls = floats.is_null().arg_true()
        unread = nulls.filter(~is_missing(text.gather(nulls)))
        return Numbers(floats.to_numpy(), unread.to_numpy())

    def _with_decimal_points(self, text: pl.Series) -> pl.Series:
        """1,234 and 1.234 follow the column's other values. With nothing to go by, 1,234 stays as it is."""
        has_point = text.str.contains(".", literal=True)
        if self.decimal_comma and not has_point.any():
            return text.str.replace(",", ".", literal=True)
        ambiguous = text.str.contains(_AMBIGUOUS)
        by_comma = text.str.contains(_DECIMAL_COMMA) & ~ambiguous
        by_point = has_point & ~by_comma & ~ambiguous
        self._seen_comma |= by_comma.any()
        self._seen_point |= by_point.any()
        if self.decimal_comma:
            by_comma |= ambiguous
        text = _commas_to_points(text, by_comma)
        return self._without_comma_thousands(text, ambiguous)

    def _without_comma_thousands(self, text: pl.Series, ambiguous: pl.Series) -> pl.Series:
        if not text.str.contains(",", literal=True).any():
            return text
        grouped = text.str.contains(_COMMA_THOUSANDS)
        decimal_point = self._seen_point and not self._seen_comma
        if not decimal_point:
            grouped &= ~ambiguous
        ungrouped = text.str.replace_all(",", "", literal=True)
        return ungrouped.zip_with(grouped.fill_null(False), text)


def why_unread(value: object) -> str:
    """The end of the sentence that reports a value which `NumberReader` could not read."""
    text = pl.Series([str(value).strip()])
    if text.str.contains(_AMBIGUOUS).all():
        return "where the comma could mark decimals or thousands. Save the column without thousands separators."
    return "which is not a number."


def complement(scores: Array) -> Array:
    """1 − score as decimals give it, so that 1 − 0.8 meets a threshold of 0.2."""
    wide = scores
    if scores.dtype != np.float64:
        # By way of text, so that a narrow 0.8 becomes 0.8 and not 0.80000001.
        wide = pl.Series(scores).cast(pl.String).cast(pl.Float64).to_numpy()
    is_short_decimal = wide.round(_FLOAT64_DIGITS) == wide
    rest = 1 - wide
    result: Array = np.where(is_short_decimal, rest.round(_FLOAT64_DIGITS), rest)
    return result.astype(scores.dtype)


def _undecorated(text: pl.Series) -> pl.Series:
    if not text.str.contains(_DECORATION).any():
        return text
    text = unwrapped(text).str.replace(_LONE_ITEM, "$1")
    text = text.str.replace_all(_PADDING_OR_CURRENCY, "")
    text = text.str.replace("−", "-", literal=True)
    return text.str.replace_all(_GAP_IN_NUMBER, "$1$2$3")


def _commas_to_points(text: pl.Series, chosen: pl.Series) -> pl.Series:
    if not chosen.any():
        return text
    ungrouped = text.str.replace_all(".", "", literal=True)
    pointed = ungrouped.str.replace(",", ".", literal=True)
    return pointed.zip_with(chosen.fill_null(False), text)


def _to_floats(text: pl.Series) -> pl.Series:
    # An exponent gives the decimal result, which dividing by 100 does not.
    return text.str.replace("%", "e-2", literal=True).cast(pl.Float64, strict=False)
