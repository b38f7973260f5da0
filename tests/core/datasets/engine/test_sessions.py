"""What a server sees of cutline: only reads, no lasting state, and no query that outlives the wish for it."""

import json
import os
import re
import shlex
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from uuid import uuid4

import numpy as np
import polars as pl
import pytest

import cutline
from cutline import CutlineError
from cutline.base.progress import Progress
from cutline_tui.cli import run_command
from cutline_tui.state.jobs import Job
from tests.core.datasets.engine.servers import in_postgres, in_spark, run_in_postgres, spark_session, until
from tests.data import cells, predictions
from tests.terminal import CUTLINE

pytestmark = pytest.mark.servers

Y, P = predictions(6000)
FRAME = pl.DataFrame({"label": Y, "score": P, "part": np.arange(6000) % 3})
SLOW = "pg_sleep(score + 60) IS NOT NULL"


@pytest.fixture(scope="module")
def table():
    return in_postgres(FRAME)[1]


@pytest.fixture(params=["POSTGRES", "PGBOUNCER"])
def url(request):
    return os.environ[f"CUTLINE_TEST_{request.param}"]


def sleeping():
    """The queries that `SLOW` is holding up."""
    return [pid for (pid,) in run_in_postgres("SELECT pid FROM pg_stat_activity WHERE wait_event = 'PgSleep'")]


def test_only_reads_are_sent(url, table):
    log = Path(os.environ["CUTLINE_TEST_POSTGRES_LOG"])
    before = log.stat().st_size
    cutline.load(url, table=table, where="part > 0").slices("part")
    statements = re.findall(r"LOG:  (?:statement|execute [^:]*): \s*(.*)", log.read_bytes()[before:].decode())
    # PgBouncer itself sets the application's name for each client, and checks a connection that has been idle.
    allowed = r"SELECT |WITH |BEGIN READ ONLY|SET LOCAL |COMMIT|SET application_name|select 1$"
    assert "BEGIN READ ONLY" in statements
    assert [statement for statement in statements if not re.match(allowed, statement)] == []


def test_a_filter_cannot_write(url, table):
    sequence = f"s{uuid4().hex}"
    run_in_postgres(f"CREATE SEQUENCE {sequence}")
    with pytest.raises(CutlineError, match="read-only transaction"):
        cutline.load(url, table=table, where=f"nextval('{sequence}') > 0")


def test_the_next_client_of_a_pooler_finds_the_session_as_it_was(table):
    url = os.environ["CUTLINE_TEST_PGBOUNCER"]
    state = "SELECT pg_backend_pid(), name, setting, (SELECT count(*) FROM pg_prepared_statements) FROM pg_settings"
    before = run_in_postgres(state, url=url)
    evaluation = cutline.load(url, table=table)
    assert run_in_postgres(state, url=url) == before
    assert run_in_postgres("SELECT pid FROM pg_stat_activity WHERE state LIKE 'idle in%'") == []
    run_in_postgres(f"UPDATE {table} SET part = 0 WHERE part < 0", url=url)
    assert len(evaluation.slices("part")) == 3


def test_threads_ask_at_once(url, table):
    evaluation = cutline.load(url, table=table)
    with ThreadPoolExecutor(3) as pool:
        for slices in pool.map(evaluation.slices, ["part", "label", "score"]):
            totals = np.sum([cells(each.evaluation.at(0.5)) for each in slices.values()], axis=0)
            assert tuple(totals) == cells(evaluation.at(0.5))


