"""Whether a score means what it says."""

import numpy as np
from textual.app import ComposeResult
from textual.containers import Container

from cutline.base.text import amount, exact, fixed, percent
from cutline.statistics.calibration import Calibration, neighbourhood
from cutline.statistics.intervals import wilson
from cutline_tui.charts import Axis, Chart, Marker, Series
from cutline_tui.lines import Line, box, clip, message, paragraph, table, window
from cutline_tui.state import View
from cutline_tui.tabs import Tab
from cutline_tui.widgets.curves import ChartPanel


class _CalibrationPanel(ChartPanel):
    def draw(self, view: View, width: int, height: int) -> list[Line]:
        model = view.model
        job = self.host.background.get("calibration", model, lambda _: model.calibration, patience=0.1)
        if job is None or (calibration := job.result) is None:
            return message("Working…", width, height)
        # The bin that holds the lowest flagged score.
        sign, cut = model.ranking.sign, model.ranking.at_or_above(view.cut)
        starts = [model.ranking.cut(each.low if sign > 0 else each.high) for each in calibration.bins]
        return self.draw_bins(view, calibration, max(sum(start <= cut for start in starts) - 1, 0), width, height)

    def draw_bins(self, view: View, calibration: Calibration, current: int, width: int, height: int) -> list[Line]:
        raise NotImplementedError


class Meaning(_CalibrationPanel):
    def draw_bins(self, view: View, calibration: Calibration, current: int, width: int, height: int) -> list[Line]:
        model = view.model
        near = neighbourhood(model.ranking, model.deployment, view.cut)
        sentence = (
            f"A score near {exact(view.threshold)} means {percent(near.rate)} {model.positive}, "
            f"going by the {amount(near.size)} rows scored {near.low:.4g} to {near.high:.4g}"
        )
        if model.whole and (ends := wilson(near.positives, near.size)):
            sentence += f" (95% CI {percent(ends[0])} to {percent(ends[1])})"
        if calibration.ece is not None:
            named = {"Brier": calibration.brier, "log loss": calibration.log_loss, "ECE": calibration.ece}
            losses = " " + " · ".join(f"{name} {fixed(value)}" for name, value in named.items())
            first: Line = ((losses, "strong"), ("  (lower is better)", "muted"))
        else:
            reason = "stay in the engine" if model.ranking.probabilities else "are not probabilities"
            first = ((f" The scores {reason}, so there is no Brier score, log loss or ECE.", "muted"),)
        return [first, *paragraph(f"{sentence}.", width, most=height - 1)]


class Reliability(_CalibrationPanel):
    def draw_bins(self, view: View, calibration: Calibration, current: int, width: int, height: int) -> list[Line]:
        bins, scored = calibration.bins, calibration.ece is not None
        xs = np.array([each.mean_score for each in bins] if scored else np.arange(1, len(bins) + 1), np.float64)
        ys = np.array([each.rate for each in bins])

        def chart() -> Chart:
            line = Series(xs, ys, "model0")
            if not scored:
                return Chart(Axis.linear(0, len(bins), "score band"), Axis.linear(0, ys.max()), (line,))
            top = max(xs.max(), ys.max())
            x, y = (Axis.unit(name) if top > 0.5 else Axis.linear(0, top, name) for name in ("mean score", ""))
            return Chart(x, y, (Series(np.array([0.0, 1]), np.array([0.0, 1]), "muted", dotted=True), line))

        markers = [
            *(Marker(x, y, "○", "model0") for x, y in zip(xs, ys, strict=True)),
            Marker(xs[current], ys[current]),
        ]
        title = f"Share {clip(view.model.positive, 12)} by score"
        return self.canvas(view.model, chart).lines(((title, "strong"),), markers, note="dots: perfect" * scored)


class BinTable(_CalibrationPanel):
    def draw_bins(self, view: View, calibration: Calibration, current: int, width: int, height: int) -> list[Line]:
        bins, scored = calibration.bins, calibration.ece is not None
        shown = window(current, len(bins), height - 3)
        digits = next((d for d in range(3, 9) if len({f"{each.low:.{d}g}" for each in bins}) == len(bins)), 9)
        rows = [["Scores from", "Rows", *["Mean"] * scored, "Actual"]]
        for each in (bins[index] for index in shown):
            ends = f"{each.low:.{digits}g}" + (f" to {each.high:.{digits}g}" if width > 56 else "")
            rows.append([ends, amount(each.size), *[fixed(each.mean_score)] * scored, fixed(each.rate)])
        body = table(rows, current - shown.start + 1, width - 2)
        return box(body, width, height, "Bins of equal size")


class CalibrationTab(Tab):
    def __init__(self) -> None:
        super().__init__(classes="stacks")
        self.panels = Meaning(), Reliability(), BinTable()

    def compose(self) -> ComposeResult:
        yield self.panels[0]
        yield Container(*self.panels[1:], classes="pair")
