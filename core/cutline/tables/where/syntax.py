"""The grammar of a condition: SQL's, and the spellings of Python and pandas where they can mean only one thing."""

from collections.abc import Callable
from functools import lru_cache
from itertools import pairwise

from cutline.base.errors import CutlineError
from cutline.base.text import quoted
from cutline.tables.where.tokens import Tokens
from cutline.tables.where.tree import NULL, Form, Misfit, Node, nodes_of

MAX_LENGTH = 200_000
MAX_OPERATIONS = 1_000
"""An IN list of constants is one operation, however long."""
MAX_DEPTH = 50

_EXAMPLE = "Write SQL such as region = 'north' and amount > 100, with text in single quotes and odd names in double."
_TOO_DEEP = f"--where can nest at most {MAX_DEPTH} brackets or operations."
_COMPARISONS = {"=": "=", "==": "=", "!=": "!=", "<>": "!=", "<": "<", "<=": "<=", ">": ">", ">=": ">="}
_MATCHES = ("like", "ilike", "regexp", "rlike", "~", "~*", "!~", "!~*")
_BRACKETS = {"(": ")", "[": "]"}
_CONSTANTS = {
    "true": Node(Form.BOOLEAN, "true"),
    "false": Node(Form.BOOLEAN, "false"),
    "null": NULL,
    "none": NULL,
    "nan": NULL,
    "inf": Node(Form.NUMBER, "inf"),
}
_ZERO = Node(Form.NUMBER, "0")


@lru_cache(4)
def parse(condition: str) -> Node:
    """The tree of a condition that is within the limits."""
    if len(condition) > MAX_LENGTH:
        raise CutlineError(f"--where can have at most {MAX_LENGTH:,} characters.")
    try:
        tree = _Parser(condition).whole()
    except Misfit as misfit:
        raise CutlineError(f"Cannot read --where {quoted(condition)}. {misfit} {_EXAMPLE}") from None
    if tree.depth > MAX_DEPTH:
        raise CutlineError(_TOO_DEEP)
    operations = 0
    for node in nodes_of(tree):
        operations += _operations_in(node)
        if operations > MAX_OPERATIONS:
            raise CutlineError(
                f"--where can have at most {MAX_OPERATIONS:,} operations. For many values, write id IN (1, 2, 3)."
            )
    return tree


def _operations_in(node: Node) -> int:
    if node.form is Form.IN or not node.parts:
        return int(bool(node.parts))
    return max(1, len(node.parts) - 1)