def test_cancelling_one_threads_query_leaves_anothers(table):
    engine = cutline.load(os.environ["CUTLINE_TEST_POSTGRES"], table=table).dataset.engine
    first = Job(lambda progress: engine.fetch("SELECT pg_sleep(60)", progress))
    (of_first,) = until(sleeping)
    second = Job(lambda progress: engine.fetch("SELECT pg_sleep(60)", progress))
    (of_second,) = until(lambda: set(sleeping()) - {of_first})
    assert engine.fetch("SELECT 1", Progress()).item() == 1
    for job, still_running in ((first, [of_second]), (second, [])):
        job.cancel()
        assert job.wait(20)
        assert sleeping() == still_running


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_reports_query(url, table, number):
    with subprocess.Popen([*CUTLINE, "report", url, "--table", table, "--where", SLOW]) as report:
        until(sleeping)
        report.send_signal(number)
        assert report.wait(20) == 128 + number
    assert sleeping() == []


def test_a_connection_that_is_lost_is_one_message(table):
    job = Job(lambda _: cutline.load(os.environ["CUTLINE_TEST_POSTGRES"], table=table, where=SLOW))
    run_in_postgres("SELECT pg_terminate_backend(%s)", until(sleeping))
    assert job.wait(20)
    assert "connection was lost" in str(job.failure)


def test_the_printed_command_means_the_same_and_holds_no_password(table, capsys, monkeypatch):
    name, password = f"u{uuid4().hex}", "Zq?Zq=Zq;Zq#Zq"
    run_in_postgres(
        f"CREATE USER {name} PASSWORD '{password}'; CREATE SCHEMA s{name} AUTHORIZATION {name}; "
        f"CREATE VIEW s{name}.{table} AS SELECT * FROM {table} WHERE part = 0; "
        f"GRANT SELECT ON s{name}.{table} TO {name}"
    )
    place = os.environ["CUTLINE_TEST_POSTGRES"].partition("@")[2].removesuffix("/postgres")
    meaning = f"dbname=postgres&options=-csearch_path=absent,s{name}"

    def report(*arguments):
        status = run_command([*arguments, "--format", "json"])
        shown = "".join(capsys.readouterr())
        assert "Zq" not in shown
        return json.loads(shown) if status == 0 else shown

    first = report("report", f"postgresql://{name}:{password}@{place}?{meaning}", "--table", table)
    assert report("report", f"postgresql://{name}@{place}?password={password}&{meaning}", "--table", table) == first
    assert "was refused" in report("report", f"postgresql://{name}:Zq{password}@{place}?{meaning}", "--table", table)
    assert "does not know" in report("report", f"postgresql://{name}@{place}?password=Zq&Zq=Zq", "--table", table)
    monkeypatch.setenv("PGPASSWORD", password)
    command = [word for word in shlex.split(first["command"])[1:] if word not in ("--format", "json")]
    assert report(*command)["models"][0]["rows"] == first["models"][0]["rows"]


def test_postgres_keeps_its_time_zone(table):
    url = os.environ["CUTLINE_TEST_POSTGRES"] + "?options=-ctimezone=Asia/Kolkata"
    assert cutline.load(url, table=table, where="current_setting('timezone') = 'Asia/Kolkata'").rows == 6000


def test_spark_keeps_its_time_zone():
    FRAME.write_parquet("p.parquet")
    url, table = in_spark("p.parquet")
    session = spark_session()
    zone = session.conf.get("spark.sql.session.timeZone")
    assert zone != "UTC"
    assert cutline.load(url, table=table, where=f"current_timezone() = '{zone}'").rows == 6000


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_stops_a_query_in_spark(number):
    from pyspark.sql.types import BooleanType

    from cutline.datasets.engine.spark import session_for

    FRAME.write_parquet("p.parquet")
    url, table = in_spark("p.parquet")
    url += f"/;session_id={uuid4()}"
    started = Path(f"{uuid4()}").absolute()
    # The server is on this machine, so a file can say that the query has begun.
    session = session_for(url)
    session.udf.register("slow", lambda _: started.touch() or time.sleep(60), BooleanType())
    with subprocess.Popen([*CUTLINE, "report", url, "--table", table, "--where", "slow(score)"]) as report:
        until(started.exists)
        report.send_signal(number)
        assert report.wait(20) == 128 + number
    assert session.interruptAll() == []
