import operator
import random
from datetime import UTC, date, datetime, time, timedelta, timezone

import numpy as np
import polars as pl
import pytest

import cutline
from cutline import CutlineError
from cutline.tables.where import RowFilter, sql_name, sql_text
from tests.core.tables.examples import IDS, SCORES, TRUTH, table_of
from tests.data import saved


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("Amount > 9", 50),
        ("region = 'north' and amount < 10", 5),
        ("label = '1' and amount >= 0", TRUTH.sum()),
        ("new", 30),
        ("day >= '2026-02-01'", 29),
        ("day < date '2026-01-03'", 2),
        ("region is null", 0),
    ],
)
def test_where(where, expected):
    saved(
        "p.csv",
        {
            "label": TRUTH,
            "score": SCORES,
            "amount": IDS,
            "region": ["north ", "south"] * 30,
            "new": IDS < 30,
            "day": np.datetime64("2026-01-01") + IDS.astype("m8[D]"),
        },
    )
    if expected:
        assert cutline.load("p.csv", where=where).rows == expected
    else:
        with pytest.raises(CutlineError, match="No row"):
            cutline.load("p.csv", where=where)


@pytest.mark.parametrize(
    "where", ["score > avg(score)", "score > 0.5 oops", "score", "label = north", "score > 'x'", "1); drop"]
)
def test_bad_filters(where):
    with pytest.raises(CutlineError, match="--where"):
        cutline.load(saved("p.csv", {"label": TRUTH, "score": SCORES}), where=where)


def test_where_orders_dates_and_numbers_by_value_or_refuses():
    times = [f"2024-01-01T{i % 24:02}:00:00" for i in IDS]
    saved("p.csv", {"label": TRUTH, "score": SCORES, "t": times, "us": ["02/01/2024"] * 60, "id": IDS})
    assert {cutline.load("p.csv", where=f"t >= '2024-01-01{gap}12:00:00'").rows for gap in "T "} == {24}
    assert cutline.load("p.csv", where="id < '9'").rows == 9
    for where in ("us >= '02/01/2023'", "us != '2024-01-02'"):
        with pytest.raises(CutlineError, match="--where"):
            cutline.load("p.csv", where=where)


def passing(table, condition):
    return RowFilter(table, condition).mask(table.head).tolist()


@pytest.mark.parametrize("values", [[1.0, float("nan"), None], ["1", "nan", "NA"]])
def test_a_missing_number_passes_no_comparison(values):
    assert passing(table_of(x=values), "x > 0") == [True, False, False]


def test_a_missing_boolean_is_not_false():
    assert passing(table_of(x=["False", "TRUE", "NA"]), "not x") == [True, False, False]


def test_quoted_names_and_text_mean_only_themselves():
    name, value = 'a "b" c', "it's max(1)"
    table = table_of(**{name: [value, "other"]})
    assert passing(table, f"{sql_name(name)} = {sql_text(value)}") == [True, False]


def test_a_word_among_numbers_is_reported_when_they_are_compared():
    with pytest.raises(CutlineError, match='row 3: column "x" holds "many"'):
        passing(table_of(x=["1", "2", "many"]), "x > 1")


LONG = 1745000000000000077
NOON = datetime(2026, 3, 1, 12)
STAMPS = [NOON - timedelta(minutes=30), NOON, NOON + timedelta(days=9)]
COLUMNS = {
    "x": ["5", "15", "25"],
    "n": [7, -7, None],
    "flag": ["True", "FALSE", "NA"],
    "bit": ["1", "0", "unknown"],
    "region": ["north", "NA", "none"],
    "code": ["007", "7", "7.0"],
    "id": [str(LONG - 1), f"00{LONG}", str(LONG + 1)],
    "stored_id": [LONG - 1, LONG, LONG + 1],
    "narrow": pl.Series([0.6, 0.7, 0.8], dtype=pl.Float32),
    "ts": ["2026-3-1 11:30", "2026-03-01T12:00:00.000", "2026/3/10 12:00 PM"],
    "zoned": ["2026-03-01T20:30+09:00", "2026-03-01 07:00:00-0500", "2026-03-10T12:00Z"],
    "stamp": STAMPS,
    "tokyo": pl.Series(STAMPS).dt.replace_time_zone("UTC").dt.convert_time_zone("Asia/Tokyo"),
    "date": [date(2026, 3, 1), date(2026, 3, 9), date(9999, 12, 31)],
    "clock": ["9:30", "10:00:00", "1:00 pm"],
    "time": [time(9, 30), time(10), time(13)],
}


