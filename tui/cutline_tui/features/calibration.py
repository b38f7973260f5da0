"""The Calibration tab: whether a score means what it says."""

import math
from collections.abc import Callable, Sequence

from cutline.base.text import amount, exact, fixed, percent, quoted, rate, rate_places
from cutline.evaluation import Evaluation
from cutline.report.figures.calibration import calibration_figure, threshold_marker
from cutline.statistics.calibration import Bin, Calibration, neighbourhood, step_bin
from cutline.statistics.shares import wilson
from cutline_tui.drawing.boxes import BORDERS, box
from cutline_tui.drawing.charts import Chart
from cutline_tui.drawing.lines import Line, message, paragraph, styled
from cutline_tui.drawing.memo import remembered
from cutline_tui.drawing.tables import table, window
from cutline_tui.drawing.text import clip
from cutline_tui.state.results import Need
from cutline_tui.state.view import View
from cutline_tui.terminal.look import PlotStyle
from cutline_tui.widgets.feature import Room, Tab, TabHelp
from cutline_tui.widgets.page import Page, Pair
from cutline_tui.widgets.panel import Draw, Panel, Space

_CSS = """
#meaning { height: 2; }
.-narrow #meaning { height: 3; }
#fit { width: 5fr; }
#details { width: 4fr; }
.-narrow #fit, .-narrow #details { width: 1fr; }
"""
_LONGEST_CLASS = 12
_LONGEST_CLASS_IN_A_SENTENCE = 20
_BOTH_ENDS_FROM = 46
_LONG_WORDS_FROM = 52
_FEWEST_DIGITS = 3
_MOST_DIGITS = 9
_FEWEST_PLACES = 3
_MOST_PLACES = 6
_SMALLEST_TABLE = 4  # Its frame, its header and one step.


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


# The sentence


def _draw_meaning(view: View, space: Space) -> list[Line]:
    model = view.model
    near = neighbourhood(model.ranking, model.deployment, view.cut)
    rows = "rows" if model.whole else "weighted rows"
    positive = quoted(model.positive, _LONGEST_CLASS_IN_A_SENTENCE)
    sentence = (
        f"Near a score of {exact(view.threshold)}, {percent(near.rate)} are labelled {positive}"
        f"{_interval(model, near)}, going by the {amount(near.size)} {rows} scored {near.low:.4g} to {near.high:.4g}."
    )
    return paragraph(sentence, space.width, most=space.height)


def _interval(model: Evaluation, near: Bin) -> str:
    counts_independent_rows = model.whole and model.ranking.clusters is None
    interval = wilson(near.positives, near.size) if counts_independent_rows else None
    if interval is None:
        return ""
    low, high = interval
    return f" (95% CI {percent(low)} to {percent(high)})"


# The curve


@remembered
def _chart(model: Evaluation, size: tuple[int, int], style: PlotStyle) -> Chart:
    return Chart(calibration_figure(model), *size, style)


@_once_calibrated
def _draw_fit(view: View, calibration: Calibration, space: Space) -> list[Line]:
    model = view.model
    title = styled(f'Share "{clip(model.positive, _LONGEST_CLASS)}"', "strong")
    legend = "dots: perfect" if model.ranking.probabilities else ""
    chart = _chart(model, space.size, space.look.plot)
    return chart.lines(title, [threshold_marker(model, view.threshold)], view.threshold, legend)


# The Brier score, and the steps


@_once_calibrated
def _draw_details(view: View, calibration: Calibration, space: Space) -> list[Line]:
    losses = _losses(view.model, calibration, space.width)
    room = space.height - len(losses)
    if room < _SMALLEST_TABLE:
        return losses
    return [*losses, *_steps(view, calibration, space.width, room)]


