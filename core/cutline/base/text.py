"""Users' text and numbers, as they appear in messages and on screen."""

import math
import re
from collections.abc import Callable, Iterable
from decimal import Decimal, InvalidOperation

UNDEFINED = "—"

_BREAKS = re.compile("[\t\n\r\u2028\u2029]")
# Controls, the marks that reorder a line, and the surrogates that undecodable file names carry.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """One line that a terminal will show and not obey."""
    return text if text.isprintable() else _CONTROLS.sub("\ufffd", _BREAKS.sub(" ", text))


def quoted(value: object, limit: int = 60) -> str:
    text = str(value)
    return f'"{text if len(text) <= limit else text[:limit] + "…"}"'


def listed(values: Iterable[object], last: str = "and", limit: int = 12) -> str:
    items = [quoted(value) for value in values]
    if len(items) > limit:
        items = [*items[:limit], f"{len(items) - limit:,} more"]
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def suggestion(wrong: str, known: Iterable[str]) -> str:
    from difflib import get_close_matches

    folded = {name.casefold(): name for name in known}
    nearest = get_close_matches(wrong.casefold(), folded, n=1)
    return f" Did you mean {quoted(folded[nearest[0]])}?" if nearest else ""


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def exact(value: float) -> str:
    """The shortest text that reads back as this number."""
    return repr(float(value) + 0.0).removesuffix(".0")


def fixed(value: float | None, places: int = 3) -> str:
    return UNDEFINED if value is None or math.isnan(value) else f"{value:z.{places}f}"


def amount(value: float | None) -> str:
    """A count, a sum of weights or a sum of money."""
    if value is None:
        return UNDEFINED
    if abs(value) >= 1e15 or 0 < abs(value) < 0.1:
        return f"{value:.3g}"
    return f"{value:z,.0f}" if abs(value) >= 1e5 else f"{value:z,.2f}".removesuffix(".00")


def change(now: float | None, before: float | None, show: Callable[[float], str] = amount) -> str:
    return "" if now is None or before is None else ("−" if now < before else "+") + show(abs(now - before))


def percent(share: float | None) -> str:
    return UNDEFINED if share is None else f"{100 * share:.3g}%"


def span(interval: tuple[float, float] | None, places: int = 3) -> str:
    if interval is None:
        return ""
    return (" to " if interval[0] < 0 else "–").join(fixed(end, places) for end in interval)


def typed_number(text: str | float) -> float | None:
    """A number as someone types it: 0.5, 1e-3, 0.1%, 1,500 or inf."""
    body = str(text).strip().replace("−", "-")
    if re.fullmatch(r"-?[1-9]\d{0,2}(,\d{3})+(\.\d+)?", body):
        body = body.replace(",", "")
    try:
        number = Decimal(body.removesuffix("%"))
        return None if number.is_nan() else float(number.scaleb(-2) if body.endswith("%") else number)
    except (InvalidOperation, ArithmeticError):
        return None


def shell_word(text: str) -> str:
    """`text` as one shell argument, with any control characters spelled out."""
    import os
    import shlex

    if inert(text) == text:
        return shlex.quote(text)
    plain = set(range(32, 127)) - set(b"'\\")
    return "$'" + "".join(chr(byte) if byte in plain else f"\\x{byte:02x}" for byte in os.fsencode(text)) + "'"


def p_value(p: float | None) -> str:
    return UNDEFINED if p is None else "<0.0001" if p < 1e-4 else f"{p:.4f}"