@pytest.mark.parametrize(
    ("condition", "rows"),
    [
        ("10 < x < 20", [1]),
        ("x > 10 & x < 20 | x == 5", [0, 1]),
        ("~(x > 10) && `x` != 6", [0]),
        ("x in [5, 25,] and x <> 1_000", [0, 2]),
        ("x not between 10 and 20", [0, 2]),
        ("n / 2 = 3.5", [0]),
        ("n // 2 = -4 and n % 2 = 1", [1]),
        ("-n ** 2 = -49", [0, 1]),
        ("x / 0 > 1", []),
        ("n == None", [2]),
        ("n is not nan", [0, 1]),
        ("n is distinct from 7", [1, 2]),
        ("flag is not true", [1, 2]),
        ("flag = 'true' or flag = 0", [0, 1]),
        ("bit in (0, 1)", [0, 1]),
        ("bit != 1", [1, 2]),
        ("region is null", [1]),
        ("region = 'NA' or upper(region) like 'NOR%'", [0, 1]),
        ("left(region, 2) || '!' = 'no!' and length(region) > 4", [0]),
        ("code = '007'", [0]),
        ("code = 7", [0, 1, 2]),
        (f"id = {LONG}", [1]),
        (f"id > '{LONG}'", [2]),
        (f"id in (1.5, {LONG})", [1]),
        (f"stored_id not in ('{LONG}')", [0, 2]),
        (f"stored_id - 1 = {LONG}", [2]),
        (f"coalesce(id, 0) = {LONG}", [1]),
        ("id % 2 = 1 and id = stored_id", [1]),
        ("narrow >= 0.7", [1, 2]),
        ("narrow in (0.7, 0.8) and narrow * 10 = 7", [1]),
        ("round(abs(n) / 3, 1) = 2.3", [0, 1]),
        ("case when x > 20 then 1 when x > 10 then n else 0 end != 0", [1, 2]),
        ("cast(x / 2 as int) = 7", [1]),
        ("ts = '2026-03-01 12:00'", [1]),
        ("ts in ('2026-3-1T11:30:00', '2026-03-10 12:00')", [0, 2]),
        ("ts = stamp and ts >= '2026' and ts < '2026-04'", [0, 1, 2]),
        ("date(ts) = '2026-03-01' and extract(hour from ts) = 12", [1]),
        ("ts > timestamp '2026-03-01 12:00' + interval '1 day'", [2]),
        ("zoned <= '2026-03-01T13:00+01:00'", [0, 1]),
        ("zoned < '2026-03-05'", [0, 1]),
        ("zoned = tokyo", [0, 1, 2]),
        ("tokyo::timestamp = '2026-03-01 21:00'", [1]),
        ("stamp between '2026-3-1 12:00' and '2026-3-11'", [1, 2]),
        ("date > '2026-3-1 00:01'", [1, 2]),
        ("clock < '10:00'", [0]),
        ("time >= '10:00' and time = clock", [1, 2]),
    ],
)
def test_the_right_rows(condition, rows):
    assert np.flatnonzero(passing(table_of(**COLUMNS), condition)).tolist() == rows


@pytest.mark.parametrize(
    "condition",
    [
        "x = 0 or 1",
        "x & 4 = 4",
        "x > 1 || x > n",
        "x = 5 = 5",
        "x ^ 2 > 1",
        "n not in (7, null)",
        "ts > 2026-03-01",
        "stamp > 20260301",
        "stamp = '2026-03'",
        "ts < '2026-02-30'",
        "ts < '03/01/2026'",
        "tokyo < '2026-03-01 12:00'",
        "ts < '2026-03-01 12:00+09:00'",
        "x.isin([5])",
        "left()",
    ],
)
def test_what_could_mean_two_things_is_refused(condition):
    with pytest.raises(CutlineError, match=r"--where|not a number"):
        passing(table_of(**COLUMNS), condition)


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("(" * 51 + "x > 0" + ")" * 51, "at most 50"),
        ("x" + "+1" * 9000 + ">0", "at most 50"),
        ("not " * 9000 + "x > 0", "at most 50"),
        (" or ".join(f"x={n}" for n in range(1500)), "1,000 operations"),
        ("coalesce(" * 15 + "x" + ", 1)" * 15 + " > 0", "1,000 operations"),
    ],
    ids=range(5),
)
def test_limits(condition, words):
    with pytest.raises(CutlineError, match=words):
        RowFilter(table_of(x=[1]), condition)