def _losses(model: Evaluation, calibration: Calibration, width: int) -> list[Line]:
    if calibration.uncertainty is None:
        reason = "stay in the engine" if model.ranking.probabilities else "are not probabilities"
        body = paragraph(f"None, because the scores {reason}.", width - BORDERS, "muted")
        return box(body, width, len(body) + BORDERS, "Brier score")

    terms = (
        (" ", calibration.uncertainty, "with no model", "uncertainty"),
        ("−", calibration.discrimination, "won by ranking", "discrimination"),
        ("+", calibration.miscalibration, "lost to wrong odds", "miscalibration"),
    )
    # The terms are a sum, so they share the decimals of whichever needs the most.
    values = [calibration.brier, *(value for _, value, _, _ in terms)]
    places = max(_places_for(calibration.uncertainty), *(rate_places(value or 0) for value in values))
    body = []
    for sign, value, meaning, name in terms:
        aside = f" ({name})" if width >= _LONG_WORDS_FROM else ""
        body.append(((f" {sign} {fixed(value, places)} {meaning}", "text"), (aside, "muted")))
    title = f"Brier score {fixed(calibration.brier, places)}"
    others = f"log loss {rate(calibration.log_loss)} · ECE {rate(calibration.ece)}"
    return box(body, width, len(body) + BORDERS, title, "lower is better", others)


def _places_for(uncertainty: float) -> int:
    """Enough for three digits of it, since every term is tiny where positives are rare."""
    if not uncertainty:
        return _FEWEST_PLACES
    first_digit = -math.floor(math.log10(uncertainty))
    return min(first_digit + _FEWEST_DIGITS - 1, _MOST_PLACES)


def _steps(view: View, calibration: Calibration, width: int, height: int) -> list[Line]:
    model, fit = view.model, calibration.isotonic
    current = fit.step_at(view.cut)
    shown = window(current, len(fit.cuts), height - BORDERS - 1)
    steps = [step_bin(model.ranking, model.deployment, fit, index) for index in shown]
    digits = _digits_to_tell_apart(steps)

    both_ends = width >= _BOTH_ENDS_FROM
    header = ("Scores" if both_ends else "From score", "Rows" if model.whole else "Weight", "Share")
    rows = [(_scores_in(each, digits, both_ends), amount(each.size), percent(each.rate)) for each in steps]
    body = table(header, rows, current - shown.start, width - BORDERS)
    return box(body, width, height, "Isotonic steps", f"{current + 1:,} of {len(fit.cuts):,}")


def _digits_to_tell_apart(steps: Sequence[Bin]) -> int:
    for digits in range(_FEWEST_DIGITS, _MOST_DIGITS):
        if len({f"{each.low:.{digits}g}" for each in steps}) == len(steps):
            return digits
    return _MOST_DIGITS


def _scores_in(step: Bin, digits: int, both_ends: bool) -> str:
    low, high = (f"{score:.{digits}g}" for score in (step.low, step.high))
    return f"{low} to {high}" if both_ends and high != low else low


def _page() -> Page:
    return Page(
        Panel(_draw_meaning, id="meaning"),
        Pair(Panel(_draw_fit, id="fit"), Panel(_draw_details, id="details")),
    )


def _needs(view: View, room: Room) -> list[Need[object]]:
    return [_calibration(view)]


_HELP = TabHelp(
    "Whether {score} can be read as a probability. If it can, then of the rows that score 0.8, about 80% are "
    "{positive}.\n\n"
    "The curve is the share of rows that really are {positive} at each score, fitted in steps that never turn "
    "back (isotonic regression). For probabilities the dots are perfect: above them scores are too low, and "
    "below, too high.\n\n"
    "The Brier score is the mean squared error, so lower is better. It starts at that of having no model, falls "
    "with good ranking, and rises with wrong odds. A model with wrong odds can still rank well, and have a good "
    "threshold.",
    keys=[
        ("← →", "Move the threshold, and read what a score there means"),
        ("t", "Type a score to look at"),
        ("$", "Set the real prevalence, which changes what scores mean"),
        ("m", "Go to the next model, if there are several"),
        ("b", "Find the best threshold for a goal"),
    ],
)

TAB = Tab("Calibration", _page, _CSS, needs=_needs, help=_HELP)
