"""The slow work between a request and a view that is ready to draw."""

from contextlib import suppress
from dataclasses import replace

from cutline.base.errors import CutlineError
from cutline.base.notes import QuotesAsText
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.base.text import typed_number
from cutline.study.carrying import carried_over, matching_models
from cutline.study.decision import Decision, decide, starting
from cutline.study.opening import open_study
from cutline.study.request import Request
from cutline.study.study import Study
from cutline_tui.state.view import View


def first_view(request: Request, progress: Progress) -> View:
    """The data, at the request's goal or thresholds."""
    if request.is_followed:
        from cutline.study.following import first_study

        study = first_study(request, progress)
    else:
        study = open_study(request.for_exploring(), progress)
    return _warmed(View.of(decide(study)), progress)


def reloaded_view(view: View, request: Request, progress: Progress) -> View:
    """Other rows or settings under the same rules, for the models that are still there."""
    study = _read_again(request.now(progress).for_exploring(), progress)
    return _following(view, carried_over(view.decision, study, progress), progress)


def _read_again(request: Request, progress: Progress) -> Study:
    """A last row that has no line end counts if it reads well, and otherwise waits for its writer."""

    def finished_rows() -> Study | None:
        from cutline.study.following import without_unfinished_rows

        shorter = without_unfinished_rows(request, progress)
        return open_study(shorter, progress) if shorter else None

    try:
        study = open_study(request, progress)
    except CutlineError:
        if without_last_row := finished_rows():
            return without_last_row
        raise
    has_open_quote = any(QuotesAsText() in dataset.source_notes for dataset in study.datasets)
    return (finished_rows() if has_open_quote else None) or study


def grown_view(view: View, study: Study, progress: Progress) -> View:
    """A later state of the same sources, under the same rules."""
    decision = carried_over(view.decision, study, progress)
    if study.names != view.study.names:
        return _following(view, decision, progress)
    return _warmed(view.with_more_rows(decision), progress)


def opened_view(view: View, request: Request, progress: Progress) -> View:
    """Other data or columns, with as much of the user's work as applies to them."""
    study = _with_what_applies(view, request.now(progress).for_exploring(), progress)
    decision = carried_over(view.decision, study, progress)
    for index, start in enumerate(starting(study).choices):
        choice = decision.choices[index]
        if choice.is_default and choice.rule.review is None:
            decision = decision.with_choice(index, start)
    if request.options.where is None:
        view = replace(view, wider=())
    return _following(view, decision.exact(), progress)


def _with_what_applies(view: View, request: Request, progress: Progress) -> Study:
    """Earlier settings apply if the data can be read with them, and then has one of the same scores."""
    for options in _with_earlier_settings(request.options, view.options):
        with suppress(CutlineError):
            study = open_study(replace(request, options=options), progress)
            if matching_models(view.study, study):
                return study
            break
    return open_study(request, progress)


def _with_earlier_settings(asked: Options, earlier: Options) -> list[Options]:
    """From the most that could be kept to the least."""
    readings = [asked]
    if asked.label is None:
        named = replace(asked, label=earlier.label, score=earlier.score, positive=earlier.positive)
        readings.insert(0, replace(named, lower_is_positive=earlier.lower_is_positive))
    costs = (earlier.cost_fp, earlier.cost_fn)
    candidates = []
    for reading in readings:
        rescaled = replace(reading, prevalence=earlier.prevalence)
        candidates.append(replace(rescaled, cost_fp=earlier.cost_fp, cost_fn=earlier.cost_fn))
        if any(cost is not None and typed_number(cost) is None for cost in costs):
            candidates.append(rescaled)
    return [options for options in dict.fromkeys(candidates) if options != asked]


def _following(view: View, decision: Decision, progress: Progress) -> View:
    now_at = {before: index for index, before in matching_models(view.study, decision.study).items()}
    if not now_at:
        return _warmed(View.of(decision), progress)
    view = replace(view, active=now_at.get(view.active, 0), is_stalled=False)
    return _warmed(view.decided(decision).for_other_rows(), progress)


def _warmed(view: View, progress: Progress) -> View:
    """Compute here what would otherwise hold up the first frame."""
    for model in (*view.study.models, *view.study.holdouts):
        progress.report("Tracing the curves")
        _ = model.roc_auc, model.stops, model.trace, model.bounds
    return view
