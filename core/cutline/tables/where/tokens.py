"""A condition as words, constants and signs."""

import re
from dataclasses import dataclass

from cutline.base.text import quoted
from cutline.tables.where.tree import Misfit

_TOKEN = re.compile(
    r"""
    (?P<date>    \d{4}-\d\d-\d\d\b )
  | (?P<gap>     \s+ | --(?=\s)[^\n]* | /\*[^*]*\*/ )
  | (?P<text>    '(?:[^']|'')*+' )
  | (?P<name>    "(?:[^"]|"")*+" | `[^`]*` )
  | (?P<number>  (?:[0-9]+(?:_[0-9]+)*(?:\.[0-9]*)?|\.[0-9]+) (?:[eE][-+]?[0-9]+)? (?!\w) )
  | (?P<word>    [^\W\d]\w*(?:\.\w+)* )
  | (?P<sign>    <=> | <= | >= | <> | != | == | && | \|\| | \*\* | // | :: | !~\*? | ~\* | [-+*/%<>=&|~!(),\[\]] )
    """,
    re.VERBOSE,
)


@dataclass(frozen=True)
class Token:
    kind: str
    """The name of a group in `_TOKEN`, or "end"."""
    text: str

    @property
    def key(self) -> str:
        """What a keyword or a sign is known by. Anything in quotes is neither."""
        return self.text.lower() if self.kind in ("word", "sign") else ""


_END = Token("end", "")


class Tokens:
    """A condition's tokens, which are taken from the left."""

    def __init__(self, condition: str) -> None:
        self._left = _split(condition)[::-1]

    @property
    def next(self) -> Token:
        return self._left[-1] if self._left else _END

    def take(self) -> Token:
        if not self._left:
            raise self.unexpected()
        return self._left.pop()

    def accept(self, *keys: str) -> str:
        """Take the next token if it is one of these, and say which."""
        if self.next.key in keys:
            return self.take().key
        return ""

    def expect(self, *keys: str) -> str:
        if key := self.accept(*keys):
            return key
        raise self.unexpected()

    def unexpected(self) -> Misfit:
        if not self._left:
            return Misfit("It ends too soon.")
        return Misfit(f"{quoted(self.next.text)} is out of place.")


def _split(condition: str) -> list[Token]:
    tokens = []
    position = 0
    while position < len(condition):
        match = _TOKEN.match(condition, position)
        if match is None:
            raise Misfit(f"It stops making sense at {quoted(condition[position:])}.")
        position = match.end()
        kind, text = str(match.lastgroup), match.group()
        if kind == "date":
            raise Misfit(f"A date goes in single quotes, as in '{text}'.")
        if kind in ("text", "name"):
            quote = text[0]
            text = text[1:-1].replace(quote * 2, quote)
        if kind != "gap":
            tokens.append(Token(kind, text))
    return tokens
