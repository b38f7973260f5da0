"""Telling the user what became of their work when other rows were read."""

from cutline.base.text import exact, joined
from cutline.study.carrying import matching_models
from cutline_tui.state.view import View


def kept_and_dropped(before: View, after: View) -> str:
    """Nothing if there was no work to keep."""
    kept = [what for what, is_kept in _fates(before, after).items() if is_kept]
    return " ".join(filter(None, (f"Kept {joined(kept)}." if kept else "", _losses(before, after, True))))


def dropped(before: View, after: View) -> str:
    """For a change of settings, where keeping goes without saying."""
    return _losses(before, after, False)


def _losses(before: View, after: View, with_settings: bool) -> str:
    fates = _fates(before, after) if with_settings else _fates_of_cuts(before, after)
    lost = [what for what, is_kept in fates.items() if not is_kept]
    sentences = [f"Dropped {joined(lost)}."] if lost else []
    if before.goal and _is_the_same_model(before, after) and not after.goal:
        sentences.append(f"The threshold stays, but {before.goal} would now cut elsewhere.")
    for source in after.study.request.sources:
        if source.has_unfinished_row and not source.is_followed:
            sentences.append(f"The last row of {source.name} is unfinished, so it is left out for now.")
    return " ".join(sentences)


def _is_the_same_model(before: View, after: View) -> bool:
    return matching_models(before.study, after.study).get(after.active) == before.active


def _fates_of_cuts(before: View, after: View) -> dict[str, bool]:
    """Each thing that the user had set, in words, and whether it is still there."""
    fates = {}
    still_there = matching_models(before.study, after.study).values()
    for index, choice in enumerate(before.decision.choices):
        whose = f"{before.study.names[index]}'s" if before.has_several_models else "the"
        if not choice.is_default:
            fates[f"{whose} threshold {exact(choice.rule.threshold)}"] = index in still_there
        if choice.rule.review is not None:
            fates[f"{whose} review cut"] = index in still_there
    if before.baseline and after.baseline:
        fates["the pin"] = True
    elif before.baseline:
        fates[f"the pin (there is no {before.baseline.name} here)"] = False
    return fates


def _fates(before: View, after: View) -> dict[str, bool]:
    def settings(view: View) -> dict[str, object]:
        return {
            "the costs": view.has_costs,
            "the prevalence": view.options.prevalence,
            "the filter": view.options.where,
            "the holdout": view.study.holdouts,
        }

    now = settings(after)
    return _fates_of_cuts(before, after) | {what: bool(now[what]) for what, was in settings(before).items() if was}
