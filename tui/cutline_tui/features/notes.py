"""Reading everything that was assumed or left out."""

from collections.abc import Iterator

from cutline.base.accounting import account
from cutline.base.text import span
from cutline.evaluation import SUMMARIES
from cutline_tui.state.view import View
from cutline_tui.widgets.dialogs import Reader, side_by_side
from cutline_tui.widgets.feature import Host, Key
from cutline_tui.widgets.notice import needs_of_notice

_PLACES_IN_A_BOUND = 6


async def _show(host: Host) -> None:
    await host.ask(Reader("How the data was read", side_by_side(_fields(host.view))))


def _fields(view: View) -> Iterator[tuple[str, str]]:
    model = view.model
    yield "Source", model.source
    yield "Rows", account(model.rows, model.left_out)
    for reason in view.dataset.reading.reasons:
        yield reason.role.capitalize(), f"{reason.choice}, because {reason.because}"
    for note in (*view.decision.unmet, *model.notes):
        yield "Note", note
    yield from _goals(view)
    for area, ends in model.bounds.items():
        yield (
            f"Bounds on {SUMMARIES[area].label}",
            span(ends, _PLACES_IN_A_BOUND),
        )
    if view.holdout is not None:
        yield "Holdout", view.holdout.source
        yield "Its rows", account(view.holdout.rows, view.holdout.left_out)
        for note in view.holdout.notes:
            yield "Note on it", note


def _goals(view: View) -> Iterator[tuple[str, str]]:
    for need in needs_of_notice(view):
        if expected := view.results.of(need):
            yield "Goal", f"{view.goal}: {expected.range_in_words}"
    if reached := view.choice.review_by_goal:
        yield "Goal for review", reached.goal


KEY = Key("n", "Read what was assumed or left out", _show)
