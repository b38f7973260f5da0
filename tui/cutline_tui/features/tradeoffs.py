"""The Trade-offs tab: what is gained and lost as the threshold moves."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from textual.geometry import Offset, Size

from cutline.evaluation import Evaluation
from cutline.metrics.point import Point
from cutline.metrics.table import METRICS
from cutline.report.figure import Mark
from cutline.report.figures.tradeoffs import (
    COST,
    GAIN,
    LIFT,
    NET_BENEFIT,
    RATES,
    TREAT_ALL_LETTER,
    Tradeoff,
    tradeoff_figure,
)
from cutline_tui.drawing.charts import Chart, colour_role
from cutline_tui.drawing.lines import Line
from cutline_tui.drawing.memo import remembered
from cutline_tui.drawing.text import first_that_fits
from cutline_tui.features import deployment, goal, zoom
from cutline_tui.state.view import TabState, View
from cutline_tui.terminal.look import PlotStyle
from cutline_tui.widgets.feature import CHOOSE, Hint, Selection, Tab, TabHelp, changing
from cutline_tui.widgets.page import Page
from cutline_tui.widgets.panel import Panel, Space

_PLOTS = (RATES, COST, GAIN, LIFT, NET_BENEFIT)
_CSS = "#tradeoffs { layout: grid; }"

_TWO_ROWS_FROM = 30
_NARROWEST_PLOT = 40
_ROOMY_SCREEN = 120
_NARROWEST_PLOT_IF_ROOMY = 52
_TWO_LETTERS_FROM = 44
_WHOLE_NAMES_FROM = 53


@dataclass(frozen=True)
class _Turned(TabState):
    """The plots go round, for when they do not all fit."""

    first: int = 0


class _Grid(NamedTuple):
    columns: int
    rows: int

    @property
    def slots(self) -> int:
        return self.columns * self.rows


class _TradeoffsPage(Page):
    def __init__(self) -> None:
        panels = map(_panel, range(len(_PLOTS)))
        super().__init__(*panels, id="tradeoffs")

    def arrange_for(self, view: View, screen: Size, height: int) -> None:
        grid = _grid(view, screen)
        shown = min(grid.slots, len(_plots(view)))
        self.styles.grid_size_columns = grid.columns
        self.styles.grid_size_rows = grid.rows
        # The first plot widens to fill any slots that are left over.
        self.panels[0].styles.column_span = 1 + grid.slots - shown
        for slot, panel in enumerate(self.panels):
            panel.display = slot < shown


def _panel(slot: int) -> Panel:
    return Panel(partial(_draw, slot), point_at=partial(_point_at, slot))


def _plots(view: View) -> list[Tradeoff]:
    """Those that mean something for this data."""
    plots = list(_PLOTS)
    if not view.has_costs:
        plots.remove(COST)
    if not view.model.ranking.probabilities:
        plots.remove(NET_BENEFIT)
    return plots


def _plot_in(slot: int, view: View) -> Tradeoff:
    plots = _plots(view)
    return plots[(view.state(_Turned).first + slot) % len(plots)]


def _grid(view: View, screen: Size) -> _Grid:
    rows = 2 if screen.height >= _TWO_ROWS_FROM else 1
    plot_width = _NARROWEST_PLOT_IF_ROOMY if screen.width >= _ROOMY_SCREEN else _NARROWEST_PLOT
    wanted = math.ceil(len(_plots(view)) / rows)
    columns = max(min(screen.width // plot_width, wanted), 1)
    return _Grid(columns, rows)


@remembered
def _chart(plot: Tradeoff, model: Evaluation, size: tuple[int, int], style: PlotStyle, zoomed: bool) -> Chart:
    return Chart(tradeoff_figure(plot, model, zoomed), *size, style)


def _draw(slot: int, view: View, space: Space) -> list[Line]:
    plot = _plot_in(slot, view)
    markers = plot.markers(view.point)
    moving = view.point
    if view.band:
        at_review = plot.markers(view.band.loose, Mark.REVIEW)
        markers = markers + at_review if view.moves_review else at_review + markers
        moving = view.band.loose if view.moves_review else moving
    if view.pinned_on_this_score:
        markers = plot.markers(view.pinned_on_this_score, Mark.PINNED) + markers
    title = _title(plot, view.point, _letters(plot, space.width))
    chart = _chart(plot, view.model, space.size, space.look.plot, view.zoom)
    cursor = plot.x_of(moving)
    return chart.lines(title, markers, cursor, first_that_fits(_legends(plot), chart.room_beside(title)))


def _letters(plot: Tradeoff, width: int) -> int | None:
    """By the width alone, so that names do not come and go as the values gain digits."""
    if plot is not RATES or width >= _WHOLE_NAMES_FROM:
        return None
    return 2 if width >= _TWO_LETTERS_FROM else 1


def _title(plot: Tradeoff, point: Point, letters: int | None) -> Line:
    """Each metric's value in its line's colour, with the name cut to so many letters."""
    spans = []
    for colour, name in enumerate(plot.metrics):
        metric = METRICS[name]
        gap = "  " if colour else ""
        label = plot.name or metric.label[:letters]
        value = metric.show(point.value(metric))
        spans.append((f"{gap}{label} {value}", f"{colour_role(colour)} strong"))
    return tuple(spans)


def _legends(plot: Tradeoff) -> list[str]:
    """The longest first."""
    if plot is NET_BENEFIT:
        return [f"{TREAT_ALL_LETTER} {words}" for words in ("flag all · dots: flag none", "flag all", "all")]
    return ["dots: chance" if plot.by_share else ""]


def _point_at(slot: int, view: View, space: Space, cell: Offset) -> View:
    plot = _plot_in(slot, view)
    chart = _chart(plot, view.model, space.size, space.look.plot, view.zoom)
    if not chart.drawable:
        return view
    xs = plot.xs(view.model)
    return view.at_trace_point(chart.nearest(xs, None, cell.x, cell.y))


def _turn(view: View, step: int = 1) -> View:
    """By one plot, however large the step."""
    first = view.state(_Turned).first + (1 if step > 0 else -1)
    return view.with_state(_Turned(first % len(_plots(view))))


_SELECTION = Selection("plot", _turn, "more plots")


def _hints(view: View, screen: Size) -> Iterator[Hint]:
    if _grid(view, screen).slots < len(_plots(view)):
        yield _SELECTION.hint
    yield goal.KEY.hint
    if any(_plot_in(slot, view).by_share for slot in range(_grid(view, screen).slots)):
        yield zoom.KEY.hint
    yield deployment.KEY.hint


_HELP = TabHelp(
    "What each threshold would gain and lose. In every plot, ● is this one, and ◆ a review cut.\n\n"
    "P, R and F are precision (the share of flags that really are {positive}), recall (the share of {positive} "
    "that is caught) and F1, which balances them.\n"
    "Cost adds up false alarms and misses, once you have priced them.\n"
    "Gain is the share of {positive} caught for the share of rows flagged, and lift is how many times better that "
    "is than flagging at random.\n"
    "Net benefit, for probabilities, is catches less false alarms, weighed by the threshold's odds. It should "
    "beat flagging everything, and nothing.",
    keys=[
        ("← →", "Move the threshold"),
        ("↑ ↓", "Show the other plots"),
        ("$", "Say what a false alarm and a miss cost"),
        ("b", "Find the best threshold for a goal, such as the least cost"),
        ("p", "Pin this threshold, to compare others with it"),
    ],
)

TAB = Tab(
    "Trade-offs",
    _TradeoffsPage,
    _CSS,
    hints=_hints,
    selection=_SELECTION,
    keys=[CHOOSE.meaning("", changing(_turn))],
    help=_HELP,
)
