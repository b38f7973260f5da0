"""Today's rule, against which a new one is judged."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from cutline.base.text import exact
from cutline.decision.rule import Rule
from cutline.evaluation import Evaluation
from cutline.metrics.point import Point
from cutline.study.saved import Part, read_record
from cutline.study.standing import Measured, Recorded, Standing


@dataclass(frozen=True, eq=False)
class Baseline:
    """A model of the same rows at its own threshold, or the figures in a saved record."""

    name: str
    rule: Rule
    model: Evaluation | None = None
    holdout: Evaluation | None = None
    """The same model's rows in the holdout."""
    file: str | None = None
    recorded: dict[str, Recorded] = field(default_factory=dict)
    """Each of a record's models, by name."""

    @classmethod
    def of_model(cls, name: str, model: Evaluation, holdout: Evaluation | None, threshold: float) -> "Baseline":
        holdout = holdout.exact_at(threshold) if holdout else None
        return cls(name, model.rule_at(threshold), model.exact_at(threshold), holdout)

    @classmethod
    def of_record(cls, file: str) -> "Baseline":
        models = read_record(file).parts("models")
        recorded = {model.value("name", str): Recorded(model, model.number("threshold")) for model in models}
        for standing in recorded.values():
            _ = standing.point  # A damaged record is refused now, and not in the middle of a frame.
        return cls(models[0].value("name", str), _rule_in(models[0]), file=file, recorded=recorded)

    def for_model(self, name: str) -> "Baseline":
        """Of a record's models, that of the same name if there is one."""
        if name == self.name or name not in self.recorded:
            return self
        return replace(self, name=name, rule=_rule_in(self.recorded[name].results))

    @cached_property
    def standing(self) -> Standing:
        return Measured(self.model, self.rule.threshold) if self.model else self.recorded[self.name]

    @property
    def on_holdout(self) -> Standing:
        """A record's figures stand for any rows."""
        return Measured(self.holdout, self.rule.threshold) if self.holdout else self.standing

    @property
    def point(self) -> Point:
        return self.standing.point

    @property
    def as_typed(self) -> str:
        """What --baseline takes to give this one."""
        return self.file or f"{self.name} {self.rule.operator} {exact(self.rule.threshold)}"


def _rule_in(model: Part) -> Rule:
    return Rule(model.value("score", str), model.number("threshold"), model.value("rule", str) == "<=")
