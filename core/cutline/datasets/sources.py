"""From what a user names to a source. Nothing is read until that is opened."""

import os
import re
from pathlib import Path

from cutline.base.errors import CutlineError
from cutline.base.text import listed, quoted, suggestion
from cutline.datasets.engine.address import SCHEMES, EngineSource, scheme_of
from cutline.tables.source import PathSource, PipeSource, Source

_CONNECTION_STRING = re.compile(r"(^|[\s;])(password|pwd)\s*=", re.IGNORECASE)
_DOWNLOADERS = {
    "s3 s3a s3n": "aws s3 cp",
    "gs gcs": "gcloud storage cp",
    "az abfs abfss wasb wasbs": "azcopy copy",
    "hdfs": "hdfs dfs -get",
    "hf": "hf download",
    "ssh sftp scp": "scp",
    "http https ftp ftps": "curl -LO",
}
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
    if scheme_of(text) and not os.path.exists(text):
        return _engine_source(text)

    path = Path(os.path.expanduser(text)).absolute()
    if not os.path.exists(path):
        if _CONNECTION_STRING.search(text):
            raise CutlineError("cutline does not read connection strings. Write postgresql://USER@HOST/DATABASE.")
        return PathSource(text, path)
    if not (path.is_file() or path.is_dir()):
        return PipeSource(text, path)
    # A name that exists only with its ~ expanded is given in full, because a printed command would quote the ~.
    return PathSource(text if os.path.exists(text) else str(path), path)


def _engine_source(url: str) -> EngineSource:
    scheme = scheme_of(url) or ""
    if scheme not in SCHEMES:
        # Only the scheme is repeated, since any other part of a signed URL could be its secret.
        named = "jdbc:" if scheme == "jdbc" else f"{scheme}://"
        raise CutlineError(f"cutline does not read {named} URLs. {_way_out(scheme)}")
    return EngineSource(url)


def _way_out(scheme: str) -> str:
    for schemes, command in _DOWNLOADERS.items():
        if scheme in schemes.split():
            return f"Copy the data to this machine, as with `{command}`, and open the copy, or pipe it to `cutline -`."
    if scheme == "file":
        return "Give the file's path."
    if scheme.startswith("postgres"):
        return "Start the URL with postgresql://."
    return "Export the rows to CSV or Parquet, and open that. It connects only to postgresql:// and sc:// (Spark)."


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
