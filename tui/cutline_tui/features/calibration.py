"""The Calibration tab: whether a score means what it says."""

from collections.abc import Callable, Sequence

from cutline.base.text import amount, exact, fixed, percent
from cutline.report.figure import Marker
from cutline.report.figures.calibration import (
    bin_markers,
    calibration_figure,
    has_mean_scores,
)
from cutline.statistics.calibration import Bin, Calibration, neighbourhood
from cutline.statistics.intervals import wilson
from cutline_tui.drawing.boxes import BORDERS, box
from cutline_tui.drawing.charts import Chart
from cutline_tui.drawing.lines import Line, message, paragraph, styled
from cutline_tui.drawing.memo import remembered
from cutline_tui.drawing.tables import table, window
from cutline_tui.drawing.text import clip
from cutline_tui.state.results import Need
from cutline_tui.state.view import View
from cutline_tui.terminal.look import PlotStyle
from cutline_tui.widgets.feature import Room, Tab
from cutline_tui.widgets.page import Page, Pair
from cutline_tui.widgets.panel import Draw, Panel, Space

_CSS = "#meaning { height: 3; }"
_LONGEST_CLASS = 12
_BOTH_ENDS_FROM = 57
_FEWEST_DIGITS = 3
_MOST_DIGITS = 9


def _calibration(view: View) -> Need[Calibration]:
    model = view.model
    return Need("calibration", model, lambda _: model.calibration, patience=0.1)


def _once_calibrated(
    draw: Callable[[View, Calibration, Space], list[Line]],
) -> Draw:
    def draw_or_wait(view: View, space: Space) -> list[Line]:
        calibration = view.results.of(_calibration(view))
        if calibration is None:
            return message(view.results.excuse(_calibration(view)), space.width, space.height)
        return draw(view, calibration, space)

    return draw_or_wait


def _current_bin(view: View, bins: Sequence[Bin]) -> int:
    """The index of the bin that holds the lowest flagged score."""
    ranking = view.model.ranking
    lowest_flagged = ranking.at_or_above(view.cut)
    starts = [each.high if ranking.lower_is_positive else each.low for each in bins]
    reached = [start for start in starts if ranking.cut(start) <= lowest_flagged]
    return max(len(reached) - 1, 0)


@_once_calibrated
def _draw_meaning(view: View, calibration: Calibration, space: Space) -> list[Line]:
    sentence = paragraph(_near_the_threshold(view), space.width, most=space.height - 1)
    return [_losses(view, calibration), *sentence]


def _losses(view: View, calibration: Calibration) -> Line:
    if not has_mean_scores(calibration):
        reason = "stay in the engine" if view.model.ranking.probabilities else "are not probabilities"
        return styled(
            f" The scores {reason}, so there is no Brier score, log loss or ECE.",
            "muted",
        )
    losses = {
        "Brier": calibration.brier,
        "log loss": calibration.log_loss,
        "ECE": calibration.ece,
    }
    text = " · ".join(f"{name} {fixed(value)}" for name, value in losses.items())
    return ((f" {text}", "strong"), ("  (lower is better)", "muted"))


def _near_the_threshold(view: View) -> str:
    model = view.model
    near = neighbourhood(model.ranking, model.deployment, view.cut)
    rows = "rows" if model.whole else "weighted rows"
    sentence = (
        f"A score near {exact(view.threshold)} means {percent(near.rate)} {model.positive}, "
        f"going by the {amount(near.size)} {rows} scored {near.low:.4g} to {near.high:.4g}"
    )
    if model.whole and (interval := wilson(near.positives, near.size)):
        low, high = interval
        sentence += f" (95% CI {percent(low)} to {percent(high)})"
    return f"{sentence}."


@remembered
def _chart(calibration: Calibration, size: tuple[int, int], style: PlotStyle) -> Chart:
    return Chart(calibration_figure(calibration), *size, style)


@_once_calibrated
def _draw_reliability(view: View, calibration: Calibration, space: Space) -> list[Line]:
    markers = bin_markers(calibration)
    current = markers[_current_bin(view, calibration.bins)]
    title = styled(f"Share {clip(view.model.positive, _LONGEST_CLASS)} by score", "strong")
    legend = "dots: perfect" if has_mean_scores(calibration) else ""
    chart = _chart(calibration, space.size, space.look.plot)
    return chart.lines(title, [*markers, Marker(current.x, current.y)], corner=legend)


@_once_calibrated
def _draw_bins(view: View, calibration: Calibration, space: Space) -> list[Line]:
    current = _current_bin(view, calibration.bins)
    shown = window(current, len(calibration.bins), space.height - BORDERS - 1)
    bins = [calibration.bins[index] for index in shown]
    digits = _digits_to_tell_apart(calibration.bins)

    columns = {
        "Scores from": [_scores_in(each, digits, space.width) for each in bins],
        "Rows": [amount(each.size) for each in bins],
    }
    if has_mean_scores(calibration):
        columns["Mean"] = [fixed(each.mean_score) for each in bins]
    columns["Actual"] = [fixed(each.rate) for each in bins]

    rows = list(zip(*columns.values(), strict=True))
    body = table(list(columns), rows, current - shown.start, space.width - BORDERS)
    return box(body, space.width, space.height, "Bins of equal size")


def _digits_to_tell_apart(bins: Sequence[Bin]) -> int:
    for digits in range(_FEWEST_DIGITS, _MOST_DIGITS):
        if len({f"{each.low:.{digits}g}" for each in bins}) == len(bins):
            return digits
    return _MOST_DIGITS


def _scores_in(scores: Bin, digits: int, width: int) -> str:
    low = f"{scores.low:.{digits}g}"
    return f"{low} to {scores.high:.{digits}g}" if width >= _BOTH_ENDS_FROM else low


def _page() -> Page:
    return Page(
        Panel(_draw_meaning, id="meaning"),
        Pair(Panel(_draw_reliability), Panel(_draw_bins)),
    )


def _needs(view: View, room: Room) -> list[Need[object]]:
    return [_calibration(view)]


TAB = Tab("Calibration", _page, _CSS, needs=_needs)
