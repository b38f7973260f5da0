"""SQL for the period of each row, in UTC whatever the session's time zone. `datasets/periods.py` does it for a file."""

from cutline.base.errors import CutlineError
from cutline.base.text import quoted
from cutline.datasets.engine.connection import Connection
from cutline.datasets.periods import DAY, KNOWN_SECONDS, Period, Periods
from cutline.tables.stamps import UNIX_SECONDS

_ISO_DAY = "^[0-9]{4}-[0-9]{2}-[0-9]{2}"
_HAS_A_ZONE = ":[0-9.]+ ?(Z|UTC|[-+][0-9:]+)$"


def period_code(engine: Connection, column: str, periods: Periods) -> str:
    """Each row's code, as `Periods.codes` gives it."""
    seconds = _seconds(engine, column, periods)
    earliest, latest = UNIX_SECONDS if periods.stamps.unix_unit else KNOWN_SECONDS
    unknown = f"{engine.sql_as_text(column)} IS NULL"
    if not periods.stamps.unix_unit:
        unknown += f" OR {seconds} IS NOT NULL"
    return (
        f"CASE WHEN {seconds} >= {earliest} AND {seconds} < {latest} THEN {_number(periods.period, seconds)}"
        f" WHEN {unknown} THEN {periods.missing_code} ELSE {periods.other_code} END"
    )


def period_condition(engine: Connection, column: str, periods: Periods, code: int) -> str:
    """A --where for one period's rows."""
    if periods.place(code) is None:
        return f"{period_code(engine, column, periods)} = {code}"
    start, stop = (periods.period.start_in_seconds(number) for number in (code, code + 1))
    return f"FLOOR({_seconds(engine, column, periods)}) BETWEEN {start} AND {stop - 1}"


def _seconds(engine: Connection, column: str, periods: Periods) -> str:
    stamps, dialect, text = periods.stamps, engine.dialect, engine.sql_as_text(column)
    if stamps.order is not None:
        raise CutlineError(
            f"{engine.name}: the dates in {quoted(column)} do not start with the year. Cast it in a view."
        )
    if stamps.unix_unit is not None:
        return f"(CAST({text} AS {dialect.float_type}) / {stamps.unix_unit})"
    if engine.has_a_zone(column):
        return dialect.seconds_of.format(engine.sql_name(column))
    if stamps.is_digits:
        text = f"(SUBSTR({text}, 1, 4) || '-' || SUBSTR({text}, 5, 2) || '-' || SUBSTR({text}, 7))"
    in_utc = (
        f"CASE WHEN {text} {dialect.matches} '{_ISO_DAY}$' THEN {text} || ' 00:00:00Z'"
        f" WHEN {text} {dialect.matches} '{_ISO_DAY}.*{_HAS_A_ZONE}' THEN {text}"
        f" WHEN {text} {dialect.matches} '{_ISO_DAY}' THEN {text} || 'Z' END"
    )
    return dialect.seconds_of.format(in_utc)


def _number(period: Period, seconds: str) -> str:
    if period.seconds:
        return f"CAST(FLOOR(({seconds} + {period.lead}) / {period.seconds}) AS BIGINT)"
    day = f"DATE '1970-01-01' + CAST(FLOOR({seconds} / {DAY}) AS INT)"
    months = f"(EXTRACT(YEAR FROM {day}) - 1970) * 12 + EXTRACT(MONTH FROM {day}) - 1"
    return f"CAST(FLOOR(({months}) / {period.months}) AS BIGINT)"
