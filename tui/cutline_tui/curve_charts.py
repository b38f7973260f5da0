"""The ROC and precision-recall charts, for one model or several."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cutline.base.text import fixed
from cutline.evaluation import Evaluation
from cutline.metrics.point import Point
from cutline.metrics.table import METRICS
from cutline.ranking.sorting import Array
from cutline_tui.charts import Axis, Chart, Marker, Series
from cutline_tui.lines import Line

LETTERS = "ABCDEF"


def traced(model: Evaluation, metric: str) -> Array:
    values: Array = METRICS[metric].values(model.trace[1])
    return values


@dataclass(frozen=True)
class Curve:
    name: str
    short_name: str
    x: str
    y: str
    area: str
    area_name: str

    def marker(self, point: Point, glyph: str = "●", role: str = "accent") -> Marker:
        return Marker(point[self.x], point[self.y], glyph, role)

    def title(self, model: Evaluation, width: int) -> Line:
        name = self.name if width > len(self.name) + 20 else self.short_name
        return ((name, "strong"), (" · ", "muted"), (f"{self.area_name} {fixed(getattr(model, self.area))}", "strong"))

    def chart(self, models: Sequence[Evaluation], zoom: bool = False, active: int = 0) -> Chart:
        model = models[active]
        x = Axis.unit(METRICS[self.x].label)
        across = np.linspace(0, 1, 2)
        if self is ROC and zoom:
            decades = min(max(math.ceil(math.log10(model.ranking.negative.rows + 1)), 2), 6)
            x, across = Axis.logarithmic(decades, "FPR, log"), np.geomspace(10.0**-decades, 1, 50)
        everything = model.counts(-math.inf)
        chance = across if self is ROC else np.full(2, METRICS["precision"].values(everything))
        order = sorted(range(len(models)), key=lambda index: index == active)
        curves = [Series(*self._points(models[i]), f"model{i}", LETTERS[i] * (len(models) > 1)) for i in order]
        absent = model.negative if everything.tp else model.positive
        empty = "" if getattr(model, self.area) is not None else f"Undefined, because there is no actual {absent}."
        return Chart(x, Axis.unit(), (Series(across, chance, "muted", dotted=True), *curves), empty)

    def _points(self, model: Evaluation) -> tuple[Array, Array]:
        xs, ys = traced(model, self.x), traced(model, self.y)
        if self is ROC:
            return np.append(0, xs), np.append(0, ys)
        # Steps, as average precision adds them up: a straight line between two points cannot be reached.
        return np.column_stack((np.append(0, xs[:-1]), xs)).ravel(), ys.repeat(2)


ROC = Curve("ROC", "ROC", "fpr", "recall", "roc_auc", "AUC")
PR = Curve("Precision-recall", "PR", "recall", "precision", "average_precision", "AP")
