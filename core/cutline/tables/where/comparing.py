"""Comparing two values as what they are: numbers exactly, dates as moments, and only text as text."""

import operator
from collections.abc import Callable
from dataclasses import dataclass

import polars as pl

from cutline.tables.where import moments
from cutline.tables.where.tree import EXACT_IN_A_FLOAT, Misfit
from cutline.tables.where.values import Kind, Value

_Test = Callable[[pl.Series, pl.Series], pl.Series]


@dataclass(frozen=True)
class _Relation:
    test: _Test
    orders: bool = True
    takes_a_list: bool = False


_RELATIONS = {
    "=": _Relation(operator.eq, orders=False),
    "in": _Relation(lambda values, items: values.is_in(items.implode()), orders=False, takes_a_list=True),
    "<": _Relation(operator.lt),
    "<=": _Relation(operator.le),
    ">": _Relation(operator.gt),
    ">=": _Relation(operator.ge),
}
_FIRM_KINDS = (Kind.MOMENT, Kind.TIME, Kind.DURATION, Kind.NUMBER, Kind.BOOLEAN)


def compared(sign: str, left: Value, right: Value) -> pl.Series:
    """Null where either is missing. With the sign "in", `right` holds the items of the list."""
    if sign == "!=":
        return ~compared("=", left, right)
    relation = _RELATIONS[sign]
    kind = _kind_in_common(left, right, relation.orders)
    if kind is Kind.TEXT:
        return relation.test(left.text, right.text)
    if relation.orders or kind is Kind.BOOLEAN:
        return _compared_as(kind, relation, left, right)

    equal = _compared_as(kind, relation, left.without_words, right.without_words)
    for side in (left, right):
        if side.words is not None:
            equal = equal.set(side.words, False)
    if left.words is not None and right.words is not None:
        equal |= left.words & left.text.eq_missing(right.text)
    return equal


def _kind_in_common(left: Value, right: Value, orders: bool) -> Kind:
    for kind in _FIRM_KINDS:
        if kind in (left.kind, right.kind):
            return kind
    if orders:
        return _kind_to_order_text_by(left, right)
    return _kind_to_match_text_by(left, right)


def _kind_to_order_text_by(left: Value, right: Value) -> Kind:
    for side in (left, right):
        if side.looks is Kind.TEXT and side.text.str.contains(moments.YEAR_LAST).any():
            raise Misfit(f"It cannot order dates that end with the year, as in {side.described}. {moments.ADVICE}")
    looks = {left.looks, right.looks}
    for kind in (Kind.MOMENT, Kind.TIME):
        if kind in looks:
            return kind
    if any(side.looks is Kind.NUMBER and not side.constant for side in (left, right)):
        return Kind.NUMBER
    return Kind.TEXT


def _kind_to_match_text_by(left: Value, right: Value) -> Kind:
    """A number in quotes is matched as it is spelled, since '007' and '7' may be different codes."""
    constant, other = (left, right) if left.constant else (right, left)
    if not constant.constant:
        alike = left.looks is right.looks and left.looks in _FIRM_KINDS
        return left.looks if alike else Kind.TEXT
    if other.origin is None:
        return Kind.TEXT
    if constant.text.str.contains(moments.STARTS_WITH_A_DAY).all():
        dates = other.looks is Kind.MOMENT or other.text.str.contains(moments.YEAR_LAST).all()
        return Kind.MOMENT if dates else Kind.TEXT
    if other.looks in (Kind.BOOLEAN, Kind.TIME) and constant.looks is other.looks:
        return other.looks if constant.text.str.contains(r"(?i):|^(true|false)$").all() else Kind.TEXT
    return Kind.TEXT


def _compared_as(kind: Kind, relation: _Relation, left: Value, right: Value) -> pl.Series:
    if kind is Kind.MOMENT:
        return _as_moments(relation, left, right)
    if kind is Kind.TIME:
        return relation.test(left.times, right.times)
    if kind is Kind.DURATION:
        if left.kind is not right.kind:
            raise Misfit("A duration can be compared only with another, such as INTERVAL '2 hours'.")
        return relation.test(left.series, right.series)
    if kind is Kind.BOOLEAN and Kind.NUMBER not in (left.looks, right.looks):
        return relation.test(left.truth, right.truth)
    return _as_numbers(relation, left, right)


def _as_numbers(relation: _Relation, left: Value, right: Value) -> pl.Series:
    ours, theirs = left.numbers, right.numbers
    # A typed 0.7 means the float32 that is shown as 0.7.
    narrowest = theirs.floats.dtype if ours.floats.dtype == pl.Float64 else ours.floats.dtype
    roughly = relation.test(ours.floats.cast(narrowest), theirs.floats.cast(narrowest))
    if ours.whole is None or theirs.whole is None:
        return roughly
    exactly = relation.test(ours.whole, theirs.whole)
    if relation.takes_a_list:
        exactly = exactly.set(ours.floats.abs() < EXACT_IN_A_FLOAT, None)
    return exactly.fill_null(roughly)


def _as_moments(relation: _Relation, left: Value, right: Value) -> pl.Series:
    """A time with no offset could be in UTC or on the other side's clock, which matters only if the rows differ."""
    must_match_text = not relation.orders and right.constant and right.kind is Kind.TEXT
    if must_match_text and not right.text.str.contains(moments.STARTS_WITH_A_DAY).all():
        raise Misfit(f"{right.described} is not a whole date. Write YYYY-MM-DD, or a range with >= and <.")
    ours, theirs = left.moments, right.moments
    in_utc = relation.test(ours.utc, theirs.utc)
    if (ours.offset is None) == (theirs.offset is None):
        return in_utc
    if (in_utc != relation.test(ours.clock, theirs.clock)).any():
        zoned, plain = (right, left) if ours.offset is None else (left, right)
        raise Misfit(
            f"There is a time zone in {zoned.described} and none in {plain.described}, and the rows depend on it. "
            "Give both an offset, as in '2026-03-01 00:00+00:00', or neither. ts::timestamp drops that of ts."
        )
    return in_utc
