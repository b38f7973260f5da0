"""Everything that was assumed or left out."""

from cutline.base.text import span
from cutline.evaluation import SUMMARIES
from cutline_tui.app import CutlineApp
from cutline_tui.dialogs.reader import Reader, field_list
from cutline_tui.state import View


async def ask(app: CutlineApp, view: View) -> None:
    model = view.model
    fields = [
        ("Source", model.source),
        ("Label", model.label),
        ("Score", model.name),
        ("Positive class", model.positive),
    ]
    fields += [("Note", note) for note in (*view.decision.unmet, *model.notes)]
    fields += [(f"Bounds on {SUMMARIES[area].label}", span(ends, 6)) for area, ends in model.bounds.items()]
    if view.study.holdouts:
        holdout = view.study.holdouts[view.active]
        fields += [("Holdout", holdout.source), *(("Note on the holdout", note) for note in holdout.notes)]
    await app.push_screen(Reader("How the data was read", field_list(fields)))
