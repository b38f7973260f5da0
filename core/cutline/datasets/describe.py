"""A finished ranking, with the account of how it was read."""

from collections.abc import Sequence

from cutline.base.errors import CutlineError
from cutline.base.options import Options, parse_share
from cutline.base.text import percent, plural, quoted
from cutline.columns.plan import Plan
from cutline.evaluation import Evaluation, Origin
from cutline.metrics.deployment import Deployment
from cutline.ranking.ranking import Ranking


def no_rows(source: str, plan: Plan, score: str, options: Options, matched: int) -> CutlineError:
    if not matched:
        return CutlineError(f"No row of {source} meets --where {quoted(options.where, 200)}.")
    return CutlineError(f"No row of {source} has both a label in {quoted(plan.label)} and a score in {quoted(score)}.")


def evaluation_of(
    ranking: Ranking, origin: Origin, source: str, plan: Plan, score: str,
    matched: int, reading_notes: Sequence[object], options: Options,
) -> Evaluation:  # fmt: skip
    if not ranking.mass:
        raise CutlineError(f"{source}: every weight in {quoted(plan.weight)} is zero.")
    skipped = matched - ranking.positive.rows - ranking.negative.rows
    prevalence = None if options.prevalence is None else parse_share(options.prevalence, "prevalence")
    notes = [f"Skipped {plural(skipped, 'row')} with no label or score."] if skipped else []
    if options.where:
        notes.append(f"Only rows where {options.where}.")
    if prevalence is not None:
        notes.append(f"Counts are rescaled to a prevalence of {percent(prevalence)}, with the total held fixed.")
    if plan.weight:
        notes.append(f"Counts are sums of {quoted(plan.weight)}, so there are no intervals.")
    cost_fp, cost_fn = (1.0 if isinstance(cost, str) else cost for cost in plan.costs)
    return Evaluation(
        ranking, origin, score, source, plan.label, plan.positive_name, plan.negative_name, skipped,
        (*notes, *plan.notes, *map(str, reading_notes)), Deployment.of(ranking, (cost_fp, cost_fn), prevalence),
        plan.others | {plan.positive}, any(each.confidence for each in plan.scores if each.column == score),
    )  # fmt: skip
