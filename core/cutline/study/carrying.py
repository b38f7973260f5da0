"""Keeping a user's work when the data is read again, or other data is opened in its place."""

from contextlib import suppress
from dataclasses import replace

from cutline.base.errors import CutlineError
from cutline.base.progress import Progress
from cutline.evaluation import Evaluation
from cutline.study.baseline import Baseline
from cutline.study.decision import Decision, starting
from cutline.study.study import Study
from cutline.study.todays_rule import baseline_in


def carried_over(earlier: Decision, study: Study, progress: Progress) -> Decision:
    """Each model that is still there keeps its cuts, and so does the baseline. No goal moves them."""
    decision = replace(starting(study), baseline=_baseline(earlier, study, progress))
    for index, before in matching_models(earlier.study, study).items():
        choice = earlier.choices[before]
        decision = decision.with_choice(index, replace(choice, by_goal=None, review_by_goal=None))
        if choice.by_goal:
            with suppress(CutlineError):
                decision = _if_unchanged(decision, decision.by_goal(index, choice.by_goal.goal))
        if choice.review_by_goal:
            with suppress(CutlineError):
                decision = _if_unchanged(decision, decision.with_review(index, choice.review_by_goal.goal))
    return decision.exact()


def matching_models(earlier: Study, study: Study) -> dict[int, int]:
    """For each of the study's models that the earlier one had too, its index there."""
    unmatched = dict(enumerate(map(_identity, earlier.models)))
    found = {}
    for index, model in enumerate(study.models):
        before = next((before for before, identity in unmatched.items() if identity == _identity(model)), None)
        if before is not None:
            found[index] = before
            del unmatched[before]
    return found


def _identity(model: Evaluation) -> tuple[str, str, bool]:
    return model.name, model.positive, model.ranking.lower_is_positive


def _if_unchanged(decision: Decision, chosen_again: Decision) -> Decision:
    """A goal still explains a cut if it would choose it again, as it does when a holdout is added."""
    return chosen_again if chosen_again.rules == decision.rules else decision


def _baseline(earlier: Decision, study: Study, progress: Progress) -> Baseline | None:
    """None if its column is gone."""
    baseline = earlier.baseline
    if baseline is None or baseline.model is None:
        return baseline
    if study.baseline and study.baseline.as_typed == baseline.as_typed:
        return study.baseline
    try:
        found, _ = baseline_in(study, baseline.as_typed, progress)
    except CutlineError:
        return None
    return found
