import pytest

from cutline import CutlineError
from cutline.decision.goals import parse_goal

UNREADABLE = (
    'Cannot read the goal "{goal}". Write a goal such as "max f1" or "max recall where fpr <= 1% and flagged <= 500".'
)
NET_BENEFIT = (
    "Net benefit cannot be part of a goal: the threshold sets its exchange rate, so values at two thresholds do not "
    'compare. Give --cost-fp and --cost-fn, and use "min cost".'
)
NO_CONDITIONS = 'Confidence applies to conditions. Add one, as in "min fpr where recall >= 0.9 with 95% confidence".'


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (" ", (1, "f1", [], None)),
        ("MAXIMISE  Youden's J", (1, "youden", [], None)),
        ("minimum cost subject to tp > 3 and fpr<1%", (-1, "cost", ["tp > 3", "fpr<1%"], None)),
        ("minimize fpr given tpr >= 0.9, at 50 % confidence", (-1, "fpr", ["tpr >= 0.9"], 0.5)),
        ("max recall where fpr <= 1% with 0.99 confidence", (1, "recall", ["fpr <= 1%"], 0.99)),
    ],
)
def test_reading_a_goal(text, expected):
    goal = parse_goal(text)
    assert (goal.sign, goal.metric.name, [each.text for each in goal.conditions], goal.confidence) == expected


def test_a_goal_keeps_its_words_without_extra_spaces():
    assert parse_goal("max \n PPV".ljust(1000)).text == "max PPV"


@pytest.mark.parametrize(
    ("goal", "message"),
    [
        ("best f1", UNREADABLE),
        ("max f1 where", UNREADABLE),
        ("max f1 if fpr < 1%", UNREADABLE),
        pytest.param("max f1".ljust(1001), "A goal can have at most 1,000 characters.", id="long"),
        ("max net benefit", NET_BENEFIT),
        ("max f1 where net benefit > 0", NET_BENEFIT),
        ("max f1 with 95% confidence", NO_CONDITIONS),
    ],
)
def test_bad_goals_say_why(goal, message):
    with pytest.raises(CutlineError) as failure:
        parse_goal(goal)
    assert str(failure.value) == message.format(goal=goal)


@pytest.mark.parametrize("level", ["49%", "100%", "95", "some"])
def test_a_confidence_out_of_range(level):
    with pytest.raises(CutlineError) as failure:
        parse_goal(f"max recall where fpr < 1% with {level} confidence")
    assert str(failure.value) == f'A confidence must be at least 50% and below 100%, not "{level}".'
