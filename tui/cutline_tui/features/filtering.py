"""Filtering rows."""

import re
from dataclasses import replace
from functools import partial

from cutline.tables.where import sql_name
from cutline_tui.state.view import View
from cutline_tui.widgets.dialogs import Field, Form, Next
from cutline_tui.widgets.feature import Host, Key

_HINT = "An SQL condition, such as region = 'north' and amount > 100.\nLeave it empty for every row."


async def apply(host: Host, where: str | None, wider: tuple[str | None, ...] = ()) -> None:
    """Read the rows that meet a condition. `wider` holds the conditions that Backspace goes back through."""
    view = host.view
    request = view.study.request_again(replace(view.options, where=where))
    await host.session.reopen(replace(view, wider=wider), request)


async def _ask(host: Host) -> None:
    def check(where: str) -> Next:
        return partial(apply, host, where or None)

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
