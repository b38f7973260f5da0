"""The confusion matrix as a heat map, with the selected metric's cells lit."""

from typing import NamedTuple

from cutline.base.text import amount, change, class_in_words, percent
from cutline.evaluation import Evaluation
from cutline.metrics.counts import CELLS, FLAGGED, MEANINGS, NEGATIVES, POSITIVES, Cells
from cutline.metrics.metric import Metric
from cutline.statistics.changes import SWAP_INTO, SWAPS
from cutline_tui.drawing.boxes import BORDERS, ROOM_AROUND_LABELS, box
from cutline_tui.drawing.lines import BLANK, Line, Span, styled
from cutline_tui.drawing.palette import cell_heat
from cutline_tui.drawing.text import cells, centre, clip, first_that_fits, left
from cutline_tui.features import pin
from cutline_tui.features.overview.selection import selected_metric
from cutline_tui.state import against_pin
from cutline_tui.state.view import View
from cutline_tui.widgets.panel import Space

_COUNTED, _OUT_OF, _UNLIT = "■", "□", " "

_BEFORE_A_COUNT = len("■ TP ")
_DECIMALS = len(".00")
_DECIMALS_BELOW = 1e5
_AROUND_A_CLASS = len("says ")
_BESIDE_A_CLASS = 2  # A space on each side.
_GAPS = 2  # Between the two columns, and after the second.
_TALLEST_CELL = 7
_MEANING_FROM_WIDTH = 19
_CHANGE_IN_CELLS_FROM_HEIGHT = 9
_MEANINGS_IN_CELLS_FROM_HEIGHT = 8
_SHORTEST_MATRIX = 5
_TITLE, _SHORT_TITLE = "Confusion matrix", "Matrix"


class _Layout(NamedTuple):
    """The matrix's sizes, which stay the same at every threshold."""

    margin: int
    cell_width: int
    cell_height: int
    wordy_name_width: int
    """What the longer class name takes with "is" or "says" before it."""


