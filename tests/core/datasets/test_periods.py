from collections import Counter
from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import polars as pl
import pytest

import cutline
from cutline import CutlineError
from cutline.tables.stamps import Ambiguous, Stamps, stamps_in
from cutline.tables.where import moments
from tests.data import cells, naive_counts, predictions, saved

Y, P = predictions(400)
START = datetime(2026, 12, 10)
TIMES = [START + timedelta(minutes=int(minute)) for minute in np.random.default_rng(0).integers(0, 60 * 24 * 45, 400)]
NAMES = {
    "hour": lambda time: f"{time:%Y-%m-%dT%H}",
    "day": lambda time: f"{time:%Y-%m-%d}",
    "week": lambda time: f"{time - timedelta(time.weekday()):%Y-%m-%d}",
    "month": lambda time: f"{time:%Y-%m}",
    "quarter": lambda time: "2026-Q4" if time.year == 2026 else "2027-Q1",
    "year": lambda time: f"{time:%Y}",
}


def in_utc(time):
    return time.replace(tzinfo=UTC)


SPELLINGS = {
    "ISO": str,
    "offsets": lambda time: in_utc(time).astimezone(timezone(timedelta(hours=time.minute % 20 - 9))).isoformat(),
    "seconds": lambda time: int(in_utc(time).timestamp()),
    "milliseconds": lambda time: int(in_utc(time).timestamp()) * 1000,
    "digits": lambda time: f"{time:%Y%m%d}",
    "day first": lambda time: f"{time:%d.%m.%Y %H:%M}",
    "month first": lambda time: f"{time.month}/{time.day}/{time:%y %I:%M %p}",
    "short year first": lambda time: f"{time:%y-%m-%d}",
    "short year last": lambda time: f"{time:%d/%m/%y}",
    "named": lambda time: f"{time:%a, %d %b %Y %H:%M:%S}",
    "named first": lambda time: f"{time:%B %d, %Y}",
}


def sizes(slices):
    return {name: part.evaluation.rows for name, part in slices.items()}


def expected(period, times=TIMES):
    return dict(sorted(Counter(map(NAMES[period], times)).items()))


def loaded(stamps, file="p.csv", **options):
    return cutline.load(saved(file, {"label": Y[: len(stamps)], "score": P[: len(stamps)], "ts": stamps}), **options)


@pytest.mark.parametrize("period", NAMES)
def test_periods_are_named_and_in_order(period):
    slices = loaded(TIMES, "p.parquet").slices(f"TS:{period}")
    assert list(sizes(slices).items()) == list(expected(period).items())
    name, last = slices.popitem()
    inside = np.array([NAMES[period](time) == name for time in TIMES])
    assert cells(last.evaluation.at(0.5)) == naive_counts(Y[inside], P[inside], 0.5)


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_weeks_and_each_can_be_narrowed_to(spelling):
    model = loaded([SPELLINGS[spelling](time) for time in TIMES])
    slices = model.slices("ts:week")
    assert sizes(slices) == expected("week")
    assert sizes(model.slices("ts")) == expected("day")
    part = slices["2026-12-28"]
    assert cutline.load("p.csv", where=part.where).rows == part.evaluation.rows


def test_stored_times_with_a_zone_are_taken_in_utc():
    stamps = pl.Series(list(map(in_utc, TIMES))).dt.convert_time_zone("Asia/Tokyo")
    assert sizes(loaded(stamps, "p.parquet").slices("ts:day")) == expected("day")


# Each slice takes time to record, and these days are enough to tell the order of day and month.
THREE_DAYS = [datetime(2026, 12, 30) + (time - START) / 15 for time in TIMES]


@pytest.mark.parametrize("by", ["ts", "ts:month"])
@pytest.mark.parametrize(
    ("stamps", "zone"),
    [
        (THREE_DAYS, None),
        (list(map(in_utc, THREE_DAYS)), "UTC"),
        ([f"{time}.123+00" for time in THREE_DAYS], "UTC"),
        *(([SPELLINGS[name](time) for time in THREE_DAYS], "UTC" if name == "offsets" else None) for name in SPELLINGS),
    ],
)
def test_the_record_names_utc_only_for_times_with_a_zone(stamps, zone, by):
    (model,) = cutline.decide({"label": Y, "score": P, "ts": stamps}, goal="max f1", by=by)["models"]
    assert model.get("time_zone") == zone


