"""Everything that one command opens: its models, their holdouts and slices, and the thresholds chosen for them."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import TYPE_CHECKING

from cutline.base import memory
from cutline.base.errors import CutlineError
from cutline.base.options import FITS, MAX_MODELS, Options, parse_share, parse_threshold
from cutline.base.progress import Progress
from cutline.base.text import listed, plural, quoted
from cutline.columns.question import Question
from cutline.datasets.engine.address import EngineSource
from cutline.datasets.generated import GeneratedSource, Recipe
from cutline.datasets.sources import sample_source, source_for
from cutline.tables.source import Source

if TYPE_CHECKING:
    from cutline.evaluation import Evaluation, Slice
    from cutline.statistics.comparison import Comparison


@dataclass(frozen=True)
class Request:
    """Sources and options, checked as far as they can be without reading anything."""

    sources: tuple[Source, ...]
    options: Options
    labels: Source | None = None
    holdout: Source | None = None

    @classmethod
    def of(cls, names: Sequence[str | os.PathLike[str]], options: Options) -> "Request":
        sources = [source_for(name) for name in names]
        if options.sample is not None:
            sources.append(sample_source(options.sample))
        labels, holdout = (
            None if name is None else source_for(name) for name in (options.labels_file, options.holdout)
        )
        if options.table is not None and not any(isinstance(source, EngineSource) for source in (*sources, holdout)):
            raise CutlineError("--table goes with a database URL. For a sheet of a workbook, pass --sheet.")
        return cls(tuple(sources) or (GeneratedSource(Recipe()),), options, labels, holdout)

    def __post_init__(self) -> None:
        options = self.options
        if (options.cost_fp is None) != (options.cost_fn is None):
            raise CutlineError("Give both --cost-fp and --cost-fn. One of them may be 0.")
        if options.threshold and options.goal is not None:
            raise CutlineError("Give --threshold or --goal, not both.")
        if unknown := [kind for kind in options.fit if kind not in FITS]:
            raise CutlineError(f"--fit takes {listed(FITS, 'or')}, not {quoted(unknown[0])}.")
        if options.fit and (self.holdout or options.lower_is_positive):
            raise CutlineError(
                "--fit scores only its own rows, as probabilities, so it takes no --holdout or --lower-is-positive."
            )
        _check_model_count(len(self.sources) * max(1, len(options.score) + len(options.fit)))
        for threshold in options.threshold:
            parse_threshold(threshold)
        if options.prevalence is not None:
            parse_share(options.prevalence, "prevalence")

    @property
    def paths(self) -> list[Path]:
        return [path for source in (*self.sources, self.labels, self.holdout) if source for path in source.paths]


def _check_model_count(count: int) -> None:
    if count > MAX_MODELS:
        raise CutlineError(
            f"That is {count} models, and at most {MAX_MODELS} can be compared. Name fewer files or scores."
        )


@dataclass(frozen=True, eq=False)
class Study:
    request: Request
    models: "tuple[Evaluation, ...]"
    holdouts: "tuple[Evaluation, ...]" = ()
    """One for each model, or none."""
    _slices: "dict[tuple[int, str], dict[str, Slice]]" = field(default_factory=dict)
    _comparisons: "dict[tuple[int, int], Comparison]" = field(default_factory=dict)

    @cached_property
    def names(self) -> list[str]:
        """What tells the models apart: their column, their file, or both."""
        for names in ([m.name for m in self.models], [m.source for m in self.models]):
            if len(set(names)) == len(names):
                return names
        names = [f"{model.source}: {model.name}" for model in self.models]
        return names if len(set(names)) == len(names) else [f"{name} ({i})" for i, name in enumerate(names, 1)]

    def slices(self, model: int, column: str, progress: Progress | None = None) -> "dict[str, Slice]":
        if (model, column) not in self._slices:
            self._slices[model, column] = self.models[model].slices(column, progress)
        return self._slices[model, column]

    def comparisons(self, progress: Progress | None = None) -> "dict[tuple[int, int], Comparison]":
        for a, b in combinations(range(len(self.models)), 2):
            if (a, b) not in self._comparisons:
                self._comparisons[a, b] = self.models[a].compare(self.models[b], progress)
        return self._comparisons

    def exact_at(self, thresholds: Sequence[float]) -> "Study":
        """This study, with an engine's bands split wherever a threshold lies inside one."""
        models, holdouts = (
            tuple(each.exact_at(threshold) for each, threshold in zip(group, thresholds, strict=False))
            for group in (self.models, self.holdouts)
        )
        return self if (models, holdouts) == (self.models, self.holdouts) else Study(self.request, models, holdouts)


