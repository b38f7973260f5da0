"""A decision as options and sources, with nothing left to choose. Its command and its record both state them."""

import os
from dataclasses import replace
from pathlib import Path

from cutline.base.options import NONE, Options, names_a_file
from cutline.base.text import exact
from cutline.datasets.engine.address import EngineSource, scheme_of
from cutline.datasets.generated import GeneratedSource
from cutline.study.decision import Decision
from cutline.study.saved import SavedSource, Settings
from cutline.tables.source import PathSource, Source


def frozen_options(decision: Decision) -> Options:
    """They hold no goal. Run on other data, a goal would tune itself and pass whatever it was given."""
    request = decision.study.request
    reviews = [NONE if rule.review is None else exact(rule.review) for rule in decision.rules]
    return replace(
        decision.study.spelled_options,
        sample=None,  # It is among the sources.
        decision=None,
        goal=None,
        threshold=_once_if_alike([exact(rule.threshold) for rule in decision.rules]),
        review=_once_if_alike(reviews) if set(reviews) != {NONE} else (),
        baseline=decision.baseline.as_typed if decision.baseline else None,
        # Their names, unlike what was typed, hold no password.
        holdout=request.holdout.name if request.holdout else None,
        labels_file=request.labels.name if request.labels else None,
    )


def _once_if_alike(typed: list[str]) -> tuple[str, ...]:
    return tuple(typed[:1] if len(set(typed)) == 1 else typed)


def settings_for(decision: Decision, folder: Path) -> Settings:
    """For a record in this folder. Its models have the cuts."""
    options = frozen_options(decision)
    request = decision.study.request
    is_weighted = any(reading.weight for reading in decision.study.readings)
    options = replace(
        options,
        threshold=(),
        review=(),
        weight=options.weight if is_weighted else NONE,
        holdout=_option_for(request.holdout, folder),
        labels_file=_option_for(request.labels, folder),
    )
    if options.baseline and names_a_file(options.baseline):
        options = replace(options, baseline=_seen_from(folder, options.baseline))
    return Settings(tuple(_saved(source.as_named, folder) for source in request.sources), options)


def _saved(source: Source, folder: Path) -> SavedSource:
    if isinstance(source, PathSource):
        return SavedSource(sample=source.sample) if source.sample else SavedSource(file=_seen_from(folder, source.name))
    if isinstance(source, GeneratedSource):
        return SavedSource(generated=source.recipe)
    return SavedSource(database=source.name if isinstance(source, EngineSource) else None)


def _option_for(source: Source | None, folder: Path) -> str | None:
    saved = _saved(source, folder) if source else SavedSource()
    return saved.file or saved.database


def _seen_from(folder: Path, name: str) -> str:
    """Relative, so that the record and its data can move together."""
    path = Path(name).expanduser().absolute()
    relative = os.path.relpath(path.parent.resolve() / path.name, folder.resolve())
    return f"./{relative}" if scheme_of(relative) else relative
