"""From a request to a study."""

from dataclasses import replace
from itertools import zip_longest

from cutline.base.errors import CutlineError
from cutline.base.options import NONE, Options, names_a_file
from cutline.base.progress import Progress
from cutline.base.text import listed, typed_number
from cutline.columns.reading import Reading
from cutline.datasets.dataset import Dataset
from cutline.datasets.missing_codes import check_no_code_for_missing
from cutline.datasets.opening import open_datasets
from cutline.decision.goals import parse_goal
from cutline.study.baseline import Baseline
from cutline.study.holdout import holdouts_for
from cutline.study.request import Request, check_model_count
from cutline.study.study import Study
from cutline.study.todays_rule import with_baseline

_WORDS_FOR_YES = {"1", "true", "yes"}


def open_study(request: Request, progress: Progress | None = None) -> Study:
    """Read every source, its holdout and, with --by, its slices."""
    progress = progress or Progress()
    options = request.options
    _check_goals(options)
    recorded = Baseline.of_record(options.baseline) if options.baseline and names_a_file(options.baseline) else None

    by_source = [
        open_datasets(source, request.labels, options, earlier, progress, request.holding)
        for source, earlier in zip_longest(request.sources, request.readings)
    ]
    by_source = [_in_order(of_source, request.model_names) for of_source in by_source]
    datasets = [dataset for of_source in by_source for dataset in of_source]
    readings = [of_source[0].reading for of_source in by_source]
    models = [dataset.evaluation(request.prevalence) for dataset in datasets]
    check_model_count(len(models))
    _check_same_positive(readings)

    holdouts = []
    if request.holdout is not None:
        for of_source in by_source:
            holdouts += holdouts_for(of_source, request.holdout, request, progress)

    if not options.score:
        for dataset in (*datasets, *holdouts):
            check_no_code_for_missing(dataset)

    study = Study(
        request=replace(request, readings=()),
        readings=tuple(readings),
        datasets=tuple(datasets),
        models=tuple(models),
        holdouts=tuple(dataset.evaluation(request.prevalence) for dataset in holdouts),
        baseline=recorded,
    )
    if options.baseline and not recorded:
        study = with_baseline(study, options.baseline, progress)
    if options.by is not None:
        for index in range(len(study.models)):
            study.slices(index, options.by, progress)
    return study


def _check_goals(options: Options) -> None:
    """A mistyped goal should not have to wait for a large file."""
    for_review = [typed for typed in options.review if typed_number(typed) is None and typed.casefold() != NONE]
    for goal in (*for_review, options.goal):
        if goal is not None:
            parsed = parse_goal(goal)
            if options.baseline is None and any(each.limit.from_baseline for each in parsed.conditions):
                parsed.resolved(None)


def _in_order(datasets: list[Dataset], names: tuple[str, ...]) -> list[Dataset]:
    """Stacked models come in the order of their rows, which other data need not keep."""
    by_name = {dataset.reading.name_of(dataset.score): dataset for dataset in datasets}
    return [by_name[name] for name in names] if sorted(by_name) == sorted(names) else datasets


def _check_same_positive(readings: list[Reading]) -> None:
    positives = {reading.classes.positive_name.casefold() for reading in readings}
    if len(positives) > 1 and not positives <= _WORDS_FOR_YES:
        raise CutlineError(f"The files differ in their positive class: {listed(sorted(positives))}. Pass --positive.")
