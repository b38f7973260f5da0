"""Panels that show the ROC or the precision-recall curve."""

from collections.abc import Callable
from functools import partial

from textual.geometry import Offset

from cutline.report.figures.curves import PR, ROC, Curve, traced
from cutline_tui.drawing.charts import Chart
from cutline_tui.drawing.lines import Line
from cutline_tui.state.view import View
from cutline_tui.widgets.page import Pair
from cutline_tui.widgets.panel import Panel, Space

ChartOf = Callable[[Curve, View, Space], Chart]


def both_curves(chart_of: ChartOf, draw: Callable[[Curve, View, Space], list[Line]]) -> Pair:
    """The two curves side by side, where a click moves the threshold to the nearest point."""

    def panel(curve: Curve) -> Panel:
        return Panel(partial(draw, curve), point_at=partial(_point_at, chart_of, curve))

    return Pair(panel(ROC), panel(PR))


def _point_at(chart_of: ChartOf, curve: Curve, view: View, space: Space, cell: Offset) -> View:
    chart = chart_of(curve, view, space)
    if not chart.drawable:
        return view
    xs = traced(view.model, curve.x_metric)
    ys = traced(view.model, curve.y_metric)
    return view.at_trace_point(chart.nearest(xs, ys, cell.x, cell.y))
