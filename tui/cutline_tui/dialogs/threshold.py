"""Typing a threshold."""

from dataclasses import replace
from functools import partial

from cutline.base.options import parse_threshold
from cutline.base.text import exact
from cutline_tui.app import CutlineApp
from cutline_tui.dialogs.form import Field, Form, Next
from cutline_tui.state import View


async def ask(app: CutlineApp, view: View) -> None:
    def check(text: str) -> Next:
        moved = view.at(parse_threshold(text))

        def counted(_: object) -> View:
            return replace(moved, decision=replace(moved.decision, study=moved.study.exact_at(moved.decision.rules)))

        return partial(app.perform, counted, app.show)

    side = "at or below" if view.model.ranking.lower_is_positive else "at or above"
    hint = f"Rows with {view.model.name} {side} this are called {view.model.positive}."
    await app.push_screen(Form("Threshold", hint, [Field(value=exact(view.threshold))], check))
