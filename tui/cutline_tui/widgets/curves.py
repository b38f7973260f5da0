"""Panels that show a chart, drawn once for each data set, size and zoom."""

from collections.abc import Callable, Hashable

from cutline.base.text import fixed, span
from cutline_tui.charts import Canvas, Chart
from cutline_tui.curve_charts import LETTERS, Curve, traced
from cutline_tui.lines import Line
from cutline_tui.state import View
from cutline_tui.widgets.panel import Panel


class ChartPanel(Panel):
    _canvas: Canvas | None = None
    _canvas_key: Hashable = None

    def canvas(self, key: Hashable, chart: Callable[[], Chart]) -> Canvas:
        if self._canvas is None or self._canvas_key != (key, self.outer_size):
            self._canvas, self._canvas_key = (
                Canvas(chart(), *self.outer_size, self.host.look.plot),
                (key, self.outer_size),
            )
        return self._canvas


class CurvePanel(ChartPanel):
    """The active model's ROC or PR curve."""

    def __init__(self, curve: Curve) -> None:
        super().__init__()
        self.curve = curve

    def draw(self, view: View, width: int, height: int) -> list[Line]:
        curve, model = self.curve, view.model
        markers = [*([curve.marker(view.pinned, "◇", "strong")] if view.pinned else []), curve.marker(view.point)]
        canvas = self.canvas((model, view.zoom), lambda: curve.chart([model], view.zoom))
        return canvas.lines(curve.title(model, width), markers, note=self._uncertainty(view, width))

    def _uncertainty(self, view: View, width: int) -> str:
        model, area = view.model, self.curve.area
        if area in model.bounds:
            return (
                f"±{max(abs(end - getattr(model, area)) for end in model.bounds[area]) + 5e-6:.5f}"
                + " from bands" * (width > 56)
            )
        if view.study.holdouts:
            return f"holdout {fixed(getattr(view.study.holdouts[view.active], area))}"
        job = self.host.background.get(area, model, lambda _: getattr(model, f"{area}_interval"))
        interval = job.result if job else None
        return "" if interval is None else f"95% CI {span(interval)}" if width > 56 else span(interval, 2)

    def pointed_at(self, view: View, x: int, y: int) -> View:
        if self._canvas is None or not self._canvas.drawable:
            return view
        model = view.model
        nearest = self._canvas.nearest(traced(model, self.curve.x), traced(model, self.curve.y), x, y)
        return view.at_cut(float(model.trace[0][nearest]))


class SharedCurvePanel(CurvePanel):
    """Every model's curve in one plot."""

    def draw(self, view: View, width: int, height: int) -> list[Line]:
        curve, models = self.curve, view.study.models
        points = [model.at(threshold) for model, threshold in zip(models, view.decision.thresholds, strict=True)]
        markers = [curve.marker(point, "○", f"model{index} strong") for index, point in enumerate(points)]
        canvas = self.canvas((models, view.zoom, view.active), lambda: curve.chart(models, view.zoom, view.active))
        legend = ((f" {LETTERS[index]}", f"model{index} strong") for index in range(len(models)))
        return canvas.lines(((curve.name, "strong"), (" ·", "muted"), *legend), [*markers, curve.marker(view.point)])
