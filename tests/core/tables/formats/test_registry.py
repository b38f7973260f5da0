import gzip
import pickle
from importlib import import_module

import pytest

from cutline.tables.formats import file, registry
from tests.core.tables.examples import (
    assert_refused,
)

REFUSALS = {
    "empty": ("", "is empty"),
    "pickle": (pickle.dumps([1]), "could run code"),
    "zip": (b"PK\x03\x04" + bytes(50), "damaged"),
    "bzip2": (b"BZh91AY&SY" + bytes(50), "damaged"),
    "xz": (b"\xfd7zXZ" + bytes(50), "damaged"),
    "orc": (b"ORC\x11\x00\x00", "an ORC file, which cutline does not read. Save"),
    "avro": (b"Obj\x01\x04", "Avro"),
    "spss": (b"$FL2@(#) SPSS", "SPSS"),
    "rds": (gzip.compress(b"X\n\x00\x00\x00\x03"), "RDS"),
    "sqlite": (b"SQLite format 3\x00", "SQLite"),
    "duckdb": (b"1234\n678DUCK@\x00", "DuckDB"),
    "html": ("\n<!DOCTYPE html>\n<html>", "fetch the raw file"),
    "lfs": ("version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
}


@pytest.mark.parametrize("fault", REFUSALS)
def test_refusals_name_the_file_and_the_cause(fault):
    assert_refused(*REFUSALS[fault])


@pytest.mark.parametrize("entry", [*registry.BINARY_FORMATS, *registry.TEXT_FORMATS, registry.ANY_OTHER_TEXT])
def test_every_format_has_a_reader(entry):
    assert callable(import_module(f"cutline.tables.formats.{entry.module}").read)


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (b"PK\x03\x04" + b"\n" * 26 + b"scores.npy", "NumPy archive"),
        (b"ORC,score\n1,0.5\n", "Delimited text"),
        (b"X\n0.5\n", "Delimited text"),
        (b"[0.1, 0.9]", "JSON list of numbers"),
        (b"[0.1, 0.9],1\n[0.3, 0.7],0\n", "Delimited text"),
        (b'# made today\n{"score": 1}', "JSON objects"),
        (b"# made today\nlabel,note\n1,{}\n", "Delimited text"),
    ],
)
def test_formats_that_begin_alike(content, name):
    assert registry.format_of(file.File("p", content), None).name == name
