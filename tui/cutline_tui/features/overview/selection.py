"""Which metric is selected. The list points at it, the matrix lights its cells, and a line explains it."""

from dataclasses import dataclass
from functools import lru_cache

from cutline.decision.goals import parse_goal
from cutline.metrics.counts import CELLS
from cutline.metrics.metric import Metric
from cutline.metrics.table import METRICS
from cutline_tui.drawing.tables import clamp
from cutline_tui.state.view import TabState, View


@dataclass(frozen=True)
class _Selected(TabState):
    metric: str | None = None
    goal: str | None = None
    """The last goal when it was selected. A new one selects its own metric, which is the first."""


def listed_metrics(view: View) -> list[Metric]:
    """Those of the last goal and then every other, but cost only when costs are set."""
    return _listed(view.last_goal, view.has_costs)


@lru_cache(1)
def _listed(goal: str | None, has_costs: bool) -> list[Metric]:
    of_goal = [parse_goal(goal).metric, *parse_goal(goal).metrics] if goal else []
    # The matrix shows the cells.
    by_name = {metric.name: metric for metric in (*of_goal, *METRICS.values()) if metric.name not in CELLS}
    return [metric for metric in by_name.values() if has_costs or not metric.needs_costs]


def selected_index(view: View) -> int:
    """Where the selected metric is in the list. If it has left the list, the first is selected."""
    selected = view.state(_Selected)
    name = selected.metric if selected.goal == view.last_goal else None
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
    return view.with_state(_Selected(metric.name, view.last_goal))


def move(view: View, step: int) -> View:
    """Select the metric `step` places further down."""
    return select(view, selected_index(view) + step)
