"""How the model is used: what mistakes cost, the real prevalence, and a holdout."""

from dataclasses import replace
from functools import partial

from cutline.datasets.sources import source_for
from cutline.tables.source import Source
from cutline_tui.widgets.dialogs import Field, Form, Next
from cutline_tui.widgets.feature import Host, Key


async def _ask(host: Host) -> None:
    view = host.view
    options = view.options
    holdout = view.study.request.holdout

    def check(cost_fp: str, cost_fn: str, prevalence: str, holdout_name: str) -> Next:
        changed = replace(
            options,
            cost_fp=cost_fp or None,
            cost_fn=cost_fn or None,
            prevalence=prevalence or None,
        )
        # Both at once, because a request checks its options against its holdout.
        request = replace(
            view.study.request_again(),
            options=changed,
            holdout=_named(holdout_name, holdout),
        )
        return partial(host.session.reopen, view, request)

    fields = [
        Field("False alarm costs", options.cost_fp or "", "a number or a column"),
        Field("A miss costs", options.cost_fn or "", "a number or a column"),
        Field("Real prevalence", options.prevalence or "", "such as 2%"),
        Field(
            "Holdout file",
            holdout.name if holdout else "",
            "other data, shown at the same threshold",
        ),
    ]
    await host.ask(Form("In use", "Leave a field empty to do without it.", fields, check))


def _named(name: str, current: Source | None) -> Source | None:
    """An unchanged name keeps its source, which may be a pipe's contents or an address with its password."""
    if current is not None and name == current.name:
        return current
    return source_for(name) if name else None


KEY = Key("dollar_sign", "Set costs, the real prevalence or a holdout", _ask, "costs", opens_form=True)
