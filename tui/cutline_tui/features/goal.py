"""Finding the best threshold for a goal."""

import re
from functools import partial

from cutline.decision.goals import DEFAULT_GOAL, parse_goal
from cutline.metrics.table import METRICS
from cutline.study.decision import decide
from cutline_tui.state.view import View
from cutline_tui.widgets.dialogs import Field, Form, Next, Preset
from cutline_tui.widgets.feature import Host, Key

_FIRST_WORDS = ("max", "min")
_LATER_WORDS = (
    *(name for name, metric in METRICS.items() if not metric.needs_probabilities),
    *("sensitivity", "ppv", "tpr"),
    *("where", "and", "with 95% confidence"),
)
_COMMON_GOALS = (
    "max f1",
    "max youden",
    "max recall where fpr <= 1%",
    "max recall where fpr <= 1% with 95% confidence",
    "max recall where precision >= 90%",
    "max specificity where sensitivity >= 90%",
    "max recall where flagged <= 500",
)
_GOALS_WITH_COSTS = ("min cost", "min cost where flagged <= 500")


async def _ask(host: Host) -> None:
    view = host.view

    def check(text: str) -> Next:
        goal = parse_goal(text).text
        return partial(
            host.session.compute_view,
            lambda _: view.decided(decide(view.study, goal)),
        )

    hint = "max or min a metric, with any conditions after where, joined by and."
    field = Field(placeholder=DEFAULT_GOAL, complete=_complete)
    await host.ask(Form("Best threshold for a goal", hint, [field], check, _presets(view)))


def _presets(view: View) -> list[Preset]:
    goals = []
    if view.decision.goal:
        goals.append(view.decision.goal)
    if view.has_costs:
        goals += _GOALS_WITH_COSTS
    goals += _COMMON_GOALS
    return [Preset.of(goal) for goal in dict.fromkeys(goals)]


def _complete(text: str) -> list[str]:
    earlier = re.sub(r"[\w.]*$", "", text)
    begun = text.removeprefix(earlier).lower()
    words = _LATER_WORDS if earlier.strip() else _FIRST_WORDS
    return [f"{earlier}{word} " for word in words if word.startswith(begun)]


KEY = Key("b", "Find the best threshold for a goal", _ask, "best", opens_form=True)
