"""A rule for each model of a study, and how each came about."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cutline.base.errors import CutlineError
from cutline.base.options import NONE, parse_threshold
from cutline.base.text import exact, plural, typed_number
from cutline.decision.band import ReviewBand
from cutline.decision.goals import UnmetGoal, parse_goal
from cutline.decision.new_data import OnNewData
from cutline.decision.rule import Rule
from cutline.evaluation import Evaluation, Slice
from cutline.metrics.point import Point
from cutline.study.baseline import Baseline
from cutline.study.study import Study


@dataclass(frozen=True)
class Reached:
    """A threshold that a goal chose."""

    goal: str
    threshold: float
    unmet: str | None = None
    """Why the goal could not be met, if this is only the nearest point."""
    baseline: Point | None = None
    """What `baseline` meant in the goal."""


@dataclass(frozen=True)
class Choice:
    """One model's rule, and the goals behind its cuts."""

    rule: Rule
    by_goal: Reached | None = None
    review_by_goal: Reached | None = None
    is_default: bool = False
    """Nobody has chosen the threshold."""

    def at(self, threshold: float, by_goal: Reached | None = None) -> "Choice":
        """A review cut that the threshold passes is pushed along with it, and its goal no longer explains it."""
        rule = replace(self.rule, threshold=threshold)
        if rule.review is not None and not rule.is_looser(rule.review):
            return Choice(replace(rule, review=threshold), by_goal)
        return Choice(rule, by_goal, self.review_by_goal)

    def reviewing_from(self, review: float | None, by_goal: Reached | None = None) -> "Choice":
        """With a review cut, or none. One that would pass the threshold stops there, and the band is empty."""
        if review is not None and not self.rule.is_looser(review):
            review = self.rule.threshold
        return replace(self, rule=replace(self.rule, review=review), review_by_goal=by_goal)


