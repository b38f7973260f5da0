"""The three kinds of dialog, as plain values. Their screens are imported when one is first shown."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from typing import NamedTuple

from rich.table import Table
from rich.text import Text

from cutline.base.text import inert

Next = Callable[[], Awaitable[None]]
"""What to do once a dialog has closed."""

_LONGEST_VALUE = 100_000
_LONGEST_BESIDE_ITS_NAME = 50


class Field(NamedTuple):
    """A line to type in."""

    label: str = ""
    value: str = ""
    placeholder: str = ""
    complete: Callable[[str], list[str]] | None = None
    """The texts that what has been typed could become."""


class Preset(NamedTuple):
    """A ready answer, with a value for each field."""

    label: str
    values: Sequence[str]

    @classmethod
    def of(cls, text: str) -> "Preset":
        """The answer to a single field that is its own label."""
        return cls(text, [text])


class Form(NamedTuple):
    """Fields to type in, and a list of ready answers under them."""

    title: str
    hint: str
    fields: Sequence[Field]
    check: Callable[..., Next]
    """Takes each field's text. If it raises `CutlineError`, the form stays open and shows the message."""
    presets: Sequence[Preset] = ()


class Option(NamedTuple):
    """One answer to a `Choice`."""

    label: str
    then: Next
    name: str = ""
    """What a search looks for first, if that is not how the label starts."""


class Choice(NamedTuple):
    """A list to choose from, which typing narrows."""

    title: str
    hint: str
    options: Sequence[Option]
    start: int = 0
    cancelled: Callable[[], None] | None = None
    fuzzy: bool = False
    """Whether a search that finds nothing falls back on its letters in order."""


class Link(NamedTuple):
    """A key that closes a `Reader` and goes somewhere else."""

    key: str
    word: str
    then: Next


class Reader(NamedTuple):
    """Text to read and scroll."""

    title: str
    text: Text | Table
    links: Sequence[Link] = ()


Dialog = Form | Choice | Reader


def literal(text: str) -> Text:
    """Text that is neither markup nor a command to the terminal."""
    return Text("\n".join(map(inert, text.split("\n"))))


def field_list(fields: Iterable[tuple[str, str]]) -> Text:
    """Names in bold, each with its value beside it or, if that is long, under it."""
    return Text("\n").join(_named_value(name, value) for name, value in fields)


def side_by_side(fields: Iterable[tuple[str, str]]) -> Table:
    """Short names in one column, and sentences that wrap in another."""
    table = Table.grid(padding=(0, 2))
    table.add_column(style="bold")
    table.add_column(overflow="fold")
    for name, value in fields:
        table.add_row(literal(name), literal(value))
    return table


def _named_value(name: str, value: str) -> Text:
    if len(value) > _LONGEST_VALUE:
        value = f"{value[:_LONGEST_VALUE]}… (export the row to read the rest)"
    is_long = len(value) > _LONGEST_BESIDE_ITS_NAME or "\n" in value
    return Text.assemble(
        (literal(name).plain, "bold"),
        ":\n" if is_long else ": ",
        literal(value.replace("\r\n", "\n")),
    )
