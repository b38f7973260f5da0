"""The active model's two curves, each with its area and how sure that is."""

from collections.abc import Iterator

from cutline.base.text import fixed, span
from cutline.evaluation import Evaluation
from cutline.report.figure import Mark
from cutline.report.figures.curves import PR, ROC, Curve
from cutline.statistics.shares import Interval
from cutline_tui.drawing.charts import Chart
from cutline_tui.drawing.curves import curve_chart, curve_title
from cutline_tui.drawing.lines import Line
from cutline_tui.state.results import Need
from cutline_tui.state.view import View
from cutline_tui.widgets.panel import Space

_ROOMY_FROM = 57
_HALF_THE_LAST_PLACE = 5e-6  # A bound must be rounded up, or it would not be one.


def needs(view: View) -> Iterator[Need[object]]:
    """Each area's interval, which is the holdout's if there is one, unless the corner has a bound to show instead."""
    for curve in (ROC, PR):
        if curve.area not in view.model.bounds:
            yield _interval(curve, view.holdout or view.model)


def _interval(curve: Curve, model: Evaluation) -> Need[Interval | None]:
    if curve is ROC:
        return Need(curve.area, model, lambda _: model.roc_auc_interval)
    return Need(curve.area, model, lambda _: model.average_precision_interval)


def chart(curve: Curve, view: View, space: Space) -> Chart:
    """The curve without its markers."""
    return curve_chart(curve, (view.model,), space.size, space.look.plot, view.zoom)


def draw(curve: Curve, view: View, space: Space) -> list[Line]:
    """The curve, marked at the threshold and at the pin."""
    markers = [curve.marker(view.point)]
    if view.pinned:
        markers.insert(0, curve.marker(view.pinned, Mark.PINNED))
    title = curve_title(curve, view.model, space.width)
    uncertainty = _uncertainty(curve, view, roomy=space.width >= _ROOMY_FROM)
    return chart(curve, view, space).lines(title, markers, corner=uncertainty)


def _uncertainty(curve: Curve, view: View, roomy: bool) -> str:
    area = curve.area_of(view.model)
    bounds = view.model.bounds.get(curve.area)
    if bounds is not None and area is not None:
        error = max(abs(end - area) for end in bounds) + _HALF_THE_LAST_PLACE
        return f"±{error:.5f} from bands" if roomy else f"±{error:.5f}"
    interval = view.results.of(_interval(curve, view.holdout or view.model))
    if view.holdout is not None:
        held_out = f"holdout {fixed(curve.area_of(view.holdout))}"
        return f"{held_out} ({span(interval, places=2)})" if roomy and interval else held_out
    if interval is None:
        return ""
    return f"95% CI {span(interval)}" if roomy else span(interval, places=2)
