"""The slow work between a request and a view that is ready to draw."""

from dataclasses import replace

from cutline.base.errors import CutlineError
from cutline.base.progress import Progress
from cutline.study.decision import Decision, decide
from cutline.study.opening import open_study
from cutline.study.request import Request
from cutline.study.study import Study
from cutline_tui.state.view import View


def first_view(request: Request, progress: Progress) -> View:
    """The data, at the request's goal or thresholds."""
    study = open_study(request, progress)
    decision = decide(study, request.options.goal, request.options.threshold)
    return _warmed(View.of(decision), progress)


def reloaded_view(view: View, request: Request, progress: Progress) -> View:
    """Other rows or settings under the same rules. If the models are no longer the same, it starts afresh."""
    study = open_study(request, progress)
    if _identities(study) != _identities(view.study):
        return _warmed(View.of(decide(study)), progress)
    if view.pins:
        study = study.exact_at(view.pins)
    decision = replace(decide(study, typed=view.decision.thresholds), defaults=view.decision.defaults)
    if view.decision.goal is not None:
        decision = _explained_by(view.decision.goal, decision)
    return _warmed(view.decided(decision).for_other_rows(), progress)


def _identities(study: Study) -> list[tuple[str, str]]:
    return [(model.name, model.positive) for model in study.models]


def _explained_by(goal: str, decision: Decision) -> Decision:
    """The goal still explains the rules if it would choose them again, as it does when a holdout is added."""
    try:
        again = decide(decision.study, goal)
    except CutlineError:
        return decision
    return again if again.rules == decision.rules else decision


def _warmed(view: View, progress: Progress) -> View:
    """Compute here what would otherwise hold up the first frame."""
    for model in (*view.study.models, *view.study.holdouts):
        progress.report("Tracing the curves")
        _ = model.roc_auc, model.stops, model.trace, model.bounds
    return view
