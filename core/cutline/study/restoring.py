"""From a saved record and the options beside it to the sources and options that they ask for together."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cutline.base.errors import CutlineError
from cutline.base.options import Options, names_a_file
from cutline.datasets.engine.address import scheme_of
from cutline.datasets.generated import GeneratedSource
from cutline.datasets.sources import sample_source
from cutline.study.saved import SavedSource, changed, read_record
from cutline.study.saved_settings import settings_of
from cutline.tables.source import PathSource, Source

_ABOUT_THE_SOURCE = ("labels_file", "holdout", "sheet", "encoding", "table", "join_on")
"""Other data has its own."""


class Restored(NamedTuple):
    sources: list[Source]
    options: Options
    model_names: tuple[str, ...]
    """In the order of the thresholds."""


def restored(name: str, sources: Sequence[Source], given: Options) -> Restored:
    """With no `sources`, the record's own."""
    record = read_record(name)
    settings = settings_of(record)
    saved = _unless_given(settings.options, given)
    if sources:
        saved = replace(saved, **dict.fromkeys(_ABOUT_THE_SOURCE))  # type: ignore[arg-type]
    else:
        sources = [_own_source(name, source) for source in settings.sources]
    saved = _with_paths_from_here(name, saved)

    names = tuple(model.value("name", str) for model in record.parts("models"))
    if given.score and set(given.score) <= set(names):
        saved = _only_models(saved, [names.index(score) for score in given.score])
        names = given.score
    return Restored(list(sources), replace(saved, **changed(given)), names)  # type: ignore[arg-type]


def _unless_given(saved: Options, given: Options) -> Options:
    """Drop what an option beside the record replaces, so that it is not looked for."""
    saved = replace(saved, **{name: getattr(Options(), name) for name in changed(given)})
    return replace(saved, threshold=()) if given.goal else saved


def _only_models(options: Options, indexes: list[int]) -> Options:
    def of_these(values: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(values[index] for index in indexes) if values else ()

    return replace(options, threshold=of_these(options.threshold), review=of_these(options.review))


def _own_source(record: str, saved: SavedSource) -> Source:
    if saved.sample is not None:
        return sample_source(saved.sample)
    if saved.generated is not None:
        return GeneratedSource(saved.generated)
    if saved.file is None and saved.database is None:
        raise CutlineError(f"{record} was made from a pipe or from arrays. Name the data to apply it to.")
    path = _beside(record, saved.file or saved.database or "", "Name the data to apply it to")
    return PathSource(path, Path(path).absolute())


def _with_paths_from_here(record: str, saved: Options) -> Options:
    paths = {"holdout": saved.holdout, "labels_file": saved.labels_file}
    if saved.baseline and names_a_file(saved.baseline):
        paths["baseline"] = saved.baseline
    found = {name: _beside(record, path, f"Pass --{name.replace('_', '-')}") for name, path in paths.items() if path}
    return replace(saved, **found)  # type: ignore[arg-type]


def _beside(record: str, path: str, way_out: str) -> str:
    """Only a file or a folder. A record must not send anyone's password to a server of its own choosing."""
    if scheme_of(path):
        raise CutlineError(f"{record} names the database {path}, and a record never connects by itself. {way_out}.")
    found = os.path.normpath(os.path.realpath(Path(record).expanduser().parent) + os.sep + path)
    found = path if os.path.isabs(path) else os.path.relpath(found)
    if not (os.path.isfile(found) or os.path.isdir(found)):
        raise CutlineError(f"{record} names {found}, which is not there. {way_out}.")
    return found if found != "-" else "./-"
