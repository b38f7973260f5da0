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
from cutline_tui.state.results import Need
from cutline_tui.state.view import View
from cutline_tui.widgets.curves import both_curves
from cutline_tui.widgets.feature import Hint, Room, Selection, Tab
from cutline_tui.widgets.page import Page, Pair
from cutline_tui.widgets.panel import Panel

_CSS = """
#numbers { height: 6; }
#explanation { height: 2; }

.-tall #numbers { height: 36%; max-height: 21; }

.-wide #matrix { width: 4fr; }
.-wide #metrics { width: 5fr; }
.-wide #explanation { height: 1; }

.-narrow #numbers { height: auto; max-height: 100h; }
.-narrow #numbers > Panel { height: 6; }
.-narrow #explanation { height: 3; }
"""
_SELECTION = Selection("metric", selection.move, "explain")


def _page() -> Page:
    numbers = Pair(
        Panel(matrix.draw, id="matrix"),
        Panel(
            metric_list.draw,
            id="metrics",
            point_at=metric_list.point_at,
            wheel=selection.move,
        ),
        id="numbers",
    )
    return Page(
        numbers,
        Panel(explanation.draw, id="explanation"),
        both_curves(curves.chart, curves.draw),
    )


def _needs(view: View, room: Room) -> Iterator[Need[object]]:
    yield from metric_list.needs(view, room.panels["metrics"])
    yield from curves.needs(view)


def _hints(view: View, screen: Size) -> Iterator[Hint]:
    yield threshold.TYPE.hint
    yield goal.KEY.hint
    yield _SELECTION.hint
    yield zoom.KEY.hint
    if generate.recipe_of(view) is not None:
        yield generate.KEY.hint


TAB = Tab(
    "Overview",
    _page,
    _CSS,
    needs=_needs,
    hints=_hints,
    selection=_SELECTION,
)
