"""The Overview tab: the matrix, the metrics and both curves."""

from collections.abc import Iterator

from textual.geometry import Size

from cutline_tui.features import generate, goal, threshold, zoom
from cutline_tui.features.overview import (
    curves,
    explanation,
    matrix,
    metric_list,
    selection,
)
from cutline_tui.state import against_pin
from cutline_tui.state.results import Need
from cutline_tui.state.view import View
from cutline_tui.widgets.curves import both_curves
from cutline_tui.widgets.feature import Hint, Room, Selection, Tab, TabHelp
from cutline_tui.widgets.page import Page, Pair
from cutline_tui.widgets.panel import NARROW_BELOW, WIDE_FROM, Panel

_CSS = """
.-wide #matrix { width: 4fr; }
.-wide #metrics { width: 5fr; }
#numbers.pinned #matrix { width: 9fr; }
#numbers.pinned #metrics { width: 11fr; }

.-narrow #numbers > Panel { height: 6; }
"""
_SELECTION = Selection("metric", selection.move, "explain")

_TOUR = Hint("? t", "tour")

_FEWEST_FOR_NUMBERS = 6
_MOST_FOR_NUMBERS = 21
_SHARE_FOR_NUMBERS = 0.36
_FEWEST_FOR_CURVES = 10
_NARROW_EXPLANATION = 3


class _OverviewPage(Page):
    def __init__(self) -> None:
        metrics = Panel(metric_list.draw, id="metrics", point_at=metric_list.point_at, wheel=selection.move)
        self._numbers = Pair(Panel(matrix.draw, id="matrix"), metrics, id="numbers")
        self._explanation = Panel(explanation.draw)
        self._arranged_for: tuple[int, Size] | None = None
        super().__init__(self._numbers, self._explanation, both_curves(curves.chart, curves.draw))

    def arrange_for(self, view: View, screen: Size, height: int) -> None:
        """When notes take lines from a short screen, the explanation gives them up, and the curves do not."""
        # A change and its interval need more of the width.
        self._numbers.set_class(view.baseline is not None and screen.width >= NARROW_BELOW, "pinned")
        if self._arranged_for == (height, screen):
            return
        self._arranged_for = (height, screen)
        if screen.width < NARROW_BELOW:
            self._numbers.styles.height = "auto"
            self._explanation.styles.height = _NARROW_EXPLANATION
            return
        numbers = min(max(round(_SHARE_FOR_NUMBERS * height), _FEWEST_FOR_NUMBERS), _MOST_FOR_NUMBERS)
        spare = max(height - numbers - _FEWEST_FOR_CURVES, 0)
        self._numbers.styles.height = numbers
        self._explanation.styles.height = min(spare, 1 if screen.width >= WIDE_FROM else 2)


def _needs(view: View, room: Room) -> Iterator[Need[object]]:
    yield from metric_list.needs(view, room.panels["metrics"])
    yield from against_pin.needs(view)
    yield from curves.needs(view)


def _hints(view: View, screen: Size) -> Iterator[Hint]:
    if generate.recipe_of(view) is not None:
        yield _TOUR
    yield threshold.TYPE.hint
    yield goal.KEY.hint
    yield _SELECTION.hint
    yield zoom.KEY.hint
    if generate.recipe_of(view) is not None:
        yield generate.KEY.hint


_HELP = TabHelp(
    "The threshold flags some rows as {positive}, which makes four kinds of row:\n"
    "  TP  caught       is {positive}, and is flagged\n"
    "  FP  false alarm  is {negative}, but is flagged as {positive}\n"
    "  FN  missed       is {positive}, but is not flagged\n"
    "  TN  left alone   is {negative}, and is not flagged\n"
    "Recall is the share of {positive} caught; precision, of flags that are right.\n\n"
    "The histogram shows each class by {score}, cut at the threshold. Each has its own scale and square-root "
    "heights, so that a few rows still show: compare shapes, not sizes. The curves show every threshold, and ● is "
    "this one. Press v to add a review band, whose cut is ◆.",
    keys=[
        ("← →", "Move the threshold, and watch rows change cells"),
        ("b", "Find the best threshold for a goal, such as 90% recall"),
        ("↑ ↓", "Choose a metric, to see its formula and meaning"),
        ("3", "Read the rows that are wrong"),
        ("4", "Find the group of rows that does worst"),
    ],
)

TAB = Tab(
    "Overview",
    _OverviewPage,
    _CSS,
    needs=_needs,
    hints=_hints,
    wants_picture=True,
    selection=_SELECTION,
    help=_HELP,
)
