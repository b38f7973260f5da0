"""Arithmetic, casts and functions."""

import operator
from collections.abc import Callable, Sequence
from datetime import timedelta

import polars as pl

from cutline.base.text import quoted
from cutline.tables.numbers import NumberReader
from cutline.tables.where.moments import ORDERS, Moments, with_year_first, written_moments
from cutline.tables.where.tree import EXACT_IN_A_FLOAT, Misfit
from cutline.tables.where.values import FITS_128_BITS, Kind, Numbers, Value


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_OPERATORS: dict[str, Callable[[pl.Series, pl.Series], pl.Series]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "//": operator.floordiv,
    "%": operator.mod,
    "**": operator.pow,
}
_TEXT_TYPES = ("text", "varchar", "string", "char")
_WHOLE_TYPES = ("int", "integer", "bigint", "smallint", "tinyint", "hugeint", "int2", "int4", "int8")
_FLOAT_TYPES = ("float", "double", "real", "numeric", "decimal", "float4", "float8")

# Polars works these out. Each looks at one row at a time.
_OF_NUMBERS = _names(
    "abs acos asin atan atan2 cbrt ceil ceiling cos degrees exp floor greatest least ln log log10 log1p log2 pi pow "
    "power radians round sign sin sqrt tan trunc"
)
_OF_TEXT = _names(
    "char_length concat concat_ws ends_with initcap left length lower ltrim octet_length regexp_like replace reverse "
    "right rtrim split_part starts_with strpos strptime substr substring trim upper"
)
_OF_MOMENTS = frozenset({"date_part", "strftime"})
_INFIX = frozenset({"||", "like", "ilike", "regexp", "rlike", "~", "~*", "!~", "!~*"})
_MOST_TEXT_BYTES = 1 << 30


def calculated(sign: str, left: Value, right: Value) -> Value:
    """As in Python, 7 / 2 is 3.5 and 7 // 2 is 3. Dividing by zero gives a missing value."""
    if {left.looks, right.looks} & {Kind.MOMENT, Kind.DURATION}:
        return _calculated_in_time(sign, left, right)
    ours, theirs = left.numbers, right.numbers
    operand = theirs.wide
    if sign in ("/", "//"):
        operand = operand.replace(0, None)
    floats = _OPERATORS[sign](ours.wide, operand).fill_nan(None)
    constant = left.constant and right.constant
    is_long = ours.whole is not None or theirs.whole is not None or (floats.abs() >= EXACT_IN_A_FLOAT).any()
    if not is_long or sign in ("/", "**"):
        return Value.of_numbers(Numbers(floats), constant)
    whole = _OPERATORS[sign](ours.exact, theirs.exact).set(floats.abs() >= FITS_128_BITS, None)
    return Value.of_numbers(Numbers(whole.cast(pl.Float64).fill_null(floats), whole), constant)


def _calculated_in_time(sign: str, left: Value, right: Value) -> Value:
    constant = left.constant and right.constant
    if sign == "-" and left.looks is right.looks is Kind.MOMENT:
        return Value(_datetimes(left) - _datetimes(right), constant=constant)
    if sign in ("+", "-") and right.kind is Kind.DURATION:
        start = left.series if left.kind is Kind.DURATION else _datetimes(left)
        return Value(_OPERATORS[sign](start, right.series), constant=constant)
    raise Misfit("From a date, it can subtract another date, or add or subtract a duration such as INTERVAL '2 days'.")


def _datetimes(value: Value) -> pl.Series:
    found = value.moments
    if found.offset is None:
        return found.datetimes
    return Moments(found.utc).datetimes.dt.replace_time_zone("UTC")


def cast(value: Value, type_name: str) -> Value:
    """A date or a timestamp is what the clock on the spot showed."""
    if type_name in _FLOAT_TYPES:
        return Value.of_numbers(value.numbers, value.constant)
    if type_name in _WHOLE_TYPES:
        numbers = value.numbers
        return Value.of_numbers(Numbers(numbers.wide.truncate(), numbers.whole), value.constant)
    return Value(_cast_series(value, type_name), constant=value.constant)


