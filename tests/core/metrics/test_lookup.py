import pytest

from cutline import CutlineError
from cutline.metrics.lookup import METRIC_NAMES, find_metric
from cutline.metrics.table import METRICS

SPELLINGS = {
    "precision": ["PPV", "positive predictive value"],
    "recall": [" Sensitivity ", "sens", "tpr", "true-positive  rate", "hit rate"],
    "cost": ["total cost"],
    "accuracy": ["acc"],
    "specificity": ["spec", "tnr", "true negative rate", "selectivity"],
    "fpr": ["false positive rate", "fallout", "fall-out"],
    "mcc": ["Matthews", "phi"],
    "npv": ["negative predictive value"],
    "fnr": ["false negative rate", "miss rate"],
    "balanced_accuracy": ["balanced acc", "bacc"],
    "kappa": ["Cohen's kappa", "cohen kappa"],
    "youden": ["J", "Youden's J", "youden j", "informedness"],
    "flagged": ["alerts", "reviews"],
    "flag_rate": ["flagged share", "flagged rate"],
    "f1": ["F1 score", "f-1"],
    "f0.25": ["fbeta .25", "f_beta_0.25"],
    "tp": ["true positives"],
    "fp": ["false positives"],
    "fn": ["false negatives"],
    "tn": ["true negatives"],
}


def test_other_names_and_spellings():
    for name, spellings in SPELLINGS.items():
        assert [find_metric(spelling).name for spelling in spellings] == [name] * len(spellings)


def test_no_alias_hides_another_metric():
    for metric in METRIC_NAMES.values():
        assert all(find_metric(name) is metric for name in (metric.name, metric.label, *metric.aliases))


@pytest.mark.parametrize(
    ("name", "hint"), [("recal", ' Did you mean "recall"?'), ("f0", ' Did you mean "f0.5"?'), ("__import__", "")]
)
def test_an_unknown_name_gets_the_list(name, hint):
    with pytest.raises(CutlineError) as failure:
        find_metric(f" {name} ")
    assert str(failure.value) == f'There is no metric called "{name}".{hint} The metrics are {", ".join(METRICS)}.'
