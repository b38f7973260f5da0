"""The work between a request and a view that is ready to draw."""

from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from cutline.base.errors import CutlineError
from cutline.base.progress import Progress
from cutline.study.decision import decide
from cutline.study.opening import open_study
from cutline.study.request import Request

if TYPE_CHECKING:
    from cutline_tui.state import View


def first_view(request: Request, progress: Progress) -> "View":
    from cutline_tui.state import View

    study = open_study(request, progress)
    return _warmed(View.of(decide(study, request.options.goal, request.options.threshold)), progress)


def reloaded_view(view: "View", request: Request, progress: Progress) -> "View":
    """Other rows or settings for the same models, at the same thresholds."""
    from cutline_tui.state import View

    study = open_study(request, progress)
    if [(m.name, m.positive) for m in study.models] != [(m.name, m.positive) for m in view.study.models]:
        return _warmed(View.of(decide(study)), progress)
    decision = decide(study.exact_at(view.rules_at(view.pins)) if view.pins else study, typed=view.decision.thresholds)
    if (goal := view.decision.goal) is not None:
        # The goal still explains the thresholds if it would choose them again, as it does when a holdout is added.
        with suppress(CutlineError):
            again = decide(decision.study, goal)
            decision = again if again.thresholds == decision.thresholds else decision
    return _warmed(replace(view.decided(decision), row=0), progress)


def _warmed(view: "View", progress: Progress) -> "View":
    """Compute here what would otherwise hold up the first frame."""
    for model in (*view.study.models, *view.study.holdouts):
        progress.report("Tracing the curves")
        _ = model.roc_auc, model.stops, model.trace, model.bounds
    return view
