"""Working out a condition for a batch of rows."""

import operator
from collections.abc import Mapping, Sequence
from functools import lru_cache, reduce

import polars as pl

from cutline.base.errors import CutlineError
from cutline.tables.batch import Batch
from cutline.tables.coding import Distinct, is_coded
from cutline.tables.where.comparing import compared
from cutline.tables.where.functions import calculated, called, cast, same_length
from cutline.tables.where.tree import Form, Misfit, Node, column_names
from cutline.tables.where.values import FITS_128_BITS, Kind, Numbers, Origin, Value

_CONSTANTS = (Form.NUMBER, Form.TEXT, Form.BOOLEAN, Form.NULL)
_CONSTANTS_REMEMBERED = 256


class Evaluator:
    """Reads each column once, however often the condition names it."""

    def __init__(self, origins: Mapping[str, Origin], batch: Batch) -> None:
        self._origins = origins
        self._batch = batch
        self._columns = {name: Value(batch[origin.column], origin, batch) for name, origin in origins.items()}
        self._coded = {name for name, value in self._columns.items() if is_coded(value.series)}

    def truth(self, node: Node) -> pl.Series:
        """True, false or null, by SQL's logic of three values."""
        names = column_names(node) if self._coded else []
        if len(names) == 1 and names[0] in self._coded:
            return self._truth_by_value(node, *names)
        return self._truth(node)

    def _truth_by_value(self, node: Node, name: str) -> pl.Series:
        origin = self._origins[name]
        values = Distinct(self._columns[name].series)
        once_each = Batch({origin.column: values.text}, len(values.text), numbering=0)
        try:
            return values.for_each_row(Evaluator({name: origin}, once_each).truth(node))
        except CutlineError:
            return self._truth(node)  # Which names the row.

    def _truth(self, node: Node) -> pl.Series:
        match node.form:
            case Form.AND:
                return reduce(operator.and_, map(self.truth, node.parts))
            case Form.OR:
                return reduce(operator.or_, map(self.truth, node.parts))
            case Form.NOT:
                return ~self.truth(*node.parts)
            case Form.COMPARISON:
                return compared(node.text, *map(self._value, node.parts))
            case Form.IN:
                subject, *items = node.parts
                return compared("in", self._value(subject), _constants(*items))
            case Form.IS_NULL:
                return self._value(*node.parts).missing
            case Form.IS_SAME:
                left, right = map(self._value, node.parts)
                return compared("=", left, right).fill_null(left.missing & right.missing)
        return self._value(node).truth

    def _value(self, node: Node) -> Value:
        if node.form in _CONSTANTS:
            return _constants(node)
        match node.form:
            case Form.COLUMN:
                return self._columns[node.text]
            case Form.ARITHMETIC:
                return calculated(node.text, *map(self._value, node.parts))
            case Form.CAST:
                return cast(self._value(*node.parts), node.text)
            case Form.CALL:
                return called(node.text, [self._value(part) for part in node.parts])
            case Form.CASE:
                return self._case(node.parts)
        return Value(self.truth(node))

    def _case(self, parts: Sequence[Node]) -> Value:
        *branches, otherwise = parts
        tests = [self.truth(test).fill_null(False) for test in branches[::2]]
        results = [self._value(result) for result in (*branches[1::2], otherwise)]
        kinds = {result.kind for result in results} - {Kind.NOTHING}
        if Kind.NUMBER in kinds:
            numbers = [result.numbers for result in results]
            floats = _first_that_applies(tests, [each.wide for each in numbers])
            if all(each.whole is None for each in numbers):
                return Value.of_numbers(Numbers(floats))
            return Value.of_numbers(Numbers(floats, _first_that_applies(tests, [each.exact for each in numbers])))
        if Kind.BOOLEAN in kinds:
            return Value(_first_that_applies(tests, [result.truth for result in results]))
        return Value(_first_that_applies(tests, [result.text for result in results]))


def _first_that_applies(tests: Sequence[pl.Series], results: Sequence[pl.Series]) -> pl.Series:
    *choices, chosen = results
    for test, choice in zip(reversed(tests), reversed(choices), strict=True):
        applies, result, otherwise = same_length([test, choice, chosen])
        chosen = result.zip_with(applies, otherwise)
    return chosen


@lru_cache(_CONSTANTS_REMEMBERED)
def _constants(*nodes: Node) -> Value:
    """One constant, or the items of a list, which are all of one form. Every batch asks for them."""
    form = nodes[0].form
    texts = pl.Series([node.text for node in nodes])
    if form is Form.NULL:
        return Value(pl.Series([None]), constant=True)
    if form is Form.BOOLEAN:
        return Value(texts == "true", constant=True)
    if form is Form.TEXT:
        return Value(texts, constant=True)
    if any(node.text.isdigit() and float(node.text) >= FITS_128_BITS for node in nodes):
        raise Misfit("A number of more than 38 digits cannot be compared exactly. Put it in single quotes.")
    return Value.of_numbers(Value(texts).numbers, constant=True)
