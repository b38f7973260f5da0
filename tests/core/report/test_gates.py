import pytest

from cutline import CutlineError
from cutline.base.options import Options
from cutline.report.gates import judge, parse_gates
from tests.core import oracles
from tests.core.report import example
from tests.data import saved

ALIASES = {
    "auc": "roc_auc",
    "AUROC": "roc_auc",
    "ap": "average_precision",
    "pauc": "partial_auc",
    "logloss": "log_loss",
}


def verdicts(decision, *conditions):
    return judge(decision, parse_gates(conditions, decision.study.request.options))


@pytest.mark.parametrize("variant", example.VARIANTS.values(), ids=example.VARIANTS)
def test_every_figure_is_gated_for_every_model_and_on_the_holdout(variant):
    names = [*oracles.METRICS, *oracles.SUMMARIES]
    found = verdicts(example.decision(holdout="later.csv", **variant), *(f"{name} >= 0.6" for name in names))
    subjects = [(file, model, name) for file in example.FILES for model in "ab" for name in names]
    for verdict, (file, model, name) in zip(found, subjects, strict=True):
        value = oracles.figure(name, example.case(model, file, **variant), example.THRESHOLDS[model])
        assert (verdict.data, verdict.model, verdict.condition) == (file, model, f"{name} >= 0.6")
        assert (verdict.value, verdict.shortfall) == pytest.approx((value, max(0.6 - value, 0)))
        assert verdict.met is bool(value >= 0.6 - 1e-13)


def test_a_gate_can_pass_on_the_data_and_fail_on_the_holdout():
    saved("now.csv", "label,score\n0,0.1\n1,0.9\n")
    saved("later.csv", "label,score\n0,0.1\n1,0.2\n1,0.3\n1,0.9\n")
    decision = example.decision_on("now.csv", holdout="later.csv", goal="max f1")
    assert [str(verdict) for verdict in verdicts(decision, "recall  >= 90% and fn <= 0")] == [
        "Passed: recall >= 90% (score in now.csv): it is 1.",
        "Passed: fn <= 0 (score in now.csv): it is 0.",
        "Failed: recall >= 90% (score in later.csv): it is 0.333333, which misses by 0.567.",
        "Failed: fn <= 0 (score in later.csv): it is 2, which misses by 2.",
    ]


def test_sizes_count_rows_and_their_shares_are_of_all_rows_read():
    decision = example.decision(score=("a",), threshold=(), weight="w")
    positives = example.case("a").truth.sum()
    conditions = "rows > 300", "positives > 1", "skipped <= 2", "rows > 99%", "positives > 90%", "skipped < 1%"
    assert [(verdict.value, verdict.met) for verdict in verdicts(decision, *conditions)] == [
        (300, False),
        (positives, True),
        (2, True),
        (300 / 302, True),
        (positives / 302, False),
        (2 / 302, True),
    ]


def test_summaries_have_short_names():
    decision = example.decision(score=("a",), threshold=())
    found = [verdict.value for verdict in verdicts(decision, *(f"{alias} <= 1" for alias in ALIASES))]
    assert found == pytest.approx([oracles.SUMMARIES[name](example.case("a")) for name in ALIASES.values()])


def test_an_undefined_value_fails():
    decision = example.decision_on(saved("p.csv", "label,score\n0,1\n1,2\n"), threshold=("5",))
    found = verdicts(decision, "precision <= 1", "log loss <= 2")
    assert [(verdict.value, verdict.met, verdict.shortfall) for verdict in found] == [(None, False, None)] * 2
    assert str(found[0]) == "Failed: precision <= 1 (score in p.csv): it is undefined."


def test_a_value_that_is_on_its_bound_but_for_rounding_passes():
    decision = example.decision_on(saved("p.csv", "label,score,w\n0,0.1,1\n1,0.8,0.1\n1,0.9,0.2\n"), weight="w")
    assert [verdict.met for verdict in verdicts(decision, "tp <= 0.3", "tp > 0.3")] == [True, False]


@pytest.mark.parametrize("name", sorted(oracles.SUMMARIES.keys() - {"log_loss"}))
def test_a_summary_above_one_must_be_a_percentage(name):
    with pytest.raises(CutlineError) as failure:
        parse_gates([f"{name} > 1.5"], Options())
    assert str(failure.value) == f'In "{name} > 1.5", {name} is never above 1. For a percentage, add a % sign.'


def test_an_unknown_name_gets_all_that_a_gate_takes():
    with pytest.raises(CutlineError, match=r'^There is no metric called "skiped"') as failure:
        parse_gates(["skiped < 3"], Options())
    others = ", ".join([*oracles.SUMMARIES, "rows", "positives", "skipped"])
    assert str(failure.value).endswith(f'. --require also takes {others}. Did you mean "skipped"?')
