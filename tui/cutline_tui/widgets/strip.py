"""The rule, and both classes' histograms with a cursor at the threshold."""

import numpy as np

from cutline.base.text import amount, exact, percent
from cutline.evaluation import Evaluation
from cutline_tui.charts import tick_row
from cutline_tui.curve_charts import LETTERS
from cutline_tui.lines import Line, cells, clip, left, spread, width_of
from cutline_tui.score_axis import score_axis
from cutline_tui.state import View
from cutline_tui.widgets.panel import Panel

_BLOCKS = " ▁▂▃▄▅▆▇█"


class ThresholdStrip(Panel):
    _histograms: tuple[object, list[list[str]], str] = (None, [], "")

    def _margin(self, model: Evaluation) -> int:
        return min(max(cells(model.positive), cells(model.negative)), 12, self.outer_size.width // 4) + 2

    def _columns(self, model: Evaluation) -> int:
        return max(self.outer_size.width - self._margin(model) - 1, 2)

    def draw(self, view: View, width: int, height: int) -> list[Line]:
        model = view.model
        margin, columns, axis = self._margin(model), self._columns(model), score_axis(model)
        if self._histograms[0] != (key := (axis, width, height)):
            ticks = tick_row(axis.axis().ticks, columns, " ", "" if axis.even else "spaced by rank")
            self._histograms = key, _histograms(model, columns, max((height - 2) // 2, 1)), ticks
        cursor = round(float(axis.position(view.threshold)) * (columns - 1))
        lines = [self._rule(view, width, axis.even or height > 3)]
        for name, role, rows in zip(
            (model.positive, model.negative), ("positive", "negative"), self._histograms[1], strict=True
        ):
            for index, row in enumerate(rows):
                label = left(name if index == len(rows) - 1 else "", margin - 2)
                lines.append(((f" {label} ", role), (row[:cursor], role), ("┃", "accent"), (row[cursor + 1 :], role)))
        return [*lines, ((" " * margin + self._histograms[2], "muted"),)]

    def _rule(self, view: View, width: int, scale_is_plain: bool) -> Line:
        model, point = view.model, view.point
        letter = f"{LETTERS[view.active]}: " if len(view.study.models) > 1 else ""
        bound = self.host.look.rule(f" {view.decision.rules[view.active].operator} ") + exact(view.threshold)
        rule: Line = (
            (" Threshold  " if width >= 72 else " ", "muted"),
            (letter + clip(model.name, max(width // 4, 6)), "text"),
            (bound, "accent"),
            (f" → {clip(model.positive, 16)}", "text"),
        )
        unit = "" if model.ranking.weighted else " row" if point.flagged == 1 else " rows"
        count, share = amount(point.flagged), percent(point.flag_rate)
        scale = "" if scale_is_plain else "rank scale · "
        choices = (f" {scale}flags {count}{unit} ({share}) ", f" {scale}flags {share} ", "")
        flags = next(text for text in choices if not text or width_of(rule) + len(text) <= width)
        return spread(rule, ((flags, "muted"),), width)

    def pointed_at(self, view: View, x: int, y: int) -> View:
        position = (x - self._margin(view.model)) / (self._columns(view.model) - 1)
        return view.at_cut(view.model.ranking.cut(float(score_axis(view.model).score(position))))


def _histograms(model: Evaluation, columns: int, height: int) -> list[list[str]]:
    """Each class to its own scale, with square-root heights so that thin tails show."""
    ranking = model.ranking
    edges = ranking.sign * score_axis(model).score((np.arange(1, columns) - 0.5) / (columns - 1))
    found = []
    for side in ranking.classes:
        with np.errstate(over="ignore"):
            above = side.mass_at_least(edges[:: ranking.sign])
        masses = np.maximum(-np.diff(above, prepend=side.mass, append=0), 0)[:: ranking.sign]
        eighths = np.ceil(np.sqrt(masses / (masses.max() or 1)) * (8 * height - 1)).astype(int)
        found.append(["".join(_BLOCKS[n] for n in (eighths - 8 * row).clip(0, 8)) for row in reversed(range(height))])
    return found