def draw(view: View, space: Space) -> list[Line]:
    """Actual classes down the side, and calls across the top."""
    metric = selected_metric(view)
    footnotes = _footnotes(view, space)
    layout = _layout(view.model, space.width, space.height - len(footnotes))

    body = [_calls(view.model, layout)]
    body += _actual_class(view, metric, view.model.positive, POSITIVES, layout)
    if layout.cell_height > 1:
        body.append(BLANK)
    body += _actual_class(view, metric, view.model.negative, NEGATIVES, layout)
    body += footnotes

    padding = [BLANK] * ((space.height - BORDERS - len(body)) // 2)
    legend = f"{_COUNTED} counted"
    if set(metric.below) - set(metric.above):
        legend += f"  {_OUT_OF} out of"
    if _changes_go_below(view, space) and against_pin.has_same_rows(view):
        new, cleared = _swapped(view, "fp"), _swapped(view, "tn")
        wordings = (f"{new} new false alarms, {cleared} cleared", f"{new} new alarms, {cleared} cleared")
        legend = first_that_fits((*wordings, f"FP +{new} −{cleared}"), space.width - ROOM_AROUND_LABELS)
    title, corner = _titles(view, space.width - ROOM_AROUND_LABELS)
    return box(padding + body, space.width, space.height, title, corner, legend)


def _titles(view: View, room: int) -> tuple[str, str]:
    """The title makes way for what is pinned."""
    if view.baseline is None:
        return _TITLE, ""
    beside_the_short = room - len(_SHORT_TITLE)
    corner = clip(first_that_fits([f"pin: {each}" for each in pin.wordings(view)], beside_the_short), beside_the_short)
    return first_that_fits((_TITLE, _SHORT_TITLE), room - cells(corner)), corner


def _changes_go_below(view: View, space: Space) -> bool:
    return view.baseline is not None and space.height < _CHANGE_IN_CELLS_FROM_HEIGHT


def _swapped(view: View, cell: str) -> str:
    """How many rows have moved into a cell since the pin."""
    swaps = against_pin.swaps(view)
    return amount(getattr(swaps, SWAP_INTO[cell])) if swaps else "…"


def _since_the_pin(view: View, cell: str, width: int) -> str:
    assert view.pinned is not None
    if not against_pin.has_same_rows(view):
        return f"{change(view.point[cell], view.pinned[cell])} since pin"
    words = SWAPS[SWAP_INTO[cell]]
    wordings = (words, words.replace("false ", ""), words.replace("false alarms ", ""), "new")
    return first_that_fits([f"{_swapped(view, cell)} {each}" for each in wordings], width)


def _layout(model: Evaluation, width: int, height: int) -> _Layout:
    wordy_name_width = (
        max(cells(class_in_words(name, model.label)) for name in (model.positive, model.negative)) + _AROUND_A_CLASS
    )
    room = width - BORDERS - _GAPS
    left_by_counts = room - 2 * (_BEFORE_A_COUNT + _longest_count(model))
    a_third = (width - BORDERS) // 3
    margin = max(min(wordy_name_width, left_by_counts, a_third), 0)

    rows = height - BORDERS - 2  # Less the line of calls, and the gap between the classes.
    cell_height = min(max(rows // 2, 1), _TALLEST_CELL)
    return _Layout(margin, (room - margin) // 2, cell_height, wordy_name_width)


def _longest_count(model: Evaluation) -> int:
    """The most characters that a cell's count can take at any threshold."""
    if model.whole:
        return len(amount(max(side.mass for side in model.ranking.classes)))
    total = model.ranking.mass
    return len(amount(total)) + (_DECIMALS if total < _DECIMALS_BELOW else 0)


def _calls(model: Evaluation, layout: _Layout) -> Line:
    verb = "says" if layout.wordy_name_width <= layout.cell_width else "→"
    names = [
        class_in_words(name, model.label, layout.cell_width - len(verb)) for name in (model.positive, model.negative)
    ]
    calls = [first_that_fits((f"{verb} {name}", verb + name), layout.cell_width) for name in names]
    positive, negative = (centre(call, layout.cell_width) for call in calls)
    return styled(f"{' ' * layout.margin}{positive} {negative} ", "muted")


def _actual_class(view: View, metric: Metric, name: str, both: Cells, layout: _Layout) -> list[Line]:
    """The two cells of one class, with its name beside their counts."""
    flagged, unflagged = (_cell(view, metric, cell, layout) for cell in both)

    name = class_in_words(name, view.model.label, layout.margin - _BESIDE_A_CLASS)
    label = f" is {name}" if layout.wordy_name_width <= layout.margin else f" {name}"
    labels = [" " * layout.margin] * layout.cell_height
    beside_the_count = max(layout.cell_height // 2 - 1, 0)
    labels[beside_the_count] = left(clip(label, layout.margin - 1), layout.margin)
    rows = zip(labels, flagged, unflagged, strict=True)
    return [((text, "text"), first, (" ", "text"), second) for text, first, second in rows]


def _cell(view: View, metric: Metric, cell: str, layout: _Layout) -> list[Span]:
    """One span for each line of the cell."""
    width, height = layout.cell_width, layout.cell_height
    share = view.point.counts.share_of_class(cell)
    background = cell_heat(view.point.counts, cell)
    mark = _mark(metric, cell)
    weight = "text" if mark == _UNLIT else "strong"

    spans = [
        (
            centre(_headline(view, cell, mark, width), width),
            f"{weight} {background}",
        )
    ]
    if view.pinned:
        spans.append((centre(_since_the_pin(view, cell, width), width), background))
    meaning = f"{MEANINGS[cell]} " if width >= _MEANING_FROM_WIDTH else ""
    spans.append((centre(meaning + percent(share), width), background))

    spans = spans[:height]
    blank = (" " * width, background)
    above = (height - len(spans)) // 2
    below = height - len(spans) - above
    return [blank] * above + spans + [blank] * below


def _mark(metric: Metric, cell: str) -> str:
    if cell in metric.above:
        return _COUNTED
    if cell in metric.below:
        return _OUT_OF
    return _UNLIT


def _headline(view: View, cell: str, mark: str, width: int) -> str:
    """The cell's name and count, padded so that all four line up."""
    counts = {each: amount(getattr(view.point.counts, each)) for each in CELLS}
    longest = max(map(len, counts.values()))
    count = counts[cell].ljust(min(longest, width - _BEFORE_A_COUNT))
    text = f"{cell.upper()} {count}"
    return first_that_fits((f"{mark} {text}  ", f"{mark} {text}", text), width)


def _footnotes(view: View, space: Space) -> list[Line]:
    """The change since the pin, where the cells have no room for it, and the holdout's counts. Or else a key."""
    lines: list[Line] = []
    if view.pinned and _changes_go_below(view, space):
        if against_pin.has_same_rows(view):
            caught, missed = _swapped(view, "tp"), _swapped(view, "fn")
            wordings = [f"{caught} newly caught, {missed} newly missed", f"newly caught {caught}, missed {missed}"]
            text = first_that_fits([*wordings, f"TP +{caught} −{missed}"], space.width - BORDERS - 1)
        else:
            moved = " ".join(f"{cell.upper()} {change(view.point[cell], view.pinned[cell])}" for cell in FLAGGED)
            text = f"since pin: {moved}"
        lines.append(styled(f" {text}"))
    if held_out := view.held_out:
        caption = " holdout "
        wordings = [
            " ".join(f"{cell.upper()} {amount(held_out[cell])}" for cell in shown) for shown in (CELLS, FLAGGED)
        ]
        counts = first_that_fits(wordings, space.width - BORDERS - len(caption))
        lines.append(((caption, "muted"), (counts, "text")))
    if not lines and space.height < _MEANINGS_IN_CELLS_FROM_HEIGHT:
        mistakes = " · ".join(f"{cell.upper()} = {MEANINGS[cell]}" for cell in ("fp", "fn"))
        lines.append(styled(centre(mistakes, space.width - BORDERS), "muted"))
    return lines[: max(space.height - _SHORTEST_MATRIX, 0)]