class _Parser:
    """A method for each level of precedence, from the loosest. As in pandas' `query`, & and | are AND and OR."""

    def __init__(self, condition: str) -> None:
        self._tokens = Tokens(condition)
        self._depth = 0

    def whole(self) -> Node:
        tree = self._either()
        if self._tokens.next.kind != "end":
            raise self._tokens.unexpected()
        return tree

    def _nested(self, level: Callable[[], Node]) -> Node:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise CutlineError(_TOO_DEEP)
        node = level()
        self._depth -= 1
        return node

    def _inner(self) -> Node:
        return self._nested(self._either)

    def _either(self) -> Node:
        parts = [self._both()]
        while self._tokens.accept("or", "|"):
            parts.append(self._both())
        return _joined(Form.OR, parts)

    def _both(self) -> Node:
        parts = [self._negation()]
        while self._tokens.accept("and", "&", "&&"):
            parts.append(self._negation())
        return _joined(Form.AND, parts)

    def _negation(self) -> Node:
        if self._tokens.accept("not", "~", "!"):
            return Node.of(Form.NOT, self._nested(self._negation))
        node = self._comparison()
        if self._tokens.accept("is"):
            negated = self._tokens.accept("not")
            return _negated_if(negated, self._is(node))
        return node

    def _is(self, subject: Node) -> Node:
        if self._tokens.accept("distinct"):
            self._tokens.expect("from")
            return Node.of(Form.NOT, Node.of(Form.IS_SAME, subject, self._sum()))
        constant = _CONSTANTS[self._tokens.expect("null", "none", "nan", "true", "false")]
        if constant is NULL:
            return Node.of(Form.IS_NULL, subject)
        return Node.of(Form.IS_SAME, subject, constant)

    def _comparison(self) -> Node:
        subject = self._sum()
        if self._tokens.next.key in _COMPARISONS:
            return self._chain(subject)
        if self._tokens.accept("<=>"):
            return Node.of(Form.IS_SAME, subject, self._sum())
        negated = self._tokens.accept("not")
        if negated or self._tokens.next.key in ("in", "between", *_MATCHES):
            return _negated_if(negated, self._test(subject))
        return subject

    def _chain(self, first: Node) -> Node:
        """10 < x < 20 means what it does in Python."""
        operands = [first]
        signs = []
        while sign := self._tokens.accept(*_COMPARISONS):
            signs.append(_COMPARISONS[sign])
            operands.append(self._sum())
        directions = {sign[0] for sign in signs}
        joins_text = any(operand.form is Form.CALL and operand.text == "||" for operand in operands)
        if len(signs) > 1 and (joins_text or directions not in ({"<"}, {">"})):
            raise Misfit("Join its comparisons with AND or OR.")
        links = [_compared(sign, *pair) for sign, pair in zip(signs, pairwise(operands), strict=True)]
        return _joined(Form.AND, links)

    def _test(self, subject: Node) -> Node:
        word = self._tokens.expect("in", "between", *_MATCHES)
        if word == "in":
            return _membership(subject, self._items(self._tokens.expect(*_BRACKETS)))
        if word == "between":
            above = _compared(">=", subject, self._sum())
            self._tokens.expect("and")
            return Node.of(Form.AND, above, _compared("<=", subject, self._sum()))
        return Node.of(Form.CALL, subject, self._sum(), text=word)

    def _items(self, opening: str) -> list[Node]:
        closing = _BRACKETS[opening]
        items = []
        while not self._tokens.accept(closing):
            items.append(self._inner())
            if self._tokens.next.key != closing:
                self._tokens.expect(",")
        return items

    def _sum(self) -> Node:
        node = self._product()
        while sign := self._tokens.accept("+", "-", "||"):
            form = Form.CALL if sign == "||" else Form.ARITHMETIC
            node = Node.of(form, node, self._product(), text=sign)
        return node

    def _product(self) -> Node:
        node = self._signed()
        while sign := self._tokens.accept("*", "/", "//", "%"):
            node = Node.of(Form.ARITHMETIC, node, self._signed(), text=sign)
        return node

    def _signed(self) -> Node:
        if sign := self._tokens.accept("-", "+"):
            return _with_sign(sign, self._nested(self._signed))
        node = self._operand()
        while self._tokens.accept("::"):
            node = Node.of(Form.CAST, node, text=self._type())
        if self._tokens.accept("**"):
            return Node.of(Form.ARITHMETIC, node, self._nested(self._signed), text="**")
        return node

    def _operand(self) -> Node:
        if self._tokens.accept("("):
            node = self._inner()
            self._tokens.expect(")")
            return node
        if self._tokens.next.kind == "sign":
            raise self._tokens.unexpected()
        token = self._tokens.take()
        if token.kind == "word":
            return self._named(token.text)
        if token.kind == "number":
            return Node(Form.NUMBER, token.text.replace("_", ""))
        return Node(Form.TEXT if token.kind == "text" else Form.COLUMN, token.text)

    def _named(self, name: str) -> Node:
        """Most keywords are keywords only where no column could stand, so a column may be named date or case."""
        word = name.lower()
        following = self._tokens.next
        if word in _CONSTANTS:
            return _CONSTANTS[word]
        if word in ("date", "time", "timestamp", "datetime", "interval") and following.kind == "text":
            return Node.of(Form.CAST, Node(Form.TEXT, self._tokens.take().text), text=word)
        if word == "case" and self._tokens.next.kind in ("word", "name") and not self._at_an_operator():
            return self._case()
        if self._tokens.accept("("):
            return self._call(word)
        return Node(Form.COLUMN, name)

    def _at_an_operator(self) -> bool:
        return self._tokens.next.key in ("and", "or", "not", "is", "in", "between", *_MATCHES)

    def _case(self) -> Node:
        """Its parts are each test followed by its result, and then the result for the other rows."""
        subject = None if self._tokens.next.key == "when" else self._inner()
        parts = []
        while self._tokens.accept("when"):
            test = self._inner()
            self._tokens.expect("then")
            parts += [_compared("=", subject, test) if subject else test, self._inner()]
        otherwise = self._inner() if self._tokens.accept("else") else NULL
        self._tokens.expect("end")
        return Node.of(Form.CASE, *parts, otherwise)

    def _call(self, function: str) -> Node:
        if function in ("cast", "try_cast"):
            subject = self._inner()
            self._tokens.expect("as")
            node = Node.of(Form.CAST, subject, text=self._type())
        elif function == "extract":
            field = Node(Form.TEXT, self._tokens.take().text)
            self._tokens.expect("from")
            node = Node.of(Form.CALL, field, self._inner(), text="date_part")
        else:
            return _called(function, self._items("("))
        self._tokens.expect(")")
        return node

    def _type(self) -> str:
        name = self._tokens.take().key
        self._tokens.accept("precision")
        return name