def _cast_series(value: Value, type_name: str) -> pl.Series:
    if type_name in _TEXT_TYPES:
        return value.text
    if type_name in ("bool", "boolean"):
        return value.truth
    if type_name == "date":
        return value.moments.datetimes.dt.date()
    if type_name in ("timestamp", "datetime"):
        return _datetimes(value) if value.constant else value.moments.datetimes
    if type_name == "time":
        if value.looks is Kind.MOMENT:
            return value.moments.datetimes.dt.time()
        return value.times.cast(pl.Int64).cast(pl.Time)
    if type_name == "interval" and value.constant:
        return pl.Series([_duration(value.text[0])])
    raise Misfit(f"It cannot cast to {quoted(type_name)}. Use TEXT, INT, FLOAT, BOOLEAN, DATE, TIME or TIMESTAMP.")


def _duration(text: str) -> timedelta:
    words = text.lower().replace(",", " ").split()
    try:
        amounts = zip(words[::2], words[1::2], strict=True)
        return timedelta(**{unit.removesuffix("s") + "s": float(amount) for amount, unit in amounts})
    except (TypeError, ValueError, OverflowError):
        raise Misfit(f"{quoted(text)} is not a duration in weeks, days, hours, minutes or seconds.") from None


def called(function: str, arguments: Sequence[Value]) -> Value:
    """The result of a function, or of an operator on text such as LIKE."""
    if function in ORDERS and len(arguments) == 1:
        spelled = with_year_first(arguments[0].text.str.strip_chars(), function)
        return Value(spelled, constant=arguments[0].constant)
    if function == "try_timestamp" and len(arguments) == 1:
        in_utc = Moments(written_moments(arguments[0].text).utc)
        return Value(in_utc.datetimes, constant=arguments[0].constant)
    if function == "try_number" and len(arguments) == 1:
        floats = pl.Series(NumberReader().read(arguments[0].text).floats, nan_to_null=True)
        return Value(floats, constant=arguments[0].constant)
    return _called_in_polars(function, arguments)


def _called_in_polars(function: str, arguments: Sequence[Value]) -> Value:
    if function not in _OF_NUMBERS | _OF_TEXT | _OF_MOMENTS | _INFIX:
        raise Misfit(f"It must look at one row at a time, with no aggregates, and has no function {quoted(function)}.")
    if function == "replace" and arguments:
        _check_growth(arguments)
    columns = {}
    spelled = []
    for position, argument in enumerate(arguments):
        if argument.constant and (position or function == "date_part"):
            spelled.append(_as_sql(argument))
        else:
            spelled.append(f"argument{position}")
            columns[spelled[-1]] = _as_argument(function, argument)
    frame = pl.DataFrame(dict(zip(columns, same_length(list(columns.values())), strict=True)))
    sql = f" {function} ".join(spelled) if function in _INFIX else f"{function}({', '.join(spelled)})"
    result = frame.select(pl.sql_expr(sql)).to_series()
    return Value(result, constant=all(argument.constant for argument in arguments))


def _as_argument(function: str, argument: Value) -> pl.Series:
    if function in _OF_NUMBERS:
        return argument.numbers.wide
    if function in _OF_MOMENTS:
        return argument.moments.datetimes
    return argument.text


def _as_sql(constant: Value) -> str:
    text: str | None = constant.text[0]
    if text is None:
        return "NULL"
    if constant.kind is Kind.NUMBER:
        return text
    escaped = text.replace("'", "''")
    return f"'{escaped}'"


def _check_growth(arguments: Sequence[Value]) -> None:
    """Each REPLACE within another can multiply the length of the text."""
    subject, replacement = arguments[0].text, arguments[-1].text
    longest = max(replacement.str.len_bytes().fill_null(0))
    if subject.str.len_bytes().cast(pl.Int64).sum() * longest > _MOST_TEXT_BYTES:
        raise Misfit("REPLACE could make more text than there is room for.")


def same_length(columns: Sequence[pl.Series]) -> list[pl.Series]:
    """With each constant repeated for every row."""
    rows = max(map(len, columns), default=1)
    return [column if len(column) == rows else column.new_from_index(0, rows) for column in columns]
