"""The matrix, the metrics and both curves."""

from textual.app import ComposeResult
from textual.containers import Container

from cutline_tui.curve_charts import PR, ROC
from cutline_tui.state import View
from cutline_tui.tabs import Tab
from cutline_tui.widgets.curves import CurvePanel
from cutline_tui.widgets.matrix import Matrix
from cutline_tui.widgets.metrics import Explanation, MetricList, with_metric_moved


class OverviewTab(Tab):
    def __init__(self) -> None:
        super().__init__(classes="stacks")
        self.panels = Matrix(), MetricList(), Explanation(), CurvePanel(ROC), CurvePanel(PR)

    def compose(self) -> ComposeResult:
        yield Container(*self.panels[:2], id="numbers", classes="pair")
        yield self.panels[2]
        yield Container(*self.panels[3:], classes="pair")

    def hints(self, view: View) -> list[tuple[str, str]]:
        learning = [("g", "generate")] if view.model.source == "generated data" else []
        return [("t", "type"), ("b", "best"), ("↑↓", "explain"), ("z", "zoom"), *learning]

    def selected(self, view: View, step: int) -> View:
        return with_metric_moved(view, step)
