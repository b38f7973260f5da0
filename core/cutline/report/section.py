"""A part of a report, before any format has laid it out."""

from dataclasses import dataclass

Row = tuple[str, ...]


@dataclass(frozen=True)
class Section:
    title: str = ""
    sentences: tuple[str, ...] = ()
    table: tuple[Row, ...] = ()
    """The first row is the header."""
    plots_of: int | None = None
    """The model whose curves may follow."""
    is_prose: bool = False
    """Its sentences are long, and hold nothing that a script would look for on one line."""
