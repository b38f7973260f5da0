"""Typing a goal."""

import re
from functools import partial

from cutline.decision.goals import DEFAULT_GOAL, parse_goal
from cutline.metrics.table import METRICS
from cutline.study.decision import decide
from cutline_tui.app import CutlineApp
from cutline_tui.dialogs.form import Field, Form, Next
from cutline_tui.state import View

_WORDS = (
    *(name for name, metric in METRICS.items() if not metric.needs_probabilities),
    "sensitivity",
    "ppv",
    "tpr",
    "where",
    "and",
    "with 95% confidence",
)
_COMMON = (
    "max f1",
    "max youden",
    "max recall where fpr <= 1%",
    "max recall where fpr <= 1% with 95% confidence",
    "max recall where precision >= 90%",
    "max specificity where sensitivity >= 90%",
    "max recall where flagged <= 500",
)
_WITH_COSTS = ("min cost", "min cost where flagged <= 500")


def complete(text: str) -> list[str]:
    start = re.sub(r"[\w.]*$", "", text)
    return [
        f"{start}{word} "
        for word in (_WORDS if start.strip() else ("max", "min"))
        if word.startswith(text[len(start) :].lower())
    ]


async def ask(app: CutlineApp, view: View) -> None:
    def check(text: str) -> Next:
        goal = parse_goal(text).text
        return partial(app.perform, lambda _: view.decided(decide(view.study, goal)), app.show)

    goals = dict.fromkeys(
        [*filter(None, [view.decision.goal]), *_WITH_COSTS * (view.options.cost_fp is not None), *_COMMON]
    )
    hint = "max or min a metric, with any conditions after where, joined by and."
    field = Field(placeholder=DEFAULT_GOAL, complete=complete)
    await app.push_screen(Form("Best threshold for a goal", hint, [field], check, [(goal, [goal]) for goal in goals]))