@dataclass(frozen=True)
class Decision:
    study: Study
    choices: tuple[Choice, ...]
    """One for each model."""
    baseline: Baseline | None = None

    @property
    def rules(self) -> tuple[Rule, ...]:
        return tuple(choice.rule for choice in self.choices)

    @property
    def goal(self) -> str | None:
        """The first that chose a model's threshold, if any did."""
        return next((choice.by_goal.goal for choice in self.choices if choice.by_goal), None)

    @property
    def unmet(self) -> tuple[str, ...]:
        """Why goals could not be met, for the models that are at their nearest point instead."""
        reasons = []
        for name, choice in zip(self.study.names, self.choices, strict=True):
            whose = f"{name}: " if len(self.choices) > 1 else ""
            for cut, reached in (("", choice.by_goal), ("Review: ", choice.review_by_goal)):
                if reached and reached.unmet:
                    reasons.append(whose + cut + reached.unmet)
        return tuple(reasons)

    def is_default(self, index: int) -> bool:
        """A model that starts where the file's own predictions were cut has had its threshold chosen."""
        return self.choices[index].is_default and self.study.models[index].own_threshold is None

    def point(self, index: int) -> Point:
        """The model at `index`, under its rule."""
        return self.study.models[index].at(self.choices[index].rule.threshold)

    def band(self, index: int) -> ReviewBand | None:
        """What it sends to review, if it has a review cut."""
        review = self.choices[index].rule.review
        return None if review is None else ReviewBand(self.point(index), self.study.models[index].at(review))

    def baseline_for(self, index: int) -> Baseline | None:
        return self.baseline.for_model(self.study.names[index]) if self.baseline else None

    def on_new_data(self, index: int) -> OnNewData | None:
        """What to expect of that model on new rows, if a goal chose its threshold."""
        if (reached := self.choices[index].by_goal) is None:
            return None
        return self.study.models[index].expected_at(self.point(index), reached.goal, reached.baseline)

    def goal_holds_on_holdout(self, index: int) -> bool | None:
        """None without both."""
        reached, baseline = self.choices[index].by_goal, self.baseline_for(index)
        if reached is None or not self.study.holdouts:
            return None
        holdout = self.study.holdouts[index]
        theirs = baseline.on_holdout.point if baseline else None
        try:
            return holdout.meets(reached.goal, holdout.at(reached.threshold), theirs)
        except CutlineError:  # The baseline is undefined there, or is no longer pinned.
            return None

    def own_cut(self, index: int, part: Slice) -> Reached | None:
        """Where the model's goal would cut this slice alone. None with no goal, or if the slice cannot have one."""
        if (reached := self.choices[index].by_goal) is None:
            return None
        try:
            return _reach(part.evaluation, reached.goal, reached.baseline)
        except CutlineError:
            return None

    # Changing one model's choice

    def with_choice(self, index: int, choice: Choice) -> "Decision":
        return replace(self, choices=(*self.choices[:index], choice, *self.choices[index + 1 :]))

    def by_goal(self, index: int, goal: str) -> "Decision":
        reached = self._reach(index, goal)
        return self.with_choice(index, self.choices[index].at(reached.threshold, reached))

    def with_review(self, index: int, typed: str) -> "Decision":
        """From a threshold, "none", or a goal that sees reviewed rows as flagged."""
        choice = self.choices[index]
        if typed.strip().casefold() == NONE:
            return self.with_choice(index, choice.reviewing_from(None))
        if (review := typed_number(typed)) is None:
            reached = self._review_by_goal(index, typed)
            return self.with_choice(index, choice.reviewing_from(reached.threshold, reached))
        if not choice.rule.is_looser(review):
            raise CutlineError(
                f"--review {exact(review)} is stricter than the threshold {exact(choice.rule.threshold)}. Rows between "
                "the two are reviewed, so it must flag more. Give a looser one, or none."
            )
        return self.with_choice(index, choice.reviewing_from(review))

    def _review_by_goal(self, index: int, goal: str) -> Reached:
        rule = self.choices[index].rule
        reached = self._reach(index, goal)
        if rule.is_looser(reached.threshold) or reached.unmet:
            return reached
        if self.study.models[index].meets(reached.goal, self.point(index), reached.baseline):
            return replace(reached, threshold=rule.threshold)
        return replace(reached, unmet=f'{rule} already flags too much to meet "{reached.goal}".')

    def _reach(self, index: int, goal: str) -> Reached:
        baseline = self.baseline_for(index)
        return _reach(self.study.models[index], goal, baseline.point if baseline else None)

    def exact(self) -> "Decision":
        """After an engine has counted at every cut that lies inside one of its bands."""
        return replace(self, study=self.study.exact_at(self.rules))

    # The baseline

    def pinning(self, index: int) -> "Decision":
        """With that model's present threshold as the baseline."""
        return replace(self, baseline=self.study.baseline_at(index, self.choices[index].rule.threshold))

    def as_saved(self) -> "Decision":
        """Without a model that is only there as the baseline, which a gate would otherwise judge too."""
        if self.baseline is None or self.baseline.model is None or self.baseline.name not in self.study.names:
            return self
        index = self.study.names.index(self.baseline.name)
        if self.choices[index].rule != self.baseline.rule or not self.study.can_do_without(index):
            return self
        return Decision(self.study.without(index), (*self.choices[:index], *self.choices[index + 1 :]), self.baseline)


def _reach(rows: Evaluation, goal: str, baseline: Point | None) -> Reached:
    text = parse_goal(goal).text
    try:
        return Reached(text, rows.choose(goal, baseline).threshold, baseline=baseline)
    except UnmetGoal as failure:
        return Reached(text, failure.nearest.threshold, str(failure), baseline)


def decide(study: Study) -> Decision:
    """As its options ask: by the goal, or else at the typed thresholds, or else where each model starts."""
    options = study.request.options
    decision = starting(study)
    for index, typed in enumerate(_one_for_each_model(study, options.threshold, "thresholds")):
        decision = decision.with_choice(index, decision.choices[index].at(parse_threshold(typed)))
    if options.goal is not None:
        for index in range(len(study.models)):
            decision = decision.by_goal(index, options.goal)
    for index, typed in enumerate(_one_for_each_model(study, options.review, "review cuts")):
        decision = decision.with_review(index, typed)
    return decision.exact()


def starting(study: Study) -> Decision:
    """With each model where it starts."""
    choices = tuple(Choice(model.rule_at(model.starting_threshold), is_default=True) for model in study.models)
    return Decision(study, choices, study.baseline)


def _one_for_each_model(study: Study, typed: Sequence[str], what: str) -> Sequence[str]:
    count = len(study.models)
    if len(typed) == 1:
        return [*typed] * count
    if typed and len(typed) != count:
        raise CutlineError(f"There are {len(typed)} {what} for {plural(count, 'model')}. Give one, or one for each.")
    return typed