def test_day_first_against_month_first_is_asked_and_never_assumed():
    model = loaded(["02/03/2026", "04/03/2026", "04/05/2026"] * 9)
    with pytest.raises(CutlineError, match=r"day first, or the month\? Pass --by ts:month:dmy or --by ts:month:mdy"):
        model.slices("ts:month")
    assert sizes(model.slices("ts:month:dmy")) == {"2026-03": 18, "2026-05": 9}
    assert sizes(model.slices("ts:month:mdy")) == {"2026-02": 9, "2026-04": 18}


def days(spelling, count, step=1, start=START):
    return [(start + timedelta(day * step)).strftime(spelling) for day in range(count)]


EARLY_IN_THE_MONTH = [day for day in days("%d/%m/%Y", 100) if int(day[:2]) <= 12] * 9


@pytest.mark.parametrize(
    ("pieces", "orders"),
    [
        ([days("%y/%m/%d", 7)], "ymd"),
        ([days("%d/%m/%y", 7)], "dmy"),
        ([days("%d/%m/%y", 500, step=-7)], "dmy"),
        ([days("%m/%d/%y", 3)], "dmy mdy"),
        ([["24-12-10"]], "dmy ymd"),
        ([["24-12-10"], days("%y-%m-%d", 9, start=datetime(2024, 12, 11))], "ymd"),
        ([[f"31/12/{year}" for year in range(19, 25)]], "dmy ymd"),
        ([[f"{year}-{month:02}-01" for year in range(20, 25) for month in range(1, 13)]], "dmy ymd"),
        ([[*EARLY_IN_THE_MONTH, "01/13/2027"]], "dmy mdy"),
        ([["10/12/2026"] * 99 + ["01/13/2027"], EARLY_IN_THE_MONTH], "dmy mdy"),
        ([[*EARLY_IN_THE_MONTH, "13/01/2027"]], "dmy"),
        ([[*days("%d/%m/%Y", 100), "12/25/2026"]], "dmy"),
    ],
)
def test_the_values_settle_an_order_only_where_it_is_clear(pieces, orders):
    try:
        found = [stamps_in(map(pl.Series, pieces)).order]
    except Ambiguous as doubt:
        found = doubt.orders
    assert found == orders.split()


def test_the_year_can_be_said_to_come_first():
    model = loaded(["24-12-10"] * 9)
    with pytest.raises(CutlineError, match=r"day first, or the year\? Pass --by ts:day:dmy or --by ts:day:ymd"):
        model.slices("ts:day")
    assert list(model.slices("ts:day:ymd")) == ["2024-12-10"]


def test_a_few_ambiguous_dates_are_asked_about_with_no_period_named():
    model = loaded(["02/03/2026", "01/04/2026"] * 9)
    with pytest.raises(CutlineError, match="Pass --by ts:dmy or --by ts:mdy"):
        model.slices("ts")
    assert list(model.slices("ts:dmy")) == ["2026-03-02", "2026-04-01"]


@pytest.mark.parametrize("codes", [["3.10.12", "3.11.10"], ["40-47-84", "60-83-71"]])
def test_codes_that_look_like_dates_keep_their_names(codes):
    assert list(cutline.load({"label": Y, "score": P, "build": codes * 200}).slices("build")) == codes


def test_an_empty_period_is_a_gap_and_no_date_is_missing():
    stamps = ["2026-01-05", "2026-01-26", None, "9999-12-31"] * 9
    slices = loaded(stamps).slices("ts:week")
    assert loaded(stamps, where=slices["(missing)"].where).rows == 18
    first, second, missing = (part.in_time for part in slices.values())
    assert (second.number - first.number, missing, sizes(slices)["(missing)"]) == (3, None, 18)


@pytest.mark.parametrize(
    ("by", "message"),
    [("score:week", "holds values such as"), ("ts:decade", "must be"), ("ts:day", 'line 4: column "ts" holds "soon"')],
)
def test_refusals(by, message):
    with pytest.raises(CutlineError, match=message):
        loaded(["2026-01-05", "2026-01-06", "soon"] * 9).slices(by)


@pytest.mark.parametrize(
    ("stamp", "message"),
    [
        ("2024-12-09 19:13:49 EST", "line 2.* EST.*zone is a name.*-05:00"),
        ("45636.01", "45636.01.*Excel serial number.*format the column"),
        ("10/Dec/2024:00:13:49 +0000", "10/Dec/2024.*Write every date like"),
    ],
)
def test_a_spelling_that_is_not_read_gets_its_cause_and_a_way_out(stamp, message):
    with pytest.raises(CutlineError, match=message):
        loaded([stamp] * 20).slices("ts:week")


