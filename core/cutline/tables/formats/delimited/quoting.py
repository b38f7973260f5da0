"""The ways in which writers misuse quotes, each with a translation to the standard way. Lines keep their numbers."""

import re
from enum import Enum

_ESCAPED = re.compile(rb'\\([\\"])|"(")')


class Quoting(Enum):
    """What may lie between the quotes of a value. In any other field a quote is ordinary text."""

    BACKSLASHES = rb'(?:[^"\\]++|\\(?s:.)|"")*+'
    """Spark's."""
    DOUBLED = rb'(?:[^"]++|"")*+'
    ON_ONE_LINE = rb'(?:""|[^\n])*?'
    """Put round a value with no care for what it holds."""
    NEVER = rb"(?!)"


def requoted(text: bytes, separator: str, quoting: Quoting) -> bytes:
    """Text that was written in this way, as a careful writer would have put it."""
    mark = re.escape(separator.encode())
    padding = b"" if separator == " " else b" *"
    enclosed = rb'%b"(%b)"%b(?=%b|\r*$)' % (padding, quoting.value, padding, mark)
    bare = rb'[^"\n%b]*+"[^\r\n%b]*+' % (mark, mark)
    field = re.compile(rb"(?<![^\n%b])(?:%b|%b)" % (mark, enclosed, bare), re.MULTILINE)

    def rewrite(found: re.Match[bytes]) -> bytes:
        if found[1] is None:
            value = found[0]
        elif quoting is Quoting.BACKSLASHES:
            value = _ESCAPED.sub(rb"\1\2", found[1])
        else:
            value = found[1].replace(b'""', b'"')
        return b'"%b"' % value.replace(b'"', b'""')

    return field.sub(rewrite, text)


def has_backslashed_quotes(text: bytes, separator: str) -> bool:
    """Whether a quote follows a backslash where standard quoting could not have put it."""
    if b"\\" not in text:
        return False
    return bool(re.search(rb'\\"[^"\r\n%b]' % re.escape(separator.encode()), text))


def without_escapes(text: bytes) -> bytes:
    """For counting the quotes that open and close Spark's values."""
    return text.replace(b"\\\\", b"").replace(b'\\"', b"")
