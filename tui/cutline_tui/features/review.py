"""Adding a review band, and choosing which of the two cuts moves."""

from collections.abc import Iterator
from functools import partial

from cutline.base.options import NONE
from cutline.base.text import exact, typed_number
from cutline.decision.goals import parse_goal
from cutline_tui.features import goal, threshold
from cutline_tui.state.view import View
from cutline_tui.widgets.dialogs import Field, Form, Next, Preset
from cutline_tui.widgets.feature import Hint, Host, Key

_FIRST_NEED = "recall >= 90%"
_COMMON_NEEDS = {
    _FIRST_NEED: "Bring recall to 90%",
    "recall >= 90% with 95% confidence": "The same, on new data too",
    "recall >= 99%": "Bring recall to 99%",
    "flag_rate <= 5%": "Flag or review 5% of rows",
    "flagged <= 500": "Flag or review 500 rows",
}


async def _ask(host: Host) -> None:
    view = host.view

    def check(text: str) -> Next:
        typed = _understood(view, text)
        return partial(host.session.compute_view, lambda _: _with_band(view, typed))

    hint = (
        f"Rows between a looser cut and the threshold, {exact(view.threshold)}, go to review. Choose below, or type "
        f"that cut or what you need. A goal counts reviewed rows as flagged."
    )
    field = Field(placeholder=_FIRST_NEED, complete=goal.complete)
    await host.ask(Form("Review band", hint, [field], check, _presets(view)))


def _understood(view: View, text: str) -> str:
    """As --review would take it. Mistakes are raised here, while the dialog is still open."""
    if text.strip().casefold() == NONE:
        return NONE
    if (review := typed_number(text)) is not None:
        threshold.check_review_cut(view, review)
        return text
    return parse_goal(text.strip() or _FIRST_NEED).text


def _with_band(view: View, typed: str) -> View:
    decision = view.decision.with_review(view.active, typed).exact()
    return view.decided(decision).moving(review=typed != NONE)


def _present(view: View) -> str | None:
    reached = view.choice.review_by_goal
    return reached.goal if reached else None


def _presets(view: View) -> list[Preset]:
    meanings = dict(_COMMON_NEEDS)
    if view.band:
        meanings[NONE] = "Remove the band"
    return goal.presets_of(meanings, _present(view))


async def _switch(host: Host) -> None:
    view = host.view
    if view.band:
        host.session.show(view.moving(review=not view.moves_review))
    else:
        host.say("There is only one cut. Press v to add a review band.")


KEY = Key("v", "Add, change or remove a review band", _ask, "review", opens_form=True)
SWITCH = Key("V", "Switch between moving the threshold and the review cut", _switch, "other cut")


def moving_hints(view: View) -> Iterator[Hint]:
    """With two cuts, the footer says which the arrows move."""
    if view.band is None:
        yield threshold.MOVE_HINT
        return
    yield Hint(threshold.MOVE_HINT.cap, "review cut" if view.moves_review else "threshold")
    yield SWITCH.hint
    yield KEY.hint
