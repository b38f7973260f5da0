"""A condition, once it is parsed."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

EXACT_IN_A_FLOAT = 2.0**53


class Misfit(Exception):
    """A condition cannot be read or applied. The message is a sentence, to which the catcher adds the condition."""


class Form(Enum):
    COLUMN = auto()
    NUMBER = auto()
    TEXT = auto()
    BOOLEAN = auto()
    NULL = auto()
    AND = auto()
    OR = auto()
    NOT = auto()
    COMPARISON = auto()
    IN = auto()
    IS_NULL = auto()
    IS_SAME = auto()
    ARITHMETIC = auto()
    CASE = auto()
    CAST = auto()
    CALL = auto()


@dataclass(frozen=True)
class Node:
    form: Form
    text: str = ""
    """A name, a constant, an operator or a type."""
    parts: tuple["Node", ...] = ()
    depth: int = 0

    @classmethod
    def of(cls, form: Form, *parts: "Node", text: str = "") -> "Node":
        depth = max((part.depth for part in parts), default=0)
        return cls(form, text, parts, depth + 1)


NULL = Node(Form.NULL)


def nodes_of(tree: Node) -> Iterator[Node]:
    """Every node, from left to right. One that is used twice, as by BETWEEN, comes twice."""
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(node.parts)


def column_names(tree: Node) -> list[str]:
    """Each name once."""
    names = (node.text for node in nodes_of(tree) if node.form is Form.COLUMN)
    return list(dict.fromkeys(names))


def names_used_as_written(tree: Node) -> Iterator[str]:
    """The columns that are put to any use but a comparison with numbers that a float holds exactly."""
    if tree.form is Form.COLUMN:
        yield tree.text
    compares = tree.form in (Form.COMPARISON, Form.IN) and tree.parts[0].form is Form.COLUMN
    if not (compares and all(map(_is_a_short_number, tree.parts[1:]))):
        for part in tree.parts:
            yield from names_used_as_written(part)


def _is_a_short_number(node: Node) -> bool:
    return node.form is Form.NUMBER and abs(float(node.text)) < EXACT_IN_A_FLOAT
