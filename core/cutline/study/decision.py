"""A rule for each model of a study."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cutline.base.errors import CutlineError
from cutline.base.options import parse_threshold
from cutline.base.text import plural
from cutline.decision.goals import UnmetGoal, parse_goal
from cutline.decision.new_data import OnNewData
from cutline.decision.rule import Rule
from cutline.metrics.point import Point
from cutline.study.study import Study


@dataclass(frozen=True)
class Decision:
    """A rule for each model, and the goal that chose them, if one did."""

    study: Study
    rules: tuple[Rule, ...]
    goal: str | None = None
    unmet: tuple[str, ...] = ()
    """Why the goal could not be met, for the models that are at their nearest point instead."""
    defaults: frozenset[int] = frozenset()
    """The indexes of the models whose thresholds nobody has chosen."""

    def is_default(self, index: int) -> bool:
        """A model that starts where the file's own predictions were cut has had its threshold chosen."""
        return index in self.defaults and self.study.models[index].own_threshold is None

    @property
    def thresholds(self) -> tuple[float, ...]:
        return tuple(rule.threshold for rule in self.rules)

    def point(self, index: int) -> Point:
        """The model at `index`, under its rule."""
        return self.study.models[index].at(self.rules[index].threshold)

    def on_new_data(self, index: int) -> OnNewData | None:
        """What to expect of that model on new rows, if a goal chose its threshold."""
        if self.goal is None:
            return None
        return self.study.models[index].expected_at(self.point(index), self.goal)


def decide(study: Study, goal: str | None = None, typed: Sequence[str | float] = ()) -> Decision:
    """By the goal, or else at the typed thresholds, or else where each model starts."""
    if goal is not None:
        return _by_goal(study, goal)
    if typed:
        return _at(study, _one_for_each_model(study, typed))
    decision = _at(study, [model.starting_threshold for model in study.models])
    return replace(decision, defaults=frozenset(range(len(study.models))))


def _one_for_each_model(study: Study, typed: Sequence[str | float]) -> list[float]:
    thresholds = [parse_threshold(text) for text in typed]
    count = len(study.models)
    if len(thresholds) == 1:
        return thresholds * count
    if len(thresholds) != count:
        raise CutlineError(
            f"There are {len(thresholds)} thresholds for {plural(count, 'model')}. Give one, or one for each."
        )
    return thresholds


def _by_goal(study: Study, goal: str) -> Decision:
    thresholds = []
    unmet = []
    for name, model in zip(study.names, study.models, strict=True):
        try:
            thresholds.append(model.choose(goal).threshold)
        except UnmetGoal as failure:
            thresholds.append(failure.nearest.threshold)
            unmet.append(f"{name}: {failure}" if len(study.models) > 1 else str(failure))
    return _at(study, thresholds, parse_goal(goal).text, unmet)


def _at(study: Study, thresholds: list[float], goal: str | None = None, unmet: Sequence[str] = ()) -> Decision:
    rules = tuple(model.rule_at(threshold) for model, threshold in zip(study.models, thresholds, strict=True))
    return Decision(study.exact_at(rules), rules, goal, tuple(unmet))
