"""Filtering rows."""

import re
from dataclasses import replace
from functools import partial

from cutline.tables.where import sql_name
from cutline_tui.app import CutlineApp
from cutline_tui.dialogs.form import Field, Form, Next
from cutline_tui.state import View


async def ask(app: CutlineApp, view: View) -> None:
    def check(condition: str) -> Next:
        options = replace(view.options, where=condition or None)
        return partial(app.reopen, replace(view.study.request, options=options), wider=())

    def complete(text: str) -> list[str]:
        start = re.sub(r"\w*$", "", text)
        names = (column.name for column in view.dataset.previews)
        matching = (name for name in names if name.lower().startswith(text[len(start) :].lower()))
        return [f"{start}{name if name.isidentifier() else sql_name(name)} " for name in matching]

    hint = "An SQL condition, such as region = 'north' and amount > 100.\nLeave it empty for every row."
    await app.push_screen(Form("Filter rows", hint, [Field(value=view.options.where or "", complete=complete)], check))
