"""Finding the best threshold for a goal."""

import re
from functools import partial

from cutline.decision.goals import DEFAULT_GOAL, parse_goal
from cutline.metrics.table import METRICS
from cutline_tui.state.view import View
from cutline_tui.widgets.dialogs import Field, Form, Next, Preset
from cutline_tui.widgets.feature import Host, Key

_FIRST_WORDS = ("max", "min")
_LATER_WORDS = (
    *(name for name, metric in METRICS.items() if not metric.needs_probabilities),
    *("sensitivity", "ppv", "tpr"),
    *("where", "and", "with 95% confidence", "baseline"),
)
_COMMON_GOALS = {
    "min fpr where recall >= 90%": "Catch 90% of positives",
    "max recall where precision >= 90%": "Keep 90% of flags right",
    "max recall where fpr <= 1%": "Flag at most 1% of negatives",
    "max recall where fpr <= 1% with 95% confidence": "The same, on new data too",
    "max recall where flagged <= 500": "Flag at most 500 rows",
    "max specificity where sensitivity >= 95%": "Miss at most 5%, to screen",
    "max f1": "Balance precision and recall",
    "max youden": "Treat both classes alike",
}
_GOALS_WITH_COSTS = {
    "min cost": "Lose the least",
    "min cost where flagged <= 500": "The same, within 500 flags",
}
_AT_THE_PINS_FPR = "max recall where fpr <= baseline"
_GOALS_WITH_A_PIN = {
    _AT_THE_PINS_FPR: "Match the pin's false alarms",
    "min fpr where recall >= baseline": "Catch as many as the pin",
    "max recall where flagged <= baseline": "Flag no more than the pin",
}
_MEANING_WIDTH = 30
_HINT = (
    'Choose below, or type what you need, such as "recall >= 90%". '
    'You can also state a whole goal: "max precision where recall >= 90% and flagged <= 500".'
)


async def _ask(host: Host) -> None:
    view = host.view
    # On its own score, the pin is already the best at its false positive rate.
    default = (
        _AT_THE_PINS_FPR
        if view.baseline and view.baseline.model and view.pinned_on_this_score is None
        else DEFAULT_GOAL
    )

    def check(text: str) -> Next:
        goal = parse_goal(text.strip() or default).text
        return partial(
            host.session.compute_view,
            lambda _: view.decided(view.decision.by_goal(view.active, goal).exact()).moving(review=False),
        )

    field = Field(placeholder=default, complete=complete)
    await host.ask(Form("Best threshold for a goal", _HINT, [field], check, _presets(view)))


def _presets(view: View) -> list[Preset]:
    meanings = {**_GOALS_WITH_COSTS, **_COMMON_GOALS} if view.has_costs else _COMMON_GOALS
    if view.baseline:
        meanings = {**_GOALS_WITH_A_PIN, **meanings}
    return presets_of(meanings, view.goal)


def presets_of(meanings: dict[str, str], present: str | None) -> list[Preset]:
    """Each goal beside its meaning, with the present one first."""
    if present:
        meanings = {present: "The present goal", **meanings}
    return [Preset(meaning.ljust(_MEANING_WIDTH) + goal, [goal]) for goal, meaning in meanings.items()]


def complete(text: str) -> list[str]:
    earlier = re.sub(r"[\w.]*$", "", text)
    begun = text.removeprefix(earlier).lower()
    starts_a_goal = not earlier.strip() and any(word.startswith(begun) for word in _FIRST_WORDS)
    words = _FIRST_WORDS if starts_a_goal else _LATER_WORDS
    return [f"{earlier}{word} " for word in words if word.startswith(begun)]


KEY = Key("b", "Find the best threshold for a goal", _ask, "best", opens_form=True)
