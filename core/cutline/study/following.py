"""A study of sources that are still being written."""

import time
from collections import defaultdict
from contextlib import suppress
from dataclasses import replace

from cutline.base.errors import CutlineError, NoLabels
from cutline.base.progress import Progress
from cutline.datasets.growth import CannotMerge, grown
from cutline.datasets.local import LocalDataset
from cutline.datasets.missing_codes import check_no_code_for_missing
from cutline.evaluation import Evaluation
from cutline.study.opening import open_study
from cutline.study.request import Request
from cutline.study.study import Study
from cutline.tables.growing import Snapshot
from cutline.tables.source import PathSource, PipeSource, Source

POLL_SECONDS = 0.25
_FEW_LINES = 20
"""With fewer, what stops a load is more likely the lack of rows than a fault."""

Sources = tuple[Source, ...]


def followed(request: Request) -> Request:
    """The request, with sources that can be followed."""
    options = request.options
    if options.fit:
        raise CutlineError("--fit would score every row again as each one arrives, so it takes no --follow.")
    with suppress(LookupError):  # The reader has the message for an unknown encoding.
        if options.encoding and not "a\n".encode(options.encoding).endswith(b"a\n"):
            raise CutlineError(f"--follow cannot find the ends of lines in {options.encoding}. Write UTF-8.")
    sources = []
    for source in request.sources:
        if not isinstance(source, PathSource | PipeSource):
            raise CutlineError(
                f"--follow needs a CSV or JSON Lines file, a folder of parts or a pipe, and not {source.name}. "
                "Name one, or leave --follow out and press r to reload."
            )
        sources.append(Snapshot.before_reading(source, options.encoding))
    return replace(request, sources=tuple(sources))


def later(sources: Sources, progress: Progress) -> Sources:
    """Equal to `sources` if nothing has been written."""
    return tuple(each.later(progress) if isinstance(each, Snapshot) and each.is_followed else each for each in sources)


def first_study(request: Request, progress: Progress) -> Study:
    """Waits until there are rows and labels enough to open."""
    sources = later(request.sources, progress)
    while True:
        is_early = any(isinstance(each, Snapshot) and _has_just_begun(each) for each in sources)
        try:
            study = open_study(replace(request, sources=sources), progress)
            if not is_early or all(model.ranking.has_both_classes for model in study.models):
                return study
            reason = "Waiting for more rows. So far: There is only one class"
        except NoLabels as error:
            if not any(isinstance(each, Snapshot) and not each.has_ended for each in sources):
                raise
            reason = f"Waiting for the first labels. So far: {error}"
        except CutlineError as error:
            if not is_early:
                raise
            reason = f"Waiting for more rows. So far: {error}"
        tried = sources
        while sources == tried:
            progress.report(reason.rstrip("."))
            time.sleep(POLL_SECONDS)
            sources = later(sources, progress)


def _has_just_begun(snapshot: Snapshot) -> bool:
    is_text = all(extent.has_lines for extent in snapshot.extents)
    return is_text and snapshot.lines < _FEW_LINES and not snapshot.has_ended


def rewritten(study: Study, sources: Sources) -> list[str]:
    """The names of those that no longer hold all of the study's rows."""
    return [now.name for before, now in _changed(study, sources).items() if not now.continues(before)]


def has_new_rows(study: Study, sources: Sources) -> bool:
    """Whether more has happened than that part of a row was written."""

    def reach(snapshot: Snapshot) -> object:
        return snapshot.has_ended, [(extent.writing, extent.size) for extent in snapshot.filled]

    return any(reach(before) != reach(now) for before, now in _changed(study, sources).items())


def updated(study: Study, sources: Sources, progress: Progress, known_fault: str = "") -> Study:
    """The study of later snapshots. Where it can, it reads only what was added."""
    request = replace(study.request_again(), sources=sources)
    if request.labels is None and not rewritten(study, sources):
        try:
            return _with_new_rows(study, sources, progress)
        except CannotMerge:
            pass
        except CutlineError as error:
            # Some lines, such as a footer, make sense only below the rest, so a whole read has the last word, once.
            if str(error) == known_fault:
                raise
    return open_study(request, progress)


def without_unfinished_rows(request: Request, progress: Progress) -> Request | None:
    """For reading once what is being written. None if no source ends in the middle of a row."""
    sources = []
    for source in request.sources:
        if isinstance(source, PathSource):
            with suppress(CutlineError):
                (empty,) = followed(replace(request, sources=(source,))).sources
                assert isinstance(empty, Snapshot)
                snapshot = replace(empty, is_followed=False).later(progress)
                source = snapshot if snapshot.has_unfinished_row else source
        sources.append(source)
    if not any(isinstance(source, Snapshot) and not source.is_followed for source in sources):
        return None
    return replace(request, sources=tuple(sources))


def _changed(study: Study, sources: Sources) -> dict[Snapshot, Snapshot]:
    return {
        before: now
        for before, now in zip(study.request.sources, sources, strict=True)
        if isinstance(before, Snapshot) and isinstance(now, Snapshot) and before is not now
    }


def _with_new_rows(study: Study, sources: Sources, progress: Progress) -> Study:
    baseline = study.baseline
    of_baseline = [baseline.model] if baseline and baseline.model else []
    loads = defaultdict[bytes, dict[Evaluation, LocalDataset]](dict)
    for model in (*study.models, *of_baseline):
        assert isinstance(model.dataset, LocalDataset)
        loads[model.dataset.shared.identity][model] = model.dataset

    changed = _changed(study, sources)
    models: dict[Evaluation, Evaluation] = {}
    datasets = {}
    for load in loads.values():
        old = list(load.values())
        before = old[0].shared.source
        if isinstance(before, Snapshot) and before in changed:
            for model, dataset in zip(load, grown(old, before, changed[before], progress), strict=True):
                if not study.request.options.score:
                    check_no_code_for_missing(dataset)
                datasets[model], models[model] = dataset, dataset.evaluation(study.request.prevalence)

    if baseline and baseline.model in models:
        baseline = replace(baseline, model=models[baseline.model])
    return Study(
        request=replace(study.request, sources=sources),
        readings=study.readings,
        datasets=tuple(datasets.get(model, old) for model, old in zip(study.models, study.datasets, strict=True)),
        models=tuple(models.get(model, model) for model in study.models),
        holdouts=study.holdouts,
        baseline=baseline,
    )
