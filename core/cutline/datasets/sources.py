"""From what a user names to a source. Nothing is read until that is opened."""

import os
import re
from pathlib import Path

from cutline.base.errors import CutlineError
from cutline.base.text import listed, quoted, suggestion
from cutline.datasets.engine.address import EngineSource
from cutline.tables.source import PathSource, PipeSource, Source

_URL = re.compile(r"[A-Za-z][\w+]*://")
_STANDARD_INPUT = 0


def source_for(name: str | os.PathLike[str]) -> Source:
    """A file, a folder, a pipe or a database."""
    text = os.fspath(name)
    if not text:
        raise CutlineError("The name of a source is empty. Is a variable not set?")
    if text in ("-", "/dev/stdin"):
        if os.isatty(_STANDARD_INPUT):
            raise CutlineError("- means standard input, but nothing is piped in.")
        return PipeSource("standard input", os.dup(_STANDARD_INPUT))
    if _URL.match(text):
        return EngineSource(text)

    path = Path(os.path.expanduser(text)).absolute()
    if not os.path.exists(path):
        return PathSource(text, path)
    if not (path.is_file() or path.is_dir()):
        return PipeSource(text, path)
    # A name that exists only with its ~ expanded is given in full, because a printed command would quote the ~.
    return PathSource(text if os.path.exists(text) else str(path), path)


def sample_names() -> dict[str, Path]:
    """The samples' files, by the names that --sample takes."""
    package = Path(__file__).parents[1]
    in_a_wheel = package.parent / "cutline_samples"
    in_a_checkout = package.parents[1] / "sample_data"
    paths = [*sorted(in_a_wheel.glob("*")), *sorted(in_a_checkout.glob("*"))]
    return {_sample_key(path.name): path for path in paths if path.suffix in (".csv", ".jsonl")}


def sample_source(name: str) -> Source:
    samples = sample_names()
    key = _sample_key(name)
    if key not in samples:
        hint = suggestion(key, samples)
        raise CutlineError(f"There is no sample {quoted(name)}.{hint} The samples are {listed(samples)}.")
    return PathSource(samples[key].name, samples[key], key)


def _sample_key(name: str) -> str:
    return Path(name).stem.lower().replace("_", "-")
