"""What is gained and lost as the threshold moves."""

from dataclasses import dataclass, replace

import numpy as np

from cutline.evaluation import Evaluation
from cutline.metrics.table import METRICS
from cutline.ranking.sorting import Array
from cutline_tui.charts import Axis, Chart, Marker, Series
from cutline_tui.curve_charts import traced
from cutline_tui.lines import Line, width_of
from cutline_tui.score_axis import score_axis
from cutline_tui.state import View
from cutline_tui.tabs import Tab
from cutline_tui.widgets.curves import ChartPanel


@dataclass(frozen=True)
class Plot:
    name: str
    metrics: tuple[str, ...]
    by_share: bool = False
    """Against the share of rows flagged, and not the threshold."""

    def xs(self, model: Evaluation) -> Array:
        return traced(model, "flag_rate") if self.by_share else model.ranking.sign * model.trace[0].astype(np.float64)

    def chart(self, model: Evaluation) -> Chart:
        if self is NET_BENEFIT:
            return _net_benefit(model)
        xs, lines = self.xs(model), [traced(model, metric) for metric in self.metrics]
        x = Axis.unit("Flag rate") if self.by_share else score_axis(model).axis("threshold")
        if np.isnan(lines).all():
            return Chart(x, Axis.unit(), (), f"Undefined, because there is no actual {model.positive}.")
        y = (
            Axis.unit()
            if METRICS[self.metrics[0]].kind in ("share", "index")
            else Axis.linear(0, float(np.nanmax(lines)))
        )
        if self is COST:
            # One end can cost a thousand times the least, and would flatten the part that matters.
            least, ends = float(np.nanmin(lines)), (float(lines[0][0]), float(lines[0][-1]))
            y = Axis.linear(0, min(max(ends), 1.5 * min(ends) if min(ends) > least else 4 * least or max(ends)))
        series = [
            Series(xs, ys, f"model{index}", METRICS[metric].label[0] * (len(lines) > 1))
            for index, (metric, ys) in enumerate(zip(self.metrics, lines, strict=True))
        ]
        if self.by_share:
            series.insert(
                0, Series(np.array([0.0, 1]), np.array([0.0 if self is GAIN else 1, 1]), "muted", dotted=True)
            )
        return Chart(x, y, tuple(series))


RATES = Plot("", ("precision", "recall", "f1"))
COST = Plot("", ("cost",))
GAIN = Plot("Cumulative gain", ("recall",), by_share=True)
LIFT = Plot("", ("lift",), by_share=True)
NET_BENEFIT = Plot("", ("net_benefit",))


def _net_benefit(model: Evaluation) -> Chart:
    thresholds = np.linspace(0, 0.995, 200)
    metric, everything = METRICS["net_benefit"], model.counts(0.0)
    treat_all = metric.values(replace(everything, probability=thresholds))
    top = float(treat_all[0]) or 1
    series = (
        Series(np.array([0.0, 1]), np.zeros(2), "muted", dotted=True),
        Series(thresholds[treat_all > -top / 5], treat_all[treat_all > -top / 5], "model1", "A"),
        Series(thresholds, metric.values(model.counts(thresholds)), "model0"),
    )
    return Chart(Axis.unit("threshold"), Axis.linear(-top / 5, top), series)


def _plots(view: View) -> list[Plot]:
    return [
        RATES,
        *[COST] * (view.options.cost_fp is not None),
        GAIN,
        LIFT,
        *[NET_BENEFIT] * view.model.ranking.probabilities,
    ]


class TradeoffPanel(ChartPanel):
    def __init__(self, slot: int) -> None:
        super().__init__()
        self._slot = slot

    def _plot(self, view: View) -> Plot:
        plots = _plots(view)
        return plots[(view.plot + self._slot) % len(plots)]

    def draw(self, view: View, width: int, height: int) -> list[Line]:
        plot = self._plot(view)
        canvas = self.canvas((view.model, plot), lambda: plot.chart(view.model))
        x = view.point.flag_rate if plot.by_share else view.threshold
        markers = [Marker(x, view.point[metric]) for metric in plot.metrics]
        if view.pinned:
            at = view.pinned.flag_rate if plot.by_share else view.pinned.threshold
            markers[:0] = [Marker(at, view.pinned[metric], "◇", "strong") for metric in plot.metrics]

        def title(letters: int | None) -> Line:
            return tuple(
                (
                    f"{'  ' * bool(i)}{plot.name or metric.label[:letters]} {metric.show(view.point.value(metric))}",
                    f"model{i} strong",
                )
                for i, metric in enumerate(METRICS[name] for name in plot.metrics)
            )

        note = ("A treat all · dots none" if width > 52 else "A all · none") if plot is NET_BENEFIT else ""
        return canvas.lines(
            title(None if width_of(title(None)) + 9 <= width or plot is not RATES else 2 - (width < 44)),
            markers,
            x,
            note,
        )

    def pointed_at(self, view: View, x: int, y: int) -> View:
        if self._canvas is None or not self._canvas.drawable:
            return view
        nearest = self._canvas.nearest(self._plot(view).xs(view.model), None, x, y)
        return view.at_cut(float(view.model.trace[0][nearest]))


class TradeoffsTab(Tab):
    DEFAULT_CSS = "TradeoffsTab { layout: grid; }"

    def __init__(self) -> None:
        super().__init__()
        self.panels = [TradeoffPanel(slot) for slot in range(5)]

    def _grid(self, view: View) -> tuple[int, int]:
        width, height, count = self.app.size.width, self.app.size.height - 8, len(_plots(view))
        rows = 2 if height >= 22 else 1
        return max(min(width // (40 if width < 120 else 52), -(-count // rows)), 1), rows

    def arrange_for(self, view: View) -> None:
        columns, rows = self._grid(view)
        shown = min(columns * rows, len(_plots(view)))
        self.styles.grid_size_columns, self.styles.grid_size_rows = columns, rows
        self.panels[0].styles.column_span = 1 + columns * rows - shown
        for slot, panel in enumerate(self.panels):
            panel.display = slot < shown

    def hints(self, view: View) -> list[tuple[str, str]]:
        columns, rows = self._grid(view)
        return [*[("↑↓", "more plots")] * (columns * rows < len(_plots(view))), ("b", "best"), ("$", "costs")]

    def selected(self, view: View, step: int) -> View:
        return replace(view, plot=(view.plot + (1 if step > 0 else -1)) % len(_plots(view)))

    async def choose(self, view: View) -> None:
        self.host.show(self.selected(view, 1))