@pytest.mark.parametrize("by", ["ts", "ts:day"])
@pytest.mark.parametrize("spelling", SPELLINGS)
def test_a_few_values_that_are_not_dates_are_a_slice_and_stop_no_narrowing(spelling, by):
    stamps = ["unknown", "0", None, *(str(SPELLINGS[spelling](time)) for time in TIMES[3:])]
    slices = loaded(stamps).slices(by)
    assert sizes(slices) == expected("day", TIMES[3:]) | {"(not a date)": 2, "(missing)": 1}
    assert cutline.load("p.csv", where=slices["2026-12-28"].where).rows == sizes(slices)["2026-12-28"]
    assert sizes(cutline.load("p.csv", where=slices["(not a date)"].where).slices("ts:day")) == {"(not a date)": 2}


def test_a_large_id_is_no_time_unless_a_period_is_named():
    model = cutline.load({"label": Y, "score": P, "account": [SPELLINGS["seconds"](time) for time in TIMES]})
    assert all(part.in_time is None for part in model.slices("account").values())


def test_rows_with_no_label_yet_are_counted_for_each_period_even_one_that_has_no_others():
    late = np.array([time.year == 2027 for time in TIMES]) | (np.arange(400) % 9 == 0)
    labels = pl.Series(Y).scatter(np.flatnonzero(late), None)
    columns = {"label": labels, "score": P, "ts": TIMES}
    (model,) = cutline.decide(columns, goal="max f1", by="ts:year", cost_fp=1, cost_fn=2)["models"]
    flagged = late & (model["threshold"] <= P)
    assert (model["skipped"], model["unlabelled"]) == (late.sum(), {"rows": late.sum(), "flagged": flagged.sum()})
    last = model["slices"]["2027"]
    assert (last["rows"], last["metrics"]["recall"], last["unlabelled"]["rows"]) == (0, None, expected("year")["2027"])


@pytest.mark.parametrize(("only", "missing"), [(None, "0"), (None, "1"), (1, "0")])
def test_a_missing_label_can_be_a_class(only, missing):
    gaps = (only != Y) if only else np.arange(400) % 3 == 0
    labels = pl.Series(Y).scatter(np.flatnonzero(gaps), None)
    model = cutline.load(saved("p.csv", {"label": labels, "score": P}), missing_label=missing)
    assert cells(model.at(0.5)) == naive_counts(np.where(gaps, int(missing), Y), P, 0.5)
    assert (model.skipped, model.unlabelled_at(0.5)) == (0, None)


def test_scores_that_a_file_of_chargebacks_lacks_are_the_other_class():
    scores = saved("p.csv", {"id": np.arange(400), "score": P})
    labels = saved("l.csv", {"id": np.flatnonzero(Y), "outcome": ["chargeback"] * Y.sum()})
    model = cutline.load(scores, labels_file=labels, missing_label="ok", positive="chargeback")
    assert (cells(model.at(0.5)), model.negative) == (naive_counts(Y, P, 0.5), "ok")


def test_a_mistyped_missing_label_is_no_third_class():
    with pytest.raises(CutlineError, match='no class "2"'):
        cutline.load({"label": [0, 1, None], "score": [0.1, 0.9, 0.5]}, missing_label="2")


@pytest.mark.parametrize("zone", ["", "Z", "+05:30", "-08:00"])
@pytest.mark.parametrize("clock", ["", " %H:%M", " %H:%M:%S", "T%H:%M:%S", "T%H:%M:%S.%f"])
@pytest.mark.parametrize(
    ("day", "order"), [("%Y-%m-%d", None), ("%d/%m/%Y", "dmy"), ("%m-%d-%Y", "mdy"), ("%d.%m.%Y", "dmy")]
)
def test_a_common_format_reads_as_any_other(day, order, clock, zone, monkeypatch):
    random = np.random.default_rng(0)
    times = [datetime(1960, 1, 1) + timedelta(seconds=each) for each in random.random(40) * 4e9]
    text = pl.Series([None, *(f"{each:{day}{clock}}{zone}" for each in times)])
    quick = Stamps(order=order).seconds(text)
    monkeypatch.setattr(moments, "in_a_common_format", lambda *_, **__: None)
    np.testing.assert_equal(quick, Stamps(order=order).seconds(text))
