"""The Compare tab: several models side by side, each at its own threshold."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from textual.geometry import Offset, Size

from cutline.base.progress import Progress
from cutline.base.text import exact, fixed, p_value, rate, rate_span
from cutline.columns.reading import marked_lower
from cutline.metrics.table import METRICS
from cutline.report.figure import Mark
from cutline.report.figures.curves import MODEL_LETTERS, Curve
from cutline.statistics.comparison import Comparison, OnlyRight, Pairs
from cutline.study.study import Study
from cutline_tui.drawing.charts import Chart, colour_role
from cutline_tui.drawing.curves import curve_chart
from cutline_tui.drawing.lines import Line, fit, message, styled
from cutline_tui.drawing.tables import aligned, pointer_and_role
from cutline_tui.drawing.text import clip
from cutline_tui.features import generate, goal, zoom
from cutline_tui.state.results import Need
from cutline_tui.state.view import View
from cutline_tui.widgets.column_options import column_options, without_ids
from cutline_tui.widgets.curves import both_curves
from cutline_tui.widgets.dialogs import Choice, Option
from cutline_tui.widgets.feature import (
    CHOOSE,
    ENTER,
    Hint,
    Host,
    Key,
    Room,
    Selection,
    Tab,
    TabHelp,
    changing,
)
from cutline_tui.widgets.page import Page
from cutline_tui.widgets.panel import Panel, Space

ModelPair = tuple[int, int]
"""The indexes of two models, the lower first."""

_ALONE = (
    "There is one model, so nothing to compare.\n\n"
    "Press f to add another score column, or g to generate data with two models. "
    "To compare files, name them all when you start cutline."
)
_ALONE_AND_GENERATED = "There is one model, so nothing to compare.\n\nPress Enter to score the same rows with a second."
_SIGNIFICANCE = 0.05
_ALONE_HEIGHT = 15
_LINES_FOR_A_TEST = 3
_SCREEN_ROWS_BEFORE_TESTS = 20
_SCREEN_ROWS_FOR_A_TEST = 6  # Twice its lines, so that the curves grow too.

_METRIC_TITLES = {"precision": "Prec.", "recall": "Recall", "fpr": "FPR"}
_SIDES = {">=": "≥ ", "<=": "≤ "}
_WIDE_FROM = 100
_FIGURES_WIDTH = 66
_WIDE_FIGURES_WIDTH = 84
_SHORTEST_NAME = 6
_THRESHOLD_WIDTH = 9  # So that the columns hold still as a threshold gains digits.


# What is computed


def _tests(view: View) -> Need[dict[ModelPair, Comparison]]:
    return Need(
        "tests",
        view.study.models,
        partial(_test_every_pair, view.study),
        patience=0.05,
    )


def _test_every_pair(study: Study, progress: Progress) -> dict[ModelPair, Comparison]:
    for model in study.models:
        _ = model.roc_auc_interval  # The table shows these once the tests have arrived.
    return study.comparisons(progress)


def _only_right(view: View, pair: ModelPair, rows: Pairs) -> Need[OnlyRight]:
    cuts = [view.with_model(index).cut for index in pair]
    return Need(
        f"only right {pair}",
        (rows, *cuts),
        lambda _: rows.only_right(*cuts),
        patience=0.004,
    )


def _tested_pairs(view: View, screen: Size) -> list[ModelPair]:
    """The active model against each of the others, as far as there is room."""
    count = len(view.study.models)
    room = max(
        (screen.height - _SCREEN_ROWS_BEFORE_TESTS) // _SCREEN_ROWS_FOR_A_TEST,
        1,
    )
    active = view.active
    rivals = [(active + step) % count for step in range(1, count)]
    return [(min(active, rival), max(active, rival)) for rival in rivals[:room]]


def _needs(view: View, room: Room) -> Iterator[Need[object]]:
    if not view.has_several_models:
        return
    yield _tests(view)
    if tests := view.results.of(_tests(view)):
        for pair in _tested_pairs(view, room.screen):
            if (rows := tests[pair].pairs) is not None:
                yield _only_right(view, pair, rows)


# What is drawn


class _ComparePage(Page):
    def __init__(self) -> None:
        self._table = Panel(_draw_table, point_at=_point_at_model)
        self._curves = both_curves(_chart, _draw_curves)
        super().__init__(self._table, self._curves)

    def arrange_for(self, view: View, screen: Size, height: int) -> None:
        self._curves.display = view.has_several_models
        if view.has_several_models:
            test_lines = _LINES_FOR_A_TEST * len(_tested_pairs(view, screen))
            self._table.styles.height = 1 + len(view.study.models) + test_lines
        else:
            self._table.styles.height = _ALONE_HEIGHT


def _draw_table(view: View, space: Space) -> list[Line]:
    if not view.has_several_models:
        return message(_ALONE_AND_GENERATED if generate.recipe_of(view) else _ALONE, space.width, space.height)
    tests = view.results.of(_tests(view))
    figures = _figures(view, space.width, tested=tests is not None)
    header, *rows = map("".join, aligned(figures))

    lines = [styled(f"    {header}", "muted")]
    for index, row in enumerate(rows):
        pointer, role = pointer_and_role(index == view.active)
        letter = (
            f"{pointer} {MODEL_LETTERS[index]} ",
            f"{role} {colour_role(index)} strong",
        )
        lines.append(fit((letter, (row, role)), space.width, (" ", role)))

    if tests is None:
        return [
            *lines,
            styled(f" {view.results.excuse(_tests(view))}", "muted"),
        ]
    for pair in _tested_pairs(view, space.screen):
        lines.append(_verdict(pair, tests[pair]))
        lines.append(styled(f" {_method(tests[pair])}", "muted"))
        lines.append(styled(f" {_disagreements(view, pair, tests[pair])}", "muted"))
    return lines


def _figures(view: View, width: int, tested: bool) -> list[list[str]]:
    """A header, and a row for each model."""
    titles = dict(_METRIC_TITLES)
    name_width = width - _FIGURES_WIDTH
    if width >= _WIDE_FROM:
        overall = METRICS["cost" if view.has_costs else "f1"]
        titles[overall.name] = overall.label
        name_width = width - _WIDE_FIGURES_WIDTH

    rules = view.decision.rules
    opposed = len({rule.lower_is_positive for rule in rules}) > 1
    rows = [["", "Threshold", "AUC", "95% CI", "AP", *titles.values()]]
    for index, model in enumerate(view.study.models):
        point = view.decision.point(index)
        side = _SIDES[rules[index].operator] if opposed else ""
        row = [
            clip(view.study.names[index], max(name_width, _SHORTEST_NAME)),
            f"{side}{exact(point.threshold)}".rjust(_THRESHOLD_WIDTH),
            rate(model.roc_auc),
            rate_span(model.roc_auc_interval, model.roc_auc) if tested else "",
            rate(model.average_precision),
        ]
        rows.append(row + [METRICS[name].show(point[name]) for name in titles])
    return rows


def _verdict(pair: ModelPair, test: Comparison) -> Line:
    """In plain words, and then in figures."""
    first, second = (MODEL_LETTERS[index] for index in pair)
    figures = f"AUC {first} − {second} = {rate(test.difference)}"
    if test.interval:
        low, high = test.interval
        figures += f" ({rate(low)} to {rate(high)})"
    if test.p is None or test.difference is None:
        words = "Not tested."
    elif test.p >= _SIGNIFICANCE:
        words = "No difference beyond noise."
    else:
        better, worse = (first, second) if test.difference > 0 else (second, first)
        words = f"{better} ranks better than {worse}, beyond noise."
    return ((f" {words}", "strong"), (f" {figures}", "text"))


def _method(test: Comparison) -> str:
    method = test.method
    if test.pairs is not None and test.pairs.by:
        method = method.replace(f" by {test.pairs.by}", "", 1)  # The next line has more room for that.
    return f"{method}: z {fixed(test.z, 2)}, p {p_value(test.p)}" if test.interval else method


def _disagreements(view: View, pair: ModelPair, test: Comparison) -> str:
    if test.paired is False:
        return "Rows are not known to be the same. To pair them, pass --join-on KEY."
    if test.pairs is None:
        return ""
    counts = view.results.of(_only_right(view, pair, test.pairs))
    first_count, second_count = [f"{count:,}" for count in counts] if counts else ["…", "…"]
    first, second = (MODEL_LETTERS[index] for index in pair)
    rows = test.pairs.rows
    matched = f" paired by {test.pairs.by}" if test.pairs.by else ""
    return f"Of {rows:,} rows{matched}, only {first} is right on {first_count} and only {second} on {second_count}."


def _chart(curve: Curve, view: View, space: Space) -> Chart:
    return curve_chart(
        curve,
        view.study.models,
        space.size,
        space.look.plot,
        view.zoom,
        view.active,
    )


def _draw_curves(curve: Curve, view: View, space: Space) -> list[Line]:
    title = [(curve.name, "strong"), (" ·", "muted")]
    markers = []
    for index in range(len(view.study.models)):
        title.append((f" {MODEL_LETTERS[index]}", f"{colour_role(index)} strong"))
        markers.append(curve.marker(view.decision.point(index), Mark.OTHER_MODEL, colour=index))
    markers.append(curve.marker(view.point))
    return _chart(curve, view, space).lines(tuple(title), markers)


# What the user does


def _point_at_model(view: View, space: Space, cell: Offset) -> View:
    index = cell.y - 1
    return view.with_model(index) if 0 <= index < len(view.study.models) else view


def _next_model(view: View, step: int = 1) -> View:
    """By one model, however large the step."""
    return view.with_model(view.active + (1 if step > 0 else -1))


async def _ask_for_another(host: Host) -> None:
    view = host.view
    reading = view.dataset.reading
    readings = view.study.readings
    scores = tuple(dict.fromkeys(score for each in readings for score in each.spelled_out(view.options).score))

    async def add(column: str) -> None:
        options = replace(reading.spelled_out(view.options), score=(*scores, column))
        await host.session.open(view.study.request, options)

    used = {reading.label, *(score for each in readings for score in each.saved_scores)}
    columns = [each for each in without_ids(view.dataset.previews) if each.numeric and each.name not in used]
    if not columns:
        host.say("No other column holds numbers. To compare two files, start with: cutline FIRST SECOND")
        return
    hint = "Which column holds another score for the same rows?"
    answers = column_options(columns, add)
    if not view.options.lower_is_positive:
        for column in columns:
            marked = marked_lower(column.name, reading.columns)
            answers.append(Option(f"{column.name}, with low values flagged", partial(add, marked)))
    await host.ask(Choice("Add a model", hint, answers))


async def _add_a_second(host: Host) -> None:
    if host.view.has_several_models:
        return
    if generate.recipe_of(host.view):
        await generate.add_model(host)
    else:
        await _ask_for_another(host)


_SECOND = ENTER.meaning("add a second model", _add_a_second, "add a model")
NEXT_MODEL = Key("m", "Next model", changing(_next_model), "model")
_ADD = CHOOSE.meaning("a model to add", _ask_for_another, "add")


def _hints(view: View, screen: Size) -> Iterator[Hint]:
    if view.has_several_models:
        yield NEXT_MODEL.hint
        yield goal.KEY.hint
        yield zoom.KEY.hint
    elif generate.recipe_of(view):
        yield _SECOND.hint
        return
    yield _ADD.hint


_HELP = TabHelp(
    "Several models on the same curves, each with a letter and its own threshold.\n\n"
    "AUC is the chance that a model ranks a random {positive} row ahead of a random {negative} row. AP is its "
    "average precision, which says more when {positive} is rare. Neither depends on the threshold.\n\n"
    "If the interval of a difference in AUC includes 0, these rows cannot tell the two models apart. Scores of "
    "two models need not mean the same, so compare them under one goal, not at one threshold.",
    keys=[
        ("f", "Add a model from another column"),
        ("m", "Go to the next model"),
        ("← →", "Move that model's threshold"),
        ("b", "Give that model its best threshold for a goal"),
        ("z", "Zoom to where false alarms are few"),
    ],
)

TAB = Tab(
    "Compare",
    _ComparePage,
    needs=_needs,
    hints=_hints,
    selection=Selection("model", _next_model),
    help=_HELP,
    keys=[_ADD, _SECOND],
)
