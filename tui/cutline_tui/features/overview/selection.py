"""Which metric is selected. The list points at it, the matrix lights its cells, and a line explains it."""

from dataclasses import dataclass

from cutline.metrics.metric import Metric
from cutline.metrics.table import METRICS
from cutline_tui.drawing.tables import clamp
from cutline_tui.state.view import TabState, View


@dataclass(frozen=True)
class _Selected(TabState):
    metric: str = "precision"


def listed_metrics(view: View) -> list[Metric]:
    """Every metric, but cost only when costs are set."""
    if view.has_costs:
        return list(METRICS.values())
    return [metric for metric in METRICS.values() if not metric.needs_costs]


def selected_index(view: View) -> int:
    """Where the selected metric is in the list. If it has left the list, the first is selected."""
    name = view.state(_Selected).metric
    for index, metric in enumerate(listed_metrics(view)):
        if metric.name == name:
            return index
    return 0


def selected_metric(view: View) -> Metric:
    return listed_metrics(view)[selected_index(view)]


def select(view: View, index: int) -> View:
    """Select the metric at this index of the list, or the nearest."""
    metrics = listed_metrics(view)
    metric = metrics[clamp(index, len(metrics))]
    return view.with_state(_Selected(metric.name))


def move(view: View, step: int) -> View:
    """Select the metric `step` places further down."""
    return select(view, selected_index(view) + step)
