"""Users' text and numbers, as they appear in messages and on screen."""

import math
import os
import re
import shlex
from collections.abc import Callable, Iterable
from decimal import Decimal

UNDEFINED = "—"
MAX_QUOTED = 60
MAX_LISTED = 12

_BREAKS = re.compile("[\t\n\r\u2028\u2029]")
# Controls, the marks that reorder a line, and the surrogates that undecodable file names carry.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_COMMA_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_PLAIN_IN_SHELL = frozenset(range(ord(" "), ord("~") + 1)) - frozenset(b"'\\")

_TINY_AMOUNT = 0.1
_LARGE_AMOUNT = 1e5
_HUGE_AMOUNT = 1e15
_SMALLEST_P_VALUE = 0.0001


# Words


def inert(text: str) -> str:
    """One line that a terminal will show and not obey."""
    if text.isprintable():
        return text
    one_line = _BREAKS.sub(" ", text)
    return _CONTROLS.sub("\N{REPLACEMENT CHARACTER}", one_line)


def quoted(value: object, limit: int = MAX_QUOTED) -> str:
    """In double quotes, and cut short after `limit` characters."""
    text = str(value)
    if len(text) > limit:
        text = text[:limit] + "…"
    return f'"{text}"'


def listed(values: Iterable[object], last: str = "and", limit: int = MAX_LISTED) -> str:
    """As in "a", "b" and "c". Values after the first `limit` are only counted."""
    items = [quoted(value) for value in values]
    if len(items) > limit:
        items[limit:] = [f"{len(items) - limit:,} more"]
    if len(items) <= 1:
        return "".join(items)
    *others, final = items
    return f"{', '.join(others)} {last} {final}"


def suggestion(wrong: str, known: Iterable[str]) -> str:
    """A sentence to add to an error, with a space before it, or nothing if no known name is close."""
    from difflib import get_close_matches  # Only errors need it, so start-up does not wait for it.

    by_folded = {name.casefold(): name for name in known}
    matches = get_close_matches(wrong.casefold(), by_folded, n=1)
    if not matches:
        return ""
    return f" Did you mean {quoted(by_folded[matches[0]])}?"


def plural(number: int, noun: str) -> str:
    """As in 1 row and 1,200 rows."""
    ending = "" if number == 1 else "s"
    return f"{number:,} {noun}{ending}"


def class_in_words(name: str) -> str:
    """A class as a sentence can have it. A bare 1 would read as a count."""
    return f"class {name}" if name.lstrip("-").isdigit() else name


def shell_word(text: str) -> str:
    """`text` as one shell argument, with any control characters spelled out."""
    if inert(text) == text:
        return shlex.quote(text)
    spelled = "".join(_shell_byte(byte) for byte in os.fsencode(text))
    return f"$'{spelled}'"


def _shell_byte(byte: int) -> str:
    if byte in _PLAIN_IN_SHELL:
        return chr(byte)
    return f"\\x{byte:02x}"


# Numbers


def exact(value: float) -> str:
    """The shortest text that reads back as this number."""
    without_negative_zero = float(value) + 0.0
    return repr(without_negative_zero).removesuffix(".0")


def fixed(value: float | None, places: int = 3) -> str:
    """With this many decimal places, or a dash if it is undefined."""
    if value is None or math.isnan(value):
        return UNDEFINED
    return f"{value:z.{places}f}"


def amount(value: float | None) -> str:
    """A count, a sum of weights or a sum of money."""
    if value is None:
        return UNDEFINED
    size = abs(value)
    if size >= _HUGE_AMOUNT or 0 < size < _TINY_AMOUNT:
        return f"{value:.3g}"
    if size >= _LARGE_AMOUNT:
        return f"{value:z,.0f}"
    return f"{value:z,.2f}".removesuffix(".00")


def change(now: float | None, before: float | None, show: Callable[[float], str] = amount) -> str:
    """The difference with its sign, or nothing if either value is undefined."""
    if now is None or before is None:
        return ""
    sign = "−" if now < before else "+"
    return sign + show(abs(now - before))


def percent(share: float | None) -> str:
    """A share of 1 as a percentage, to three significant digits."""
    if share is None:
        return UNDEFINED
    return f"{100 * share:.3g}%"


def span(interval: tuple[float, float] | None, places: int = 3) -> str:
    """An interval's two ends, or nothing if there is none."""
    if interval is None:
        return ""
    low, high = interval
    # A dash beside a minus sign is hard to read.
    link = " to " if low < 0 else "–"
    return f"{low:z,.{places}f}{link}{high:z,.{places}f}"


def p_value(p: float | None) -> str:
    """To four places, and never rounded to zero."""
    if p is None:
        return UNDEFINED
    if p < _SMALLEST_P_VALUE:
        return f"<{_SMALLEST_P_VALUE}"
    return f"{p:.4f}"


def typed_number(text: str | float) -> float | None:
    """A number as someone types it: 0.5, 1e-3, 0.1%, 1,500 or inf. None if it is not one."""
    typed = str(text).strip().replace("−", "-")
    if _COMMA_THOUSANDS.fullmatch(typed):
        typed = typed.replace(",", "")
    try:
        # As a decimal, so that 0.7% is the same float as 0.007.
        number = Decimal(typed.removesuffix("%"))
        if typed.endswith("%"):
            number = number.scaleb(-2)
    except ArithmeticError:
        return None
    if number.is_nan():
        return None
    return float(number)
