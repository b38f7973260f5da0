"""The selected metric: its formula, with the counts in it, and what it means."""

from cutline.base.text import class_in_words
from cutline_tui.drawing.lines import Line, paragraph
from cutline_tui.drawing.text import cells, clip, first_that_fits
from cutline_tui.features.overview.selection import selected_metric
from cutline_tui.state.view import View
from cutline_tui.widgets.panel import Space

_LONGEST_CLASS = 24


def draw(view: View, space: Space) -> list[Line]:
    """On one line if the panel has only one, and otherwise with the meaning below."""
    metric = selected_metric(view)
    value = view.point.value(metric)
    if value is None:
        template = f"undefined, because {metric.undefined}"
        result = ""
    else:
        template = metric.meaning
        result = f" = {metric.show(value)}"
    meaning = template.format(
        positive=clip(class_in_words(view.model.positive, view.model.label), _LONGEST_CLASS),
        negative=clip(class_in_words(view.model.negative, view.model.label), _LONGEST_CLASS),
    )
    if metric.kind == "amount" and not metric.needs_costs and not view.model.whole:
        meaning = f"{view.model.unit_of(value)}, not a number of rows: {meaning}"

    name = f" {metric.label}"
    general = f" = {metric.formula}"
    working = f" = {view.point.working(metric)}"
    wordings = (
        general + working + result,
        general + working,
        working + result,
        general + result,
    )
    room = space.width - len(name) - 1

    if space.height == 1:
        ending = f": {meaning}"
        # The meaning matters most, and the list already has the value.
        formula = first_that_fits((*wordings, working, ""), room - cells(ending))
        return [((name, "accent"), (formula, "text"), (ending, "muted"))]
    formula = first_that_fits(wordings, room)
    sentence = f"{meaning[0].upper()}{meaning[1:]}."
    below = paragraph(sentence, space.width, "muted", most=space.height - 1)
    return [((name, "accent"), (formula, "text")), *below]
