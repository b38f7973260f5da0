"""Reading a holdout as the data was read."""

from dataclasses import replace

from cutline.base.errors import CutlineError
from cutline.base.notes import LabelsByPosition
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.base.text import listed, quoted
from cutline.columns.classes import conventional
from cutline.columns.question import Question
from cutline.columns.reading import Reading
from cutline.datasets.dataset import Dataset
from cutline.datasets.opening import open_datasets
from cutline.study.request import Request
from cutline.tables.join import JOINED_PREFIX
from cutline.tables.source import Source


def holdouts_for(datasets: list[Dataset], holdout: Source, request: Request, progress: Progress) -> list[Dataset]:
    """For each model of one source, its rows in the holdout."""
    reading = datasets[0].reading
    options = reading.spelled_out(request.options)
    try:
        if request.labels is None or _has_own_labels(holdout, reading, options, progress):
            opened = open_datasets(holdout, None, replace(options, join_on=None), None, progress, request.holding)
        else:
            opened = _joined(holdout, request.labels, options, progress)
    except Question as question:
        raise CutlineError(f"In the holdout: {question.ask}") from None

    by_name = {each.reading.name_of(each.score): each for each in opened}
    names = [reading.name_of(dataset.score) for dataset in datasets]
    if not by_name.keys() >= set(names):
        raise CutlineError(f"The holdout {holdout.name} has scores for {listed(by_name)}, and not for {listed(names)}.")
    for dataset, name in zip(datasets, names, strict=True):
        _check_classes(dataset, by_name[name])
        _check_conversion(dataset, by_name[name])
    return [by_name[name] for name in names]


def _has_own_labels(holdout: Source, reading: Reading, options: Options, progress: Progress) -> bool:
    """Where the scores' file has a column of the label's name too, that column is not the truth in either file."""
    if reading.label.startswith(JOINED_PREFIX):
        return False
    return holdout.open(options, progress).match(reading.label) is not None


def _joined(holdout: Source, labels: Source, options: Options, progress: Progress) -> list[Dataset]:
    saved_label = (options.label or "").removeprefix(JOINED_PREFIX)
    opened = open_datasets(holdout, labels, replace(options, label=saved_label), None, progress)
    if any(isinstance(note, LabelsByPosition) for note in opened[0].source_notes):
        raise CutlineError(
            f"The holdout {holdout.name} has no key by which to find its labels in {labels.name}. "
            "Give the files a key column, or save each with its own labels."
        )
    return opened


def _check_classes(dataset: Dataset, holdout: Dataset) -> None:
    ours, theirs = dataset.reading.classes, holdout.reading.classes
    seen = theirs.keys if holdout.ranking.positive.rows else theirs.other_keys
    only_renamed = conventional(ours.keys) and conventional(seen)
    if len(ours.keys) == 2 and not only_renamed and seen - ours.keys:
        raise CutlineError(
            f"The holdout {holdout.name} has the class {listed(sorted(seen - ours.keys))}, which {dataset.name} "
            "does not. Label both alike, or leave those rows out with --where."
        )


def _check_conversion(dataset: Dataset, holdout: Dataset) -> None:
    if dataset.score.converted != holdout.score.converted:
        raise CutlineError(
            f"{quoted(dataset.score.column)} reads as the confidence in a predicted class in only one of "
            f"{dataset.name} and {holdout.name}. Save the positive class's own probability in both."
        )
