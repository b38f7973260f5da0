"""Spark Connect, in a session whose settings, such as its time zone, stay as the server has them."""

import logging
import socket
from urllib.parse import urlsplit
from uuid import uuid4

import ibis
import polars as pl
from pyspark.sql.connect.client.retries import DefaultPolicy
from pyspark.sql.connect.session import SparkSession

from cutline.datasets.engine.address import Address
from cutline.datasets.engine.drivers import TIMEOUT_SECONDS

_USUAL_PORT = 15002
_LOGGERS = ("SQLQueryContextLogger", "DataFrameQueryContextLogger", "pyspark.sql.connect.logging")

_SESSIONS: list[SparkSession] = []


def session_for(url: str) -> SparkSession:
    """It is kept until exit. Collected earlier, on whichever thread, its clean-up can deadlock another session."""
    _SESSIONS.append(session := SparkSession(url))
    return session


class Spark:
    def __init__(self, address: Address) -> None:
        # The client retries for ten minutes in silence, and logs each failure over the screen.
        place = urlsplit(f"//{address.place}")
        socket.create_connection((place.hostname, place.port or _USUAL_PORT), TIMEOUT_SECONDS).close()
        for logger in _LOGGERS:
            logging.getLogger(logger).disabled = True
        _ = ibis.pyspark  # Loads the options without which Ibis cannot write Spark's SQL.
        self._session = session_for(address.for_driver)
        self._session.client.set_retry_policies([DefaultPolicy(max_retries=2)])

    def query(self, sql: str) -> "_Query":
        return _Query(self._session, sql)


class _Query:
    def __init__(self, session: SparkSession, sql: str) -> None:
        self._session = session
        self._sql = sql
        self._tag = f"cutline-{uuid4()}"

    def run(self) -> pl.DataFrame:
        # A tag belongs to the thread that adds it, so it marks this query alone.
        self._session.addTag(self._tag)
        return pl.DataFrame(self._session.sql(self._sql).toArrow())

    def interrupt(self) -> None:
        self._session.interruptTag(self._tag)
