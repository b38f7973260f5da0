"""Moving, typing and copying the threshold."""

import math
from functools import partial

from cutline.base.errors import CutlineError
from cutline.base.options import parse_threshold
from cutline.base.text import exact
from cutline_tui.state.view import View
from cutline_tui.widgets.dialogs import Field, Form, Next
from cutline_tui.widgets.feature import Action, Hint, Host, Key, changing


def _by_stops(steps: int) -> Action:
    return changing(partial(View.moved_by_stops, steps=steps))


def _by_score(step: int) -> Action:
    return changing(partial(View.moved_by_score, step=step))


def _to_cut(cut: float) -> Action:
    return changing(partial(View.at_cut, cut=cut, anchor=False))


async def _ask(host: Host) -> None:
    view = host.view

    def check(text: str) -> Next:
        threshold = parse_threshold(text)
        if view.moves_review:
            check_review_cut(view, threshold)
        moved = view.at(threshold)
        return partial(host.session.compute_view, lambda _: _counted_exactly(moved))

    model = view.model
    side = "at or below" if model.ranking.lower_is_positive else "at or above"
    title, fate = "Threshold", f"are called {model.positive}"
    if view.moves_review:
        title, fate = "Review cut", f"go to review, as far as the threshold, {exact(view.threshold)}"
    field = Field(value=exact(view.moving_threshold))
    await host.ask(Form(title, f"Rows with {model.score} {side} this {fate}.", [field], check))


def check_review_cut(view: View, review: float) -> None:
    """Refuse one on the wrong side of the threshold, which would leave nothing to review."""
    if not view.rule.is_looser(review):
        side = "above" if view.rule.lower_is_positive else "below"
        raise CutlineError(
            f"The threshold already flags the rows at {exact(review)}. "
            f"Give a review cut {side} {exact(view.threshold)}, or press V to move the threshold."
        )


def _counted_exactly(view: View) -> View:
    """Inside one of an engine's bands, this takes a query."""
    return view.with_study(view.study.exact_at(view.decision.rules))


async def _copy(host: Host) -> None:
    threshold = exact(host.view.moving_threshold)
    name = "Review cut" if host.view.moves_review else "Threshold"
    host.app.copy_to_clipboard(threshold)
    host.say(f"{name} {threshold} copied, if your terminal allows it.")


MOVES = (
    Key("left h", "Down one stop", _by_stops(-1)),
    Key("right l", "Up one stop", _by_stops(1)),
    Key("comma", "Down one distinct score", _by_score(-1)),
    Key("full_stop", "Up one distinct score", _by_score(1)),
    Key("pagedown H", "Down ten stops", _by_stops(-10)),
    Key("pageup L", "Up ten stops", _by_stops(10)),
    Key("home", "Flag everything", _to_cut(-math.inf)),
    Key("end", "Flag nothing", _to_cut(math.inf)),
)
MOVE_HINT = Hint("←→", "move")
TYPE = Key("t", "Type a threshold", _ask, "type", opens_form=True)
COPY = Key("y", "Copy the threshold", _copy)
