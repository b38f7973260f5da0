"""From --baseline "COLUMN >= T" to that column's model on the study's own rows."""

import math
from dataclasses import replace

from cutline.base.errors import CutlineError
from cutline.base.progress import Progress
from cutline.base.text import quoted
from cutline.columns.reading import marked_lower
from cutline.datasets.opening import open_datasets
from cutline.decision.conditions import Limit, parse_comparison
from cutline.evaluation import Evaluation
from cutline.study.baseline import Baseline
from cutline.study.holdout import holdouts_for
from cutline.study.study import Study


def with_baseline(study: Study, typed: str, progress: Progress) -> Study:
    """A model that was only found, and turns out to be the baseline, is no longer one of those to be judged."""
    baseline, index = baseline_in(study, typed, progress)
    is_found = not (study.request.options.score or study.request.readings)
    if index is not None and is_found and study.can_do_without(index):
        study = study.without(index)
    return replace(study, baseline=baseline)


def baseline_in(study: Study, typed: str, progress: Progress) -> tuple[Baseline, int | None]:
    """With its index among the study's models, unless it had to be read."""
    name, limit = _parsed(typed)
    for index, (known_as, model) in enumerate(zip(study.names, study.models, strict=True)):
        if name.casefold() == known_as.casefold() and model.ranking.lower_is_positive == limit.is_ceiling:
            return study.baseline_at(index, _threshold(model, limit)), index

    request, reading = study.request, study.readings[0]
    score = marked_lower(name, reading.columns) if limit.is_ceiling else name
    options = replace(reading.spelled_out(request.options), score=(score,), fit=(), lower_is_positive=False)
    try:
        datasets = open_datasets(request.sources[0], request.labels, options, None, progress, request.holding)
    except CutlineError as error:
        raise CutlineError(f"--baseline {quoted(typed)}: {error}".replace("--score", "--baseline")) from None
    if len(datasets) > 1:
        raise CutlineError(
            f"Several models share {quoted(name)}. Name one in --baseline, such as {quoted(study.names[0])}."
        )
    model = datasets[0].evaluation(request.prevalence)
    holdout = None
    if request.holdout is not None:
        (held_out,) = holdouts_for(datasets, request.holdout, replace(request, options=options), progress)
        holdout = held_out.evaluation(request.prevalence)
    return Baseline.of_model(model.name, model, holdout, _threshold(model, limit)), None


def _parsed(typed: str) -> tuple[str, Limit]:
    wrong = CutlineError(
        f'Cannot read --baseline {quoted(typed)}. Give a rule such as "score_old >= 0.5", or a record.'
    )
    try:
        name, limit = parse_comparison(typed)
    except CutlineError:
        raise wrong from None
    if limit.from_baseline or not (limit.is_floor or limit.is_ceiling):
        raise wrong
    return name.strip('"'), limit


def _threshold(model: Evaluation, limit: Limit) -> float:
    """Our thresholds flag ties, so a strict rule starts at the next score."""
    if limit.operator in (">=", "<="):
        return limit.bound
    ranking = model.exact_at(math.nextafter(limit.bound, model.ranking.sign * math.inf)).ranking
    return model.threshold_for(ranking.above(ranking.cut(limit.bound)))
