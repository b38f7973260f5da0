from cutline.decision.rule import Rule


def test_a_rule_reads_as_a_comparison():
    assert str(Rule("risk", 2.0)) == "risk >= 2"
    assert str(Rule("p\nvalue", 0.05, lower_is_positive=True)) == "p value <= 0.05"
