"""The slow work between a request and a view that is ready to draw."""

from dataclasses import replace

from cutline.base.progress import Progress
from cutline.study.carrying import carried_over, matching_models
from cutline.study.decision import decide
from cutline.study.opening import open_study
from cutline.study.request import Request
from cutline_tui.state.view import View


def first_view(request: Request, progress: Progress) -> View:
    """The data, at the request's goal or thresholds."""
    study = open_study(request, progress)
    return _warmed(View.of(decide(study)), progress)


def reloaded_view(view: View, request: Request, progress: Progress) -> View:
    """Other rows or settings under the same rules, for the models that are still there."""
    study = open_study(request, progress)
    decision = carried_over(view.decision, study, progress)
    now_at = {before: index for index, before in matching_models(view.study, study).items()}
    if not now_at:
        return _warmed(View.of(decision), progress)
    view = replace(view, active=now_at.get(view.active, 0))
    return _warmed(view.decided(decision).for_other_rows(), progress)


def _warmed(view: View, progress: Progress) -> View:
    """Compute here what would otherwise hold up the first frame."""
    for model in (*view.study.models, *view.study.holdouts):
        progress.report("Tracing the curves")
        _ = model.roc_auc, model.stops, model.trace, model.bounds
    return view
