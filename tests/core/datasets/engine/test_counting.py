"""Real PostgreSQL and Spark Connect servers give what the same rows in a file give. `.ci/servers` starts them."""

import os
import re
import socket

import numpy as np
import polars as pl
import pytest

import cutline
from cutline import CutlineError
from cutline.base.progress import Progress
from tests.data import cells, predictions

pytestmark = pytest.mark.servers

ROWS = 150_000
ODD = 'it\'s "odd"; x'


def frame():
    truth, scores = predictions(ROWS, rate=0.05, digits=15)
    order = truth.argsort(kind="stable")
    truth, scores, index = truth[order], scores[order], np.arange(ROWS)
    coarse = scores.round(2)
    coarse[:3] = np.nan, np.inf, -np.inf
    return pl.DataFrame({
        "label": [None if i == 5 else ["No", "yes "][y] for i, y in enumerate(truth)],
        "score": pl.Series(coarse).scatter(7, None),
        "fine": 0.999 + scores / 1000,
        "narrow": coarse.astype(np.float32),
        "w": index % 4 / 2,
        ODD: [["north", "o'hare", None][i % 3] for i in index],
    })  # fmt: skip


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("engines") / "p.parquet"
    frame().write_parquet(path)
    return path


@pytest.fixture(scope="module")
def postgres():
    import psycopg

    url = os.environ["CUTLINE_TEST_POSTGRES"]
    with psycopg.connect(url) as connection:
        connection.execute('DROP TABLE IF EXISTS "My predictions"')
        connection.execute(
            'CREATE TABLE "My predictions" (label text, score float8, fine float8, narrow real, w numeric, '
            '"it\'s ""odd""; x" text)'
        )
        with connection.cursor().copy('COPY "My predictions" FROM STDIN (FORMAT csv)') as copy:
            copy.write(frame().write_csv(include_header=False))
    return url, "My predictions"


@pytest.fixture(scope="module")
def spark(file):
    from cutline.datasets.engine.spark import session_for

    url = os.environ["CUTLINE_TEST_SPARK"]
    session_for(url).read.parquet(str(file)).write.mode("overwrite").saveAsTable("predictions")
    return url, "predictions"


@pytest.fixture(params=["postgres", "spark"])
def both(request, file):
    url, table = request.getfixturevalue(request.param)
    return lambda **options: (cutline.load(url, table=table, **options), cutline.load(file, **options))


@pytest.mark.parametrize(
    "options",
    [{}, {"score": "narrow", "weight": "w"}, {"lower_is_positive": True, "where": "w > 0.5 and fine < 0.9998"}],
)
def test_distinct_scores_give_the_files_numbers(both, options):
    remote, local = both(**options)
    assert (remote.rows, remote.positives, remote.skipped) == (local.rows, local.positives, local.skipped)
    assert remote.summary == pytest.approx(local.summary)
    assert remote.stops == local.stops
    for threshold in (0.3, 0.7, np.inf):
        assert cells(remote.at(threshold)) == cells(local.at(threshold))
    assert remote.roc_auc_interval == pytest.approx(local.roc_auc_interval)


def test_bands_give_exact_counts_and_bounded_areas(both):
    remote, local = both(score="fine")
    assert len(remote.ranking.bands.lows) < ROWS / 4
    for area, (low, high) in remote.bounds.items():
        assert low <= getattr(local, area) <= high
    assert np.ptp(remote.bounds["roc_auc"]) <= 1e-4
    typed = next(filter(remote.ranking.bands.splits, local.ranking.negative.scores[70_000:].tolist()))
    for threshold in (*map(remote.threshold_for, remote.stops), typed):
        assert cells(remote.at(threshold)) == cells(local.at(threshold))
    goal = "max recall where fpr <= 0.01%"
    assert remote.choose(goal).tp == pytest.approx(local.choose(goal).tp, abs=2)
    with pytest.raises(CutlineError, match="Rows are unavailable"):
        remote.dataset.rows(Progress())


@pytest.mark.parametrize("column", [ODD, "narrow"])
def test_slices(both, column):
    remote, local = both(score="fine")
    threshold, slices = remote.threshold_for(remote.stops[60]), remote.slices(column)
    totals = np.sum([cells(each.evaluation.at(threshold)) for each in slices.values()], axis=0)
    assert tuple(totals) == cells(local.at(threshold))
    name = "o'hare" if column == ODD else list(slices)[2]
    narrowed = cutline.load(
        remote.dataset.engine.source.url, table=remote.source.split(" at ")[0], score="fine", where=slices[name].where
    )
    assert narrowed.rows == slices[name].evaluation.rows
    if column == ODD:
        assert cells(slices[name].evaluation.at(threshold)) == cells(
            local.slices(column)[name].evaluation.at(threshold)
        )


@pytest.mark.parametrize(
    ("options", "words"),
    [({"cost_fp": 1, "cost_fn": "w"}, "needs rows"),
     ({"where": "true); DROP TABLE predictions; --"}, "one SQL condition"),
     ({"where": "absent > 1"}, "absent"), ({"weight": "score", "score": "fine"}, "weight")],
)  # fmt: skip
def test_refusals(both, options, words):
    with pytest.raises(CutlineError, match=words):
        both(**options)


def test_missing_tables_and_servers(postgres, spark):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        for url, _ in (postgres, spark):
            with pytest.raises(CutlineError, match=r"no (such )?table"):
                cutline.load(url, table="absent")
            with pytest.raises(CutlineError, match="cannot be reached"):
                cutline.load(re.sub(r"1:\d+", f"1:{unused.getsockname()[1]}", url), table="t")


def test_a_figure_has_exact_counts_inside_a_band(both):
    remote, local = both(label="label", score="fine", weight="none")
    matrices = [[text.get_text() for text in each.plot(0.9995).axes[1].texts] for each in (remote, local)]
    assert matrices[0] == matrices[1]
    table = remote.table()
    row = table.row(len(table) // 2, named=True)
    assert row["tp"] == local.at(row["threshold"]).tp
