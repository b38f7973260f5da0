"""From a request to a study."""

from dataclasses import replace
from itertools import zip_longest

from cutline.base.errors import CutlineError
from cutline.base.progress import Progress
from cutline.base.text import listed, quoted
from cutline.columns.classes import conventional
from cutline.columns.question import Question
from cutline.columns.reading import Reading
from cutline.datasets.dataset import Dataset
from cutline.datasets.opening import open_datasets
from cutline.decision.goals import parse_goal
from cutline.study.request import Request, check_model_count
from cutline.study.study import Study
from cutline.tables.source import Source

_WORDS_FOR_YES = {"1", "true", "yes"}


def open_study(request: Request, progress: Progress | None = None) -> Study:
    """Read every source, its holdout and, with --by, its slices."""
    progress = progress or Progress()
    options = request.options
    if options.goal is not None:
        parse_goal(options.goal)  # A mistyped goal should not have to wait for a large file.

    by_source = [
        open_datasets(source, request.labels, options, earlier, progress)
        for source, earlier in zip_longest(request.sources, request.readings)
    ]
    datasets = [dataset for of_source in by_source for dataset in of_source]
    readings = [of_source[0].reading for of_source in by_source]
    models = [dataset.evaluation(request.prevalence) for dataset in datasets]
    check_model_count(len(models))
    _check_same_positive(readings)

    holdouts = []
    if request.holdout is not None:
        for of_source in by_source:
            holdouts += _holdouts_for(of_source, request.holdout, request, progress)

    study = Study(
        request=replace(request, readings=()),
        readings=tuple(readings),
        datasets=tuple(datasets),
        models=tuple(models),
        holdouts=tuple(dataset.evaluation(request.prevalence) for dataset in holdouts),
    )
    if options.by is not None:
        for index in range(len(models)):
            study.slices(index, options.by, progress)
    return study


def _check_same_positive(readings: list[Reading]) -> None:
    positives = {reading.classes.positive_name.casefold() for reading in readings}
    if len(positives) > 1 and not positives <= _WORDS_FOR_YES:
        raise CutlineError(f"The files differ in their positive class: {listed(sorted(positives))}. Pass --positive.")


def _holdouts_for(datasets: list[Dataset], holdout: Source, request: Request, progress: Progress) -> list[Dataset]:
    """The holdout, read as the source of these datasets was."""
    reading = datasets[0].reading
    own_label = reading.label.removeprefix("labels.")
    options = replace(reading.spelled_out(request.options), label=own_label, join_on=None)
    try:
        holdouts = open_datasets(holdout, None, options, None, progress)
    except Question as question:
        raise CutlineError(f"In the holdout: {question.ask}") from None
    for dataset, held_out in zip(datasets, holdouts, strict=True):
        _check_alike(dataset, held_out)
    return holdouts


def _check_alike(dataset: Dataset, holdout: Dataset) -> None:
    ours, theirs = dataset.reading.classes.keys, holdout.reading.classes.keys
    only_renamed = conventional(ours) and conventional(theirs)
    if len(ours) == 2 and not only_renamed and theirs - ours:
        raise CutlineError(
            f"The holdout {holdout.name} has the class {listed(sorted(theirs - ours))}, which {dataset.name} does not. "
            "Label both alike, or leave those rows out with --where."
        )
    if (dataset.score.conversion is None) != (holdout.score.conversion is None):
        raise CutlineError(
            f"{quoted(dataset.score.column)} reads as the confidence in a predicted class in only one of "
            f"{dataset.name} and {holdout.name}. Save the positive class's own probability in both."
        )
