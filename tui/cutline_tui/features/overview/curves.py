"""The active model's two curves, each with its area and how sure that is."""

from collections.abc import Iterator

from cutline.base.text import rate, rate_span, without_leading_zeros
from cutline.evaluation import Evaluation
from cutline.report.figure import Mark
from cutline.report.figures.curves import PR, ROC, Curve
from cutline.statistics.shares import Interval
from cutline_tui.drawing.charts import Chart
from cutline_tui.drawing.curves import curve_chart, curve_title
from cutline_tui.drawing.lines import Line
from cutline_tui.drawing.text import first_that_fits
from cutline_tui.state.results import Need
from cutline_tui.state.view import View
from cutline_tui.widgets.panel import Space

_KEPT_FOR_THE_CORNER = 16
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
    """The curve, marked at the threshold, the review cut and the pin."""
    markers = [curve.marker(view.point)]
    band = []
    if view.band:
        band = [curve.marker(view.band.loose, Mark.REVIEW), *markers]
        # Where they share a cell, the one that moves is on top.
        markers = band[::-1] if view.moves_review else band.copy()
    if view.pinned:
        markers.insert(0, curve.marker(view.pinned, Mark.PINNED))
    title = curve_title(curve, view.model, space.width - _KEPT_FOR_THE_CORNER)
    drawn = chart(curve, view, space)
    corner = first_that_fits(_uncertainty(curve, view), drawn.room_beside(title))
    return drawn.lines(title, markers, corner=corner, band=band)


def _uncertainty(curve: Curve, view: View) -> list[str]:
    """Ways to say how sure the area is, the longest first."""
    area = curve.area_of(view.model)
    bounds = view.model.bounds.get(curve.area)
    if bounds is not None and area is not None:
        error = max(abs(end - area) for end in bounds) + _HALF_THE_LAST_PLACE
        return [f"±{error:.5f} from bands", f"±{error:.5f}"]
    interval = view.results.of(_interval(curve, view.holdout or view.model))
    if view.holdout is not None:
        area = curve.area_of(view.holdout)
        held_out = f"holdout {rate(area)}"
        briefest = without_leading_zeros(f"held {rate(area)}")
        both = f"{held_out} ({rate_span(interval, area)})" if interval else held_out
        return [both, without_leading_zeros(both), held_out, without_leading_zeros(held_out), briefest]
    if interval is None:
        return [""]
    ends = rate_span(interval, area)
    return [f"95% CI {ends}", ends, without_leading_zeros(ends)]
