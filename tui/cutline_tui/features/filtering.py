"""Filtering rows."""

import re
from dataclasses import replace
from functools import partial

from cutline.base.text import exact
from cutline.tables.where import sql_name
from cutline_tui.state.view import View, Wider
from cutline_tui.widgets.dialogs import Field, Form, Next
from cutline_tui.widgets.feature import Host, Key

_HINT = "An SQL condition, such as region = 'north' and amount > 100.\nLeave it empty for every row."


async def _apply(host: Host, view: View, where: str | None, wider: tuple[Wider, ...] = (), remark: str = "") -> None:
    request = view.study.request_again(replace(view.options, where=where))
    await host.session.reopen(replace(view, wider=wider), request, remark)


async def narrow(host: Host, condition: str, in_words: str) -> None:
    """Keep the rows that also meet a condition, until `widen`."""
    view = host.view
    before = Wider(view.options.where, dict(zip(view.study.names, view.decision.choices, strict=True)), in_words)
    where = f"({before.where}) AND {condition}" if before.where else condition
    await _apply(host, view, where, (*view.wider, before))


async def widen(host: Host) -> None:
    """Go back to the rows from before `narrow`, and to their cuts: one chosen for a slice is not one for all rows."""
    view = host.view
    if not view.wider:
        return
    *wider_still, before = view.wider
    decision = view.decision
    remarks = []
    for index, (name, inside) in enumerate(zip(view.study.names, view.decision.rules, strict=True)):
        choice = before.choices.get(name)
        if choice is None or choice.rule.lower_is_positive != inside.lower_is_positive:
            continue
        decision = decision.with_choice(index, choice)
        if choice.rule.threshold != inside.threshold:
            remarks.append(f"Back to {choice.rule}. In the slice it was {exact(inside.threshold)}.")
        elif choice.rule != inside:
            remarks.append("The review cut is back as it was before the slice.")
    await _apply(host, replace(view, decision=decision), before.where, tuple(wider_still), " ".join(remarks))


async def _ask(host: Host) -> None:
    def check(where: str) -> Next:
        return partial(_apply, host, host.view, where or None)

    field = Field(
        value=host.view.options.where or "",
        complete=partial(_complete, host.view),
    )
    await host.ask(Form("Filter rows", _HINT, [field], check))


def _complete(view: View, text: str) -> list[str]:
    earlier = re.sub(r"\w*$", "", text)
    begun = text.removeprefix(earlier).lower()
    names = [column.name for column in view.dataset.previews]
    return [f"{earlier}{_as_typed(name)} " for name in names if name.lower().startswith(begun)]


def _as_typed(name: str) -> str:
    return name if name.isidentifier() else sql_name(name)


KEY = Key("slash", "Filter rows", _ask, "filter", opens_form=True)
