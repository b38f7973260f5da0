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
_TELLING_LABEL = re.compile(r"(?i)(?!.*(label|true|truth|target|class|gold|actual)|y\b|y_)[^\W\d]\w{2,9}")
_COMMA_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_LEADING_ZERO = re.compile(r"(?<![\d,])0(?=\.)")
_PLAIN_IN_SHELL = frozenset(range(ord(" "), ord("~") + 1)) - frozenset(b"'\\")

_RATE_PLACES = 3
_ROUNDING_ERROR = 1e-13  # A sum of shares can miss 0 or 1 by this much, and still be exactly that.
_ROUGH_DIGITS = 3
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
    return joined(items, last)


def joined(items: list[str], last: str = "and") -> str:
    """As in a, b and c."""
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


def class_in_words(name: str, label: str = "", room: float = math.inf) -> str:
    """A class as a sentence can have it. A bare 1 would read as a count, so it takes a telling column's name.

    The words give way where there is no `room`, since clipping would lose the number that tells the classes apart.
    """
    if not name.lstrip("-").isdigit():
        return name
    wordings = [f"{label}={name}"] if _TELLING_LABEL.fullmatch(label) else []
    return next((words for words in (*wordings, f"class {name}") if len(words) <= room), name)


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


def rate(value: float | None) -> str:
    """Three decimals, or as many more as show two digits of the distance from 0 or 1: 0.814, 0.0049, 0.99987."""
    if value is None:
        return UNDEFINED
    return fixed(value, rate_places(value))


def rate_places(value: float) -> int:
    """How many decimals `rate` gives this value."""
    return max(_RATE_PLACES, _places_showing(2, _distance_from_an_end(value)))


def _distance_from_an_end(value: float) -> float:
    """From 0 or 1, or from -1 for an index that has a sign. Beyond them there is no end to be near."""
    distance = min(abs(value), 1 - abs(value))
    return distance if distance > _ROUNDING_ERROR else 0


def _places_showing(digits: int, value: float) -> int:
    """The decimals that show so many significant digits. Zero needs none."""
    if not value or not math.isfinite(value):
        return 0
    rounded = Decimal(f"{value:.{digits - 1}e}")
    return max(digits - 1 - rounded.adjusted(), 0)


def rate_span(interval: tuple[float, float] | None, value: float | None, most_places: int | None = None) -> str:
    """A rate's interval, with the decimals of its value. An end takes more rather than pass for 0 or 1."""
    if interval is None:
        return ""

    def show(end: float) -> str:
        # A value of exactly 0 or 1 says nothing of the scale, so there each end goes by itself.
        places = rate_places(value if value and _distance_from_an_end(value) else end)
        places = min(places, most_places or places)
        return fixed(end, max(places, _places_showing(1, _distance_from_an_end(end))))

    return ends(interval, show)


def without_leading_zeros(numbers: str) -> str:
    """As in .753–.863, for where room is short."""
    return _LEADING_ZERO.sub("", numbers)


def rough(value: float | None) -> str:
    """A ratio or an estimated amount, to three digits or else whole: 0.229, 36.3, 1,204."""
    if value is None or not _TINY_AMOUNT <= abs(value) < _LARGE_AMOUNT:
        return amount(value)
    return f"{value:,.{_places_showing(_ROUGH_DIGITS, value)}f}"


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
    size = show(abs(now - before))
    has_fallen = now < before and size != show(0)
    return f"−{size}" if has_fallen else f"+{size}"


def percent(share: float | None) -> str:
    """A share of 1 as a percentage, to three significant digits, or more rather than pass for 100%."""
    if share is None:
        return UNDEFINED
    percentage = 100 * share
    places = max(_places_showing(_ROUGH_DIGITS, percentage), _places_showing(1, 100 * _distance_from_an_end(share)))
    digits = f"{percentage:z.{places}f}"
    if places:
        digits = digits.rstrip("0").removesuffix(".")
    return f"{digits}%"


def span(interval: tuple[float, float] | None, places: int = 3) -> str:
    """An interval's two ends, or nothing if there is none."""
    if interval is None:
        return ""
    return ends(interval, lambda end: f"{end:z,.{places}f}")


def ends(interval: tuple[float, float], show: Callable[[float], str]) -> str:
    """An interval, with each end as `show` writes it."""
    low, high = interval
    # A dash beside a minus sign is hard to read.
    link = " to " if low < 0 else "–"
    return f"{show(low)}{link}{show(high)}"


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