def test_what_is_within_the_limits_works():
    table = table_of(x=["1", "-1"])
    assert passing(table, "(" * 50 + "x > 0" + ")" * 50) == [True, False]
    assert passing(table, "abs(" * 48 + "x" + ")" * 48 + " > 0") == [True, True]
    assert passing(table, " or ".join(f"x={n}" for n in range(400))) == [True, False]
    assert passing(table, f"x in {tuple(range(20_000))}") == [True, False]


@pytest.mark.parametrize("column", COLUMNS)
def test_a_slice_has_the_rows_of_its_own_condition(column):
    values = pl.Series(COLUMNS[column]).gather(IDS % 3)
    pl.DataFrame({"label": TRUTH, "score": SCORES, "g": values}).write_parquet("p.parquet")
    for part in cutline.load("p.parquet", label="label", score="score").slices("g").values():
        assert cutline.load("p.parquet", label="label", score="score", where=part.where).rows == part.evaluation.rows


SIGNS = {"<": operator.lt, "<=": operator.le, "==": operator.eq, "<>": operator.ne, ">": operator.gt}


def spelled_moment(rng, moment):
    local = moment.astimezone(timezone(timedelta(minutes=rng.choice([0, 330, -480]))))
    unpadded = f"{local.year}-{local.month}-{local.day} {local.hour}:{local:%M%z}"
    return rng.choice([local.isoformat(), local.isoformat(" ", "minutes"), unpadded])


def random_test(rng, pools, rows):
    """A condition, and what plain Python makes of it for each row."""
    name = rng.choice(list(pools))
    low, high = sorted(rng.sample(pools[name], 2))
    first, second = (f"'{spelled_moment(rng, each)}'" if name == "ts" else each for each in (low, high))
    sign = rng.choice(list(SIGNS))
    condition, test = rng.choice(
        [
            (f"{name} {sign} {first}", lambda value: SIGNS[sign](value, low)),
            (f"{first} < {name} <= {second}", lambda value: low < value <= high),
            (f"{name} between {first} and {second}", lambda value: low <= value <= high),
            (f"{name} not in ({first}, {second})", lambda value: value not in (low, high)),
        ]
    )
    return condition, [None if value is None else test(value) for value in rows[name]]


def random_condition(rng, pools, rows, depth):
    if not depth:
        return random_test(rng, pools, rows)
    left, ours = random_condition(rng, pools, rows, depth - 1)
    right, theirs = random_condition(rng, pools, rows, rng.randrange(depth))
    word = rng.choice(["and", "&", "or", "|", "not"])
    if word == "not":
        return f"not ({left})", [None if each is None else not each for each in ours]
    ranks = [False, None, True]
    pick = min if word in ("and", "&") else max
    return f"({left}) {word} ({right})", [pick(pair, key=ranks.index) for pair in zip(ours, theirs, strict=True)]


@pytest.mark.parametrize("stored", [False, True])
def test_against_plain_python(stored):
    rng = random.Random(3)
    pools = {
        "id": [5, *range(LONG, LONG + 6)],
        "x": [tenths / 10 for tenths in range(-3, 9)],
        "ts": [NOON.replace(tzinfo=UTC) + timedelta(hours=5 * step) for step in range(50)],
    }
    rows = {name: rng.choices([*pool, None], k=80) for name, pool in pools.items()}
    if stored:
        table = table_of(id=rows["id"], x=pl.Series(rows["x"], dtype=pl.Float32), ts=rows["ts"])
    else:
        table = table_of(
            id=[value and f"{value:021}" for value in rows["id"]],
            x=[str(value) for value in rows["x"]],
            ts=[value and spelled_moment(rng, value) for value in rows["ts"]],
        )
    for _ in range(80):
        condition, expected = random_condition(rng, pools, rows, rng.randrange(3))
        assert passing(table, condition) == [bool(each) for each in expected], condition