def _joined(form: Form, parts: list[Node]) -> Node:
    return parts[0] if len(parts) == 1 else Node.of(form, *parts)


def _negated_if(negated: str, node: Node) -> Node:
    return Node.of(Form.NOT, node) if negated else node


def _with_sign(sign: str, node: Node) -> Node:
    if node.form is Form.NUMBER and node.text[0] not in "+-":
        return Node(Form.NUMBER, sign + node.text)
    return Node.of(Form.ARITHMETIC, _ZERO, node, text=sign)


def _compared(sign: str, left: Node, right: Node) -> Node:
    """SQL gives x = NULL no rows, which nobody who types it means."""
    if sign in ("=", "!=") and right is NULL:
        is_null = Node.of(Form.IS_NULL, left)
        return is_null if sign == "=" else Node.of(Form.NOT, is_null)
    return Node.of(Form.COMPARISON, left, right, text=sign)


def _membership(subject: Node, items: list[Node]) -> Node:
    """An IN node holds constants of one form, so that they can be looked up together."""
    if not items or any(item is NULL for item in items):
        raise Misfit("IN takes one value or more. For missing values, write IS NULL.")
    listable = (Form.NUMBER, Form.TEXT)
    tests = [_compared("=", subject, item) for item in items if item.form not in listable]
    for form in listable:
        if alike := [item for item in items if item.form is form]:
            tests.append(Node.of(Form.IN, subject, *alike))
    return _joined(Form.OR, tests)


def _called(function: str, arguments: list[Node]) -> Node:
    """Functions that are other forms by another name become those forms."""
    match function, arguments:
        case "date", [subject]:
            return Node.of(Form.CAST, subject, text="date")
        case "year" | "quarter" | "month" | "week" | "day" | "hour" | "minute", [subject]:
            return Node.of(Form.CALL, Node(Form.TEXT, function), subject, text="date_part")
        case "mod" | "div", [left, right]:
            return Node.of(Form.ARITHMETIC, left, right, text="%" if function == "mod" else "//")
        case "if", [_, _, _]:
            return Node.of(Form.CASE, *arguments)
        case "nullif", [subject, unwanted]:
            return Node.of(Form.CASE, _compared("=", subject, unwanted), NULL, subject)
        case "coalesce" | "ifnull", [*preferred, last]:
            branches = [part for each in preferred for part in (_compared("!=", each, NULL), each)]
            return Node.of(Form.CASE, *branches, last)
    return Node.of(Form.CALL, *arguments, text=function)
