"""A condition, once it is parsed."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto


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
