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
    "zip": (b"PK\x03\x04" + bytes(50), "workbook"),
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
        (b"[0.1, 0.9]", "JSON list of numbers"),
        (b"[0.1, 0.9],1\n[0.3, 0.7],0\n", "Delimited text"),
        (b'# made today\n{"score": 1}', "JSON objects"),
        (b"# made today\nlabel,note\n1,{}\n", "Delimited text"),
    ],
)
def test_formats_that_begin_alike(content, name):
    assert registry.format_of(file.File("p", content), None).name == name
