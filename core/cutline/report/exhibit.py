"""What a picture shows of one model."""

from dataclasses import dataclass
from functools import cached_property

from cutline.decision.band import ReviewBand
from cutline.decision.rule import Rule
from cutline.evaluation import Evaluation
from cutline.metrics.point import Point
from cutline.study.baseline import Baseline
from cutline.study.decision import Decision


@dataclass(frozen=True)
class Exhibit:
    """A model under its rule."""

    name: str
    model: Evaluation
    rule: Rule
    is_default: bool
    """Nobody has chosen the threshold."""
    band: ReviewBand | None = None
    baseline: Baseline | None = None

    @cached_property
    def point(self) -> Point:
        return self.model.at(self.rule.threshold)

    @property
    def baseline_threshold(self) -> float | None:
        """Only a baseline on this very score has a place along it."""
        baseline = self.baseline
        if baseline is None or baseline.name != self.name or baseline.rule.operator != self.rule.operator:
            return None
        return baseline.rule.threshold


def exhibits_of(decision: Decision) -> list[Exhibit]:
    study = decision.study
    return [
        Exhibit(name, model, rule, decision.is_default(index), decision.band(index), decision.baseline_for(index))
        for index, (name, model, rule) in enumerate(zip(study.names, study.models, decision.rules, strict=True))
    ]
