"""Everything that the screen shows, as one frozen value. A key replaces it, and panels are functions of it."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self, TypeVar, cast

from cutline.base.options import Options
from cutline.datasets.dataset import Dataset
from cutline.decision.band import ReviewBand
from cutline.decision.rule import Rule
from cutline.evaluation import Evaluation
from cutline.metrics.point import Point
from cutline.study.against import is_same_model
from cutline.study.baseline import Baseline
from cutline.study.decision import Choice, Decision
from cutline.study.study import Study
from cutline_tui.state.jobs import Status
from cutline_tui.state.results import Outcomes


class TabState:
    """The base of what a tab remembers, such as its selection: a frozen dataclass with a default for each field."""

    def for_other_rows(self) -> Self:
        """What to keep when the model changes, or the data is read again."""
        return self

    def among_more_rows(self, before: "View", after: "View") -> Self:
        """What selects the same thing once rows have been appended. It may be slow."""
        return self


class Wider(NamedTuple):
    """How things stood before narrowing to a slice."""

    where: str | None
    choices: Mapping[str, Choice]
    """By the model's name."""
    narrowed_to: str
    """Such as "the week of 2026-03-02"."""


State = TypeVar("State", bound=TabState)


@dataclass(frozen=True, eq=False)
class View:
    """The decision so far, and how it is being looked at."""

    decision: Decision
    anchors: tuple[Rule, ...]
    """For each model, where each cut was last put other than by stops. That is an extra stop."""
    active: int = 0
    """The index of the model that the keys move."""
    prefers_review: bool = False
    """Whether they move its review cut, if it has one."""
    last_goal: str | None = None
    """Its metrics stay in view after the threshold has moved on."""
    tab: int = 0
    zoom: bool = False
    wider: tuple[Wider, ...] = ()
    """What Backspace goes back through."""
    tab_states: Mapping[type[TabState], TabState] = field(default_factory=dict)
    results: Outcomes = field(default_factory=Outcomes)
    """What has been computed in the background."""
    waiting_for: Status | None = None
    """The job that the user is waiting for, if there is one."""
    is_stalled: bool = False
    """Whether the source that is followed has rows that cannot be read."""

    @classmethod
    def of(cls, decision: Decision) -> "View":
        """The view with which a decision opens."""
        return cls(decision, anchors=decision.rules, last_goal=decision.goal)

    # What is open

    @property
    def study(self) -> Study:
        return self.decision.study

    @property
    def options(self) -> Options:
        return self.study.request.options

    @property
    def has_costs(self) -> bool:
        return self.options.cost_fp is not None

    @property
    def has_several_models(self) -> bool:
        return len(self.study.models) > 1

    # The active model

    @property
    def model(self) -> Evaluation:
        return self.study.models[self.active]

    @property
    def dataset(self) -> Dataset:
        return self.study.datasets[self.active]

    @property
    def holdout(self) -> Evaluation | None:
        return self.study.holdouts[self.active] if self.study.holdouts else None

    @property
    def rule(self) -> Rule:
        return self.decision.rules[self.active]

    @property
    def threshold(self) -> float:
        return self.rule.threshold

    @property
    def cut(self) -> float:
        return self.model.ranking.cut(self.threshold)

    @cached_property
    def point(self) -> Point:
        return self.decision.point(self.active)

    @cached_property
    def band(self) -> ReviewBand | None:
        return self.decision.band(self.active)

    @property
    def choice(self) -> Choice:
        return self.decision.choices[self.active]

    @property
    def goal(self) -> str | None:
        """The one that chose the threshold, if one did."""
        return self.choice.by_goal.goal if self.choice.by_goal else None

    @cached_property
    def baseline(self) -> Baseline | None:
        """The pin, which keeps its own model."""
        return self.decision.baseline_for(self.active)

    @property
    def pinned(self) -> Point | None:
        return self.baseline.point if self.baseline else None

    @property
    def pinned_on_this_score(self) -> Point | None:
        """The pin, if its threshold has a place along the active model's scores."""
        return self.pinned if self.baseline and is_same_model(self.model, self.baseline) else None

    @cached_property
    def held_out(self) -> Point | None:
        """The holdout's point. Inside one of an engine's bands that takes a query, which a key must not wait for."""
        if self.holdout is None or not self.holdout.has_counts_at(self.threshold):
            return None
        return self.holdout.at(self.threshold)

    def with_model(self, index: int) -> "View":
        """Make another model the active one. The index goes round."""
        return replace(self, active=index % len(self.study.models)).for_other_rows()

    # What tabs remember

    def state(self, kind: type[State]) -> State:
        """A tab's state, which starts as its defaults."""
        return cast(State, self.tab_states.get(kind) or kind())

    def with_state(self, state: TabState) -> "View":
        """Replace the state of the same type."""
        return replace(self, tab_states={**self.tab_states, type(state): state})

    def for_other_rows(self) -> "View":
        """Let each tab drop what only made sense for the rows that it was showing."""
        kept = {kind: state.for_other_rows() for kind, state in self.tab_states.items()}
        return replace(self, tab_states=kept)

    # Moving the threshold, or the review cut

    @property
    def moves_review(self) -> bool:
        return self.prefers_review and self.rule.review is not None

    @property
    def moving_threshold(self) -> float:
        """Where the cut is that the keys move."""
        return self._moving_cut_of(self.rule)

    def moving(self, review: bool) -> "View":
        """Give the keys to the review cut, or to the threshold."""
        return replace(self, prefers_review=review)

    def decided(self, decision: Decision) -> "View":
        """Take on every model's rule from a new decision."""
        reached = decision.choices[self.active].by_goal
        return replace(
            self, decision=decision, anchors=decision.rules, last_goal=reached.goal if reached else self.last_goal
        )

    def with_more_rows(self, decision: Decision, active: int | None = None) -> "View":
        """The same cuts and selections. `active` is given if the models are no longer the same."""
        view = replace(self, is_stalled=False)
        if active is None:
            return replace(view, decision=decision)
        return replace(view, active=active).decided(decision).for_other_rows()

    def with_pin(self, pinned: bool) -> "View":
        """Make the active model's rule the baseline, or have none."""
        decision = self.decision.pinning(self.active) if pinned else replace(self.decision, baseline=None)
        return replace(self, decision=decision)

    def with_study(self, study: Study) -> "View":
        """The same rules, on a study of the same models."""
        return replace(self, decision=replace(self.decision, study=study))

    def at(self, threshold: float, anchor: bool = True) -> "View":
        """Move one of the active model's cuts, which no goal then explains."""
        anchored = self.anchors[self.active]
        if self.moves_review:
            choice = self.choice.reviewing_from(threshold)
            anchored = replace(anchored, review=choice.rule.review)
        else:
            choice = self.choice.at(threshold)
            anchored = replace(anchored, threshold=threshold)
        anchors = self._with_active(self.anchors, anchored) if anchor else self.anchors
        return replace(self, decision=self.decision.with_choice(self.active, choice), anchors=anchors)

    def at_cut(self, cut: float, anchor: bool = True) -> "View":
        """Go to the threshold that flags the same rows as `cut`, which is the anchor's own if that does."""
        cut = self.model.ranking.at_or_above(cut)
        known = [self._anchor]
        if self.moves_review:
            cut = min(cut, self._lowest_flagged(self.threshold))
            known.append(self.threshold)
        if cut == self._lowest_flagged(self.moving_threshold):
            return self
        for threshold in known:
            if cut == self._lowest_flagged(threshold):
                return self.at(threshold, anchor)
        return self.at(self.model.threshold_for(cut), anchor)

    def at_trace_point(self, index: int) -> "View":
        """Go to one of the points that draw the curves."""
        cuts, _ = self.model.trace
        return self.at_cut(float(cuts[index]))

    def moved_by_stops(self, steps: int) -> "View":
        """Positive steps raise the threshold."""
        stops = sorted({*self.model.stops, self._lowest_flagged(self._anchor)})
        here = self._lowest_flagged(self.moving_threshold)
        steps *= self.model.ranking.sign
        # From between two stops, the first step goes only as far as the next one.
        if steps > 0:
            index = min(bisect_right(stops, here) - 1 + steps, len(stops) - 1)
        else:
            index = max(bisect_left(stops, here) + steps, 0)
        return self.at_cut(stops[index], anchor=False)

    def moved_by_score(self, step: int) -> "View":
        """Go to the next distinct score up or down, if there is one."""
        ranking = self.model.ranking
        here = self._lowest_flagged(self.moving_threshold)
        cut = ranking.above(here) if step * ranking.sign > 0 else ranking.below(here)
        return self if cut is None else self.at_cut(cut)

    @property
    def _anchor(self) -> float:
        return self._moving_cut_of(self.anchors[self.active])

    def _moving_cut_of(self, rule: Rule) -> float:
        return rule.review if self.moves_review and rule.review is not None else rule.threshold

    def _lowest_flagged(self, threshold: float) -> float:
        ranking = self.model.ranking
        return ranking.at_or_above(ranking.cut(threshold))

    def _with_active(self, rules: tuple[Rule, ...], rule: Rule) -> tuple[Rule, ...]:
        return (*rules[: self.active], rule, *rules[self.active + 1 :])
