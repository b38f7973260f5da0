"""An engine groups by period as a file is grouped, although its session's time zone is not UTC."""

import numpy as np
import polars as pl
import pytest

import cutline
from cutline import CutlineError
from tests.core.datasets.engine.servers import in_postgres, in_spark
from tests.core.datasets.test_periods import SPELLINGS, TIMES, P, Y, in_utc
from tests.data import cells

pytestmark = pytest.mark.servers

STAMPS = {
    name.lower(): [SPELLINGS[name](time) for time in TIMES] for name in ("ISO", "offsets", "milliseconds", "digits")
}
STAMPS |= {"plain": TIMES, "zoned": list(map(in_utc, TIMES)), "dated": [time.date() for time in TIMES]}
TYPES = {"plain": "timestamp", "zoned": "timestamptz", "dated": "date"}


def with_gaps(values, every):
    return pl.Series(values).scatter(np.arange(0, len(values), every), None)


def stored(engine, frame):
    frame.write_parquet("p.parquet")
    types = {name: kind for name, kind in TYPES.items() if name in frame.columns}
    return in_postgres(frame, **types) if engine == "postgres" else in_spark("p.parquet")


def summary(model, by):
    parts = model.slices(by).values()
    return [
        (part.name, part.in_time, cells(part.evaluation.at(0.5)), part.evaluation.unlabelled_at(0.5)) for part in parts
    ]


@pytest.mark.parametrize("engine", ["postgres", "spark"])
def test_every_stored_kind_of_time(engine):
    stamps = {name: with_gaps(values, 17) for name, values in STAMPS.items()}
    url, table = stored(engine, pl.DataFrame({"label": with_gaps(Y, 7), "score": P, **stamps}))
    remote, local = cutline.load(url, table=table, score="score"), cutline.load("p.parquet", score="score")
    for by in [
        *(f"{name}:day" for name in STAMPS),
        "zoned",
        "plain:hour",
        "offsets:week",
        "iso:month",
        "zoned:quarter",
    ]:
        assert summary(remote, by) == summary(local, by), by
    for name in ("2026-12-28", "(missing)"):
        part = remote.slices("zoned:week")[name]
        assert cutline.load(url, table=table, score="score", where=part.where).rows == part.evaluation.rows


def test_dates_that_end_with_the_year_are_refused():
    url, table = stored("postgres", pl.DataFrame({"label": Y, "score": P, "ts": map(SPELLINGS["day first"], TIMES)}))
    with pytest.raises(CutlineError, match="do not start with the year"):
        cutline.load(url, table=table).slices("ts:week")


@pytest.mark.parametrize("missing", ["0", "1"])
def test_a_missing_label_can_be_a_class(missing):
    url, table = stored("postgres", pl.DataFrame({"label": with_gaps(Y, 3), "score": P}))
    remote, local = (
        cutline.load(url, table=table, missing_label=missing),
        cutline.load("p.parquet", missing_label=missing),
    )
    assert (remote.rows, cells(remote.at(0.5))) == (len(Y), cells(local.at(0.5)))


def test_rows_with_no_label_are_counted_exactly_between_bands():
    scores = np.random.default_rng(0).random(150_000)
    url, table = stored("postgres", pl.DataFrame({"label": with_gaps((scores > 0.7).astype(int), 2), "score": scores}))
    model = cutline.load(url, table=table, label="label")
    assert model.ranking.bands is not None
    for threshold in model.stops[1:-1:9]:
        assert model.unlabelled_at(threshold) == (75_000, (scores[::2] >= threshold).sum())
