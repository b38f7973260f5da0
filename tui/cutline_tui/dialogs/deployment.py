"""Costs, the real prevalence and a holdout."""

from dataclasses import replace
from functools import partial

from cutline.datasets.sources import source_for
from cutline_tui.app import CutlineApp
from cutline_tui.dialogs.form import Field, Form, Next
from cutline_tui.state import View


async def ask(app: CutlineApp, view: View) -> None:
    request, options = view.study.request, view.options
    current = request.holdout.name if request.holdout else ""

    def check(cost_fp: str, cost_fn: str, prevalence: str, holdout: str) -> Next:
        changed = replace(options, cost_fp=cost_fp or None, cost_fn=cost_fn or None, prevalence=prevalence or None)
        source = request.holdout if holdout == current else source_for(holdout) if holdout else None
        return partial(app.reopen, replace(request, options=changed, holdout=source))

    fields = [
        Field("False alarm costs", options.cost_fp or "", "a number or a column"),
        Field("A miss costs", options.cost_fn or "", "a number or a column"),
        Field("Real prevalence", options.prevalence or "", "such as 2%"),
        Field("Holdout file", current, "other data, shown at the same threshold"),
    ]
    await app.push_screen(Form("In use", "Leave a field empty to do without it.", fields, check))
