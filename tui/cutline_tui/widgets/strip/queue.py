"""The review cut in words: how long the queue is, and what it catches."""

from cutline.base.text import amount, class_in_words, exact, percent, rate
from cutline.decision.band import ReviewBand
from cutline_tui.drawing.lines import Line, width_of
from cutline_tui.drawing.text import clip, first_that_fits
from cutline_tui.state.view import View
from cutline_tui.widgets.panel import Space
from cutline_tui.widgets.strip.rule import marked

_LONGEST_CLASS = 16
_MARGIN = 1


def queue_line(view: View, band: ReviewBand, space: Space) -> Line:
    comparison = f" {space.look.comparisons(view.rule.operator)} {exact(band.loose.threshold)}"
    cut = ((" ◆ Review", "review strong"), *marked(comparison, "review strong", view.moves_review))
    return (*cut, (first_that_fits(_wordings(view, band), space.width - width_of(cut) - _MARGIN), "text"))


def _wordings(view: View, band: ReviewBand) -> list[str]:
    """The longest first."""
    reached = view.choice.review_by_goal
    if not band.size and reached and not reached.unmet:
        return [" · no rows, because the threshold alone meets the goal", " · no rows are needed"]
    if not band.size:
        return [" · no rows lie between the two cuts", " · no rows"]
    size = f"{amount(band.size)} {view.model.unit_of(band.size)}"
    queue = f"{size} ({percent(band.share)})"
    found, name = amount(band.positives), clip(class_in_words(view.model.positive, view.model.label), _LONGEST_CLASS)
    without, with_review = rate(band.strict.recall), rate(band.loose.recall)
    return [
        f" · {queue}, {found} of them {name} · recall {without}, or {with_review} with review",
        f" · {queue}, {found} of them {name} · recall {without} → {with_review}",
        f" · {queue}, {found} {name} · recall {without} → {with_review}",
        f" · {size}, {found} {name} · recall {without} → {with_review}",
        f" · {size}, {found} {name} · recall → {with_review}",
        f" · {size}, {found} {name}",
        f" · {size}",
    ]
