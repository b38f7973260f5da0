"""A sentence on each statistical method behind a report, as a paper's methods section would have it."""

from collections.abc import Iterator

from cutline.base.text import percent
from cutline.decision.goals import Goal, parse_goal
from cutline.decision.new_data import LUCK_UNSEEN, RESAMPLES
from cutline.evaluation import Evaluation
from cutline.metrics.counts import FLAGGED
from cutline.statistics.intervals import DRAWS
from cutline.study.decision import Decision

_AT_A_THRESHOLD = (
    "95% confidence intervals are Wilson's for proportions and F1, Koopman's for likelihood ratios, and percentiles of "
    f"{DRAWS:,} Dirichlet draws of the confusion matrix for other metrics."
)
_AT_A_PREVALENCE = (
    "95% confidence intervals are Wilson's for rates within a class, Koopman's for likelihood ratios and the "
    f"predictive values that follow from them at the given prevalence, and percentiles of {DRAWS:,} Dirichlet draws "
    "of the confusion matrix for other metrics."
)
_ROC_AUC = (
    "The interval of ROC AUC is a score interval with Newcombe's (2006) variance, increased to DeLong's where that "
    "is larger."
)
_AVERAGE_PRECISION = "The interval of average precision is Wilson's, with the number of positives as the sample size."
_ON_NEW_DATA = (
    f"Figures for new data are corrected for the choice of threshold by {LUCK_UNSEEN} times the optimism in Harrell's "
    f"bootstrap ({RESAMPLES} resamples), whose percentiles give the range of the threshold."
)
_ISOTONIC = "The Brier score is split by isotonic regression (CORP: Dimitriadis, Gneiting and Jordan, 2021)."
_SLICES = (
    "Each slice's precision, recall and FPR are compared with those of all other rows by a G-test with Yates's "
    "correction, at 5% over all of these tests (Bonferroni)."
)
_AGAINST_A_BASELINE = (
    "Where the rows are paired with the baseline's, the interval of a change is from Dirichlet draws of the table of "
    "both rules' calls, and otherwise from Newcombe's square-and-add method."
)
_AGAINST_A_RECORD = "The interval of a change from the saved baseline is from Newcombe's square-and-add method."
_COMPARISON = "ROC AUCs are compared by DeLong's test, with no adjustment for the number of pairs."


def methods_of(decision: Decision) -> tuple[str, ...]:
    """Only those that were used, and each once."""
    study = decision.study
    sentences = [sentence for model in (*study.models, *study.holdouts) for sentence in _of_model(model)]
    if any(not model.uncertainty.obstacle for model in study.models):
        if decision.goal:
            sentences += [*_of_confidence(parse_goal(decision.goal)), _ON_NEW_DATA]
        if decision.baseline:
            sentences.append(_AGAINST_A_RECORD if decision.baseline.file else _AGAINST_A_BASELINE)
        if study.request.options.by:
            sentences.append(_SLICES)
    if any(test.interval for test in study.comparisons().values()):
        sentences.append(_COMPARISON)
    return tuple(dict.fromkeys(sentences))


def _of_model(model: Evaluation) -> Iterator[str]:
    if obstacle := model.uncertainty.obstacle:
        yield f"There are no confidence intervals, because {obstacle}."
    else:
        yield _AT_A_THRESHOLD if model.deployment.prevalence is None else _AT_A_PREVALENCE
    if model.roc_auc_interval:
        yield _ROC_AUC
    if model.average_precision_interval:
        yield _AVERAGE_PRECISION
    if model.uncertainty.allowance:
        yield model.uncertainty.allowance
    if model.calibration.brier is not None:
        yield _ISOTONIC


def _of_confidence(goal: Goal) -> Iterator[str]:
    if goal.confidence is None:
        return
    on_precision = any(condition.metric.is_share_of(FLAGGED) for condition in goal.conditions)
    order = ", with thresholds tested in a fixed sequence from several starting points" if on_precision else ""
    level = percent(goal.confidence)
    yield f"The goal's conditions were tested at {level} confidence by one-sided binomial tests{order}."
