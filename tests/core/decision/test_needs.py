import pytest

from cutline.base.errors import CutlineError
from cutline.decision.goals import parse_goal
from cutline.decision.needs import as_goal


@pytest.mark.parametrize(
    ("typed", "goal"),
    [
        ("recall >= 90%", "min fpr where recall >= 90%"),
        ("90% recall", "min fpr where recall >= 90%"),
        ("recall 0.9", "min fpr where recall >= 0.9"),
        ("recall=90%", "min fpr where recall >= 90%"),
        ("where fn <= 3", "min fpr where fn <= 3"),
        ("1% fpr", "max recall where fpr <= 1%"),
        ("500 flagged", "max recall where flagged <= 500"),
        ("precision > 0.8", "max recall where precision > 0.8"),
        ("specificity 95%", "max recall where specificity >= 95%"),
        ("recall >= 0.5 and fpr <= 0.2", "max recall where recall >= 0.5 and fpr <= 0.2"),
        ("recall >= 90% with 95% confidence", "min fpr where recall >= 90% with 95% confidence"),
        ("Max f1 where recall = 1", "Max f1 where recall = 1"),
        ("", ""),
    ],
)
def test_a_need_becomes_a_goal(typed, goal):
    assert as_goal(typed) == goal
    parse_goal(goal)


@pytest.mark.parametrize(
    ("typed", "message"),
    [("recall 90", "add a % sign"), ("90% recal", "recall"), ("recall", "Cannot read the goal")],
)
def test_what_is_unclear_is_refused(typed, message):
    with pytest.raises(CutlineError, match=message):
        parse_goal(as_goal(typed))


def test_a_bare_need_is_a_goal_wherever_one_is_read():
    assert parse_goal("recall >= 90%").text == "min fpr where recall >= 90%"
