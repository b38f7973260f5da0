"""From what a user names to a source."""

import os
import re
from pathlib import Path

from cutline.base.errors import CutlineError
from cutline.base.text import listed, quoted, suggestion
from cutline.datasets.engine.address import EngineSource
from cutline.tables.source import PathSource, PipeSource, Source


def source_for(text: str | os.PathLike[str]) -> Source:
    text = os.fspath(text)
    if not text:
        raise CutlineError("The name of a source is empty. Is a variable not set?")
    if text == "-":
        if os.isatty(0):
            raise CutlineError("- means standard input, but nothing is piped in.")
        return PipeSource("standard input", os.dup(0))
    if re.match(r"[A-Za-z][\w+]*://", text):
        return EngineSource(text)
    path = Path(os.path.expanduser(text)).absolute()
    if text == "/dev/stdin":
        return source_for("-")
    if os.path.exists(path) and not (path.is_file() or path.is_dir()):
        return PipeSource(text, path)
    return PathSource(text if os.path.exists(text) or not path.exists() else str(path), path)


def sample_names() -> dict[str, Path]:
    package = Path(__file__).parents[1]
    # An installed wheel has the samples beside the package, and a checkout has them at its top.
    folders = (package.parent / "cutline_samples", package.parents[1] / "sample_data")
    files = (path for folder in folders for path in sorted(folder.glob("*")) if path.suffix in (".csv", ".jsonl"))
    return {path.stem.replace("_", "-"): path for path in files}


def sample_source(name: str) -> Source:
    samples, key = sample_names(), Path(name).stem.lower().replace("_", "-")
    if key not in samples:
        raise CutlineError(
            f"There is no sample {quoted(name)}.{suggestion(key, samples)} The samples are {listed(samples)}."
        )
    return PathSource(samples[key].name, samples[key], key)