def open_study(request: Request, progress: Progress | None = None) -> Study:
    progress = progress or Progress()
    options = request.options
    if options.goal is not None:
        from cutline.decision.goals import parse_goal

        parse_goal(options.goal)
    models = [model for source in request.sources for model in _evaluate(source, request.labels, options, progress)]
    _check_model_count(len(models))
    if len(positives := {model.positive.casefold() for model in models}) > 1 and not positives <= {"1", "true", "yes"}:
        raise CutlineError(f"The files differ in their positive class: {listed(sorted(positives))}. Pass --positive.")
    holdouts = []
    if request.holdout is not None:
        for model in models:
            same = replace(
                options, label=model.label.removeprefix("labels."), score=(model.name,), positive=model.positive
            )
            try:
                holdouts += _evaluate(request.holdout, None, replace(same, join_on=None), progress)
            except Question as question:
                raise CutlineError(f"In the holdout: {question.ask}") from None
            _check_alike(model, holdouts[-1])
    study = Study(request, tuple(models), tuple(holdouts))
    if options.by is not None:
        for index in range(len(models)):
            study.slices(index, options.by, progress)
    return study


def _check_alike(model: "Evaluation", holdout: "Evaluation") -> None:
    from cutline.columns.classes import conventional

    renamed = conventional(model.classes) and conventional(holdout.classes)
    if len(model.classes) == 2 and not renamed and (new := holdout.classes - model.classes):
        raise CutlineError(
            f"The holdout {holdout.source} has the class {listed(sorted(new))}, which {model.source} does not. "
            "Label both alike, or leave those rows out with --where."
        )
    if model.converted != holdout.converted:
        raise CutlineError(
            f"{quoted(model.name)} reads as the confidence in a predicted class in only one of {model.source} and "
            f"{holdout.source}. Save the positive class's own probability in both."
        )


def _evaluate(source: Source, labels: Source | None, options: Options, progress: Progress) -> "list[Evaluation]":
    if isinstance(source, EngineSource) and labels is None:
        from cutline.datasets.engine.dataset import evaluate_engine

        return evaluate_engine(source, options, progress)
    from cutline.datasets.local import evaluate_source

    try:
        return evaluate_source(source, labels, options, progress)
    except MemoryError:
        raise memory.too_large(source.name) from None


@dataclass(frozen=True)
class Decision:
    """A threshold for each model, and the goal that chose them, if one did."""

    study: Study
    thresholds: tuple[float, ...]
    goal: str | None = None
    unmet: tuple[str, ...] = ()
    """Why the goal could not be met, for the models that are at their nearest point instead."""


def decide(study: Study, goal: str | None = None, typed: Sequence[str | float] = ()) -> Decision:
    """By the goal, or else at the typed thresholds, or else where each model starts."""
    from cutline.decision.goals import UnmetGoal

    count, thresholds, unmet = len(study.models), [], []
    if len(typed) not in (0, 1, count):
        raise CutlineError(
            f"There are {len(typed)} thresholds for {plural(count, 'model')}. Give one, or one for each."
        )
    for index, model in enumerate(study.models):
        if goal is None:
            thresholds.append(parse_threshold(typed[index % len(typed)]) if typed else model.starting_threshold)
            continue
        try:
            thresholds.append(model.choose(goal).threshold)
        except UnmetGoal as failure:
            thresholds.append(failure.nearest.threshold)
            unmet.append(f"{study.names[index]}: {failure}" if count > 1 else str(failure))
    if goal is not None:
        from cutline.decision.goals import parse_goal

        goal = parse_goal(goal).text
    return Decision(study.exact_at(thresholds), tuple(thresholds), goal, tuple(unmet))
