"""The models that a request opened, with their holdouts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import TypeVar

from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.columns.reading import Reading
from cutline.datasets.dataset import Dataset
from cutline.decision.rule import Rule
from cutline.evaluation import Evaluation, Slice
from cutline.statistics.comparison import Comparison
from cutline.study.baseline import Baseline
from cutline.study.request import Request

Item = TypeVar("Item")


@dataclass(frozen=True, eq=False)
class Study:
    request: Request
    readings: tuple[Reading, ...]
    """One for each source."""
    datasets: tuple[Dataset, ...]
    """One for each model."""
    models: tuple[Evaluation, ...]
    holdouts: tuple[Evaluation, ...] = ()
    """One for each model, or none."""
    baseline: Baseline | None = None
    """The one that the request asked for."""
    _slices: dict[tuple[Evaluation, str], dict[str, Slice]] = field(default_factory=dict)
    _comparisons: dict[tuple[Evaluation, Evaluation], Comparison] = field(default_factory=dict)

    @cached_property
    def names(self) -> list[str]:
        """What tells the models apart: their column, their source, both, or else their order."""
        by_column = [model.name for model in self.models]
        by_source = [model.source for model in self.models]
        by_both = [f"{model.source}: {model.name}" for model in self.models]
        for names in (by_column, by_source, by_both):
            if len(set(names)) == len(names):
                return names
        return [f"{name} ({number})" for number, name in enumerate(by_both, 1)]

    @property
    def spelled_options(self) -> Options:
        """The request's options, with every choice on which all the sources agree spelled out."""
        options = self.request.options
        each = [reading.spelled_out(options) for reading in self.readings]
        if len(each) == 1:
            return each[0]
        first = each[0]
        if options.score and any(reason.role == "direction" for one in self.readings for reason in one.reasons):
            # With --score and --positive both given, a file's own predictions would no longer set the direction.
            return first if len(set(each)) == 1 else options
        if all((spelled.label, spelled.positive) == (first.label, first.positive) for spelled in each):
            return replace(options, label=first.label, positive=first.positive)
        return options

    def request_again(self, options: Options | None = None) -> Request:
        """A request for the same columns and classes, perhaps with another filter, other costs and so on."""
        return replace(self.request, options=options or self.request.options, readings=self.readings)

    def sliced_by(self, column: str) -> "Study":
        options = replace(self.request.options, by=column)
        return replace(self, request=replace(self.request, options=options))

    def slices(self, index: int, column: str, progress: Progress | None = None) -> dict[str, Slice]:
        """The slices of the model at `index`, which are read once."""
        return self.slices_of(self.models[index], column, progress)

    def slices_of(self, model: Evaluation, column: str, progress: Progress | None = None) -> dict[str, Slice]:
        """The same for any model or holdout."""
        if (model, column) not in self._slices:
            self._slices[model, column] = model.slices(column, progress)
        return self._slices[model, column]

    def comparisons(self, progress: Progress | None = None) -> dict[tuple[int, int], Comparison]:
        """The test of each pair of models, by their indexes, the lower first."""
        tests = {}
        for (a, first), (b, second) in combinations(enumerate(self.models), 2):
            if (first, second) not in self._comparisons:
                self._comparisons[first, second] = first.compare(second, progress)
            tests[a, b] = self._comparisons[first, second]
        return tests

    def exact_at(self, rules: Sequence[Rule]) -> "Study":
        """This study, with an engine's bands split wherever a model's threshold lies inside one."""
        models = _exact_at(self.models, rules)
        holdouts = _exact_at(self.holdouts, rules)
        if (models, holdouts) == (self.models, self.holdouts):
            return self
        return Study(self.request, self.readings, self.datasets, models, holdouts, self.baseline)

    def baseline_at(self, index: int, threshold: float) -> Baseline:
        holdout = self.holdouts[index] if self.holdouts else None
        return Baseline.of_model(self.names[index], self.models[index], holdout, threshold)

    def can_do_without(self, index: int) -> bool:
        """Whether --score alone can name the other models, and --baseline this one."""
        score = self.datasets[index].score
        return len(self.readings) == 1 and len(self.models) > 1 and not (score.stacked or score.fitted)

    def without(self, index: int) -> "Study":
        """The other models."""

        def others(items: tuple[Item, ...]) -> tuple[Item, ...]:
            return (*items[:index], *items[index + 1 :])

        (reading,) = self.readings
        dropped = self.datasets[index].score
        reading = replace(reading, scores=tuple(score for score in reading.scores if score != dropped))
        return replace(
            self,
            readings=(reading,),
            datasets=others(self.datasets),
            models=others(self.models),
            holdouts=others(self.holdouts),
        )


def _exact_at(models: Sequence[Evaluation], rules: Sequence[Rule]) -> tuple[Evaluation, ...]:
    exact = []
    for model, rule in zip(models, rules, strict=False):
        at_the_threshold = model.exact_at(rule.threshold)
        exact.append(at_the_threshold if rule.review is None else at_the_threshold.exact_at(rule.review))
    return tuple(exact)
