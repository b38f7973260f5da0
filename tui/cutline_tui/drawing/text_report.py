"""A decision as plain text: the whole report with its two plots, and the few lines that are printed on quitting."""

from textwrap import wrap

from cutline.base.text import amount, class_in_words, exact, inert, rate
from cutline.evaluation import Evaluation
from cutline.metrics.counts import CELLS
from cutline.metrics.point import Point
from cutline.metrics.table import METRICS
from cutline.report.command import command_for
from cutline.report.figures.curves import PR, ROC
from cutline.report.record import Record
from cutline.report.section import Section
from cutline.report.sections import sections_of
from cutline.study.decision import Decision
from cutline_tui.drawing.curves import curve_chart, curve_title
from cutline_tui.drawing.lines import plain
from cutline_tui.drawing.tables import aligned
from cutline_tui.terminal.look import Look, as_ascii

_PLOT_WIDTH = 40
_PLOT_HEIGHT = 14
_HEADLINE_METRICS = ("precision", "recall", "f1", "fpr")


def as_text(record: Record, decision: Decision, look: Look) -> str:
    """The report, ending in the command that reproduces it."""
    blocks = ["\n".join(_section(section, decision, look)) for section in sections_of(record)]
    if look.ascii_only:
        blocks = [as_ascii(block) for block in blocks]
    # The command must run as printed, so it takes no stand-ins.
    if record.command:
        blocks.append(record.command)
    return "\n\n".join(blocks) + "\n"


def _section(section: Section, decision: Decision, look: Look) -> list[str]:
    rows = [inert(text) for text in (section.title, *section.sentences) if text]
    if section.is_prose:
        rows[1:] = [line for row in rows[1:] for line in wrap(row, 2 * _PLOT_WIDTH, subsequent_indent="  ")]
    if section.table:
        rows += ["  " + "".join(row).rstrip() for row in aligned(section.table)]
    if section.plots_of is not None:
        model = decision.study.models[section.plots_of]
        rows += ["", *_plots(model, decision.point(section.plots_of), look)]
    return rows


def _plots(model: Evaluation, point: Point, look: Look) -> list[str]:
    plots = []
    for curve in (ROC, PR):
        chart = curve_chart(curve, (model,), (_PLOT_WIDTH, _PLOT_HEIGHT), look.plot)
        plots.append(chart.lines(curve_title(curve, model, _PLOT_WIDTH), [curve.marker(point)]))
    return [plain(roc + pr) for roc, pr in zip(*plots, strict=True)]


def farewell(decision: Decision) -> str:
    """Each model's rule, counts and headline metrics, and the command that reproduces them."""
    rows = []
    for index, model in enumerate(decision.study.models):
        point = decision.point(index)
        counts = "  ".join(f"{cell.upper()} {amount(point[cell])}" for cell in CELLS)
        whose = model.source if model.name == model.score else f"{model.name} in {model.source}"
        if not model.whole:
            counts += f" ({model.unit_of(None)})"
        rows.append(f"{decision.rules[index]} means {class_in_words(model.positive, model.label)} ({whose}): {counts}")
        rows.append(_headline(model, point))
        if band := decision.band(index):
            found = f"{amount(band.positives)} of them {class_in_words(model.positive, model.label)}"
            rows.append(f"Review from {exact(band.loose.threshold)}: {amount(band.size)} more, {found}")
    if command := command_for(decision):
        rows.append(command)
    return "\n".join(map(inert, rows))


def _headline(model: Evaluation, point: Point) -> str:
    metrics = [METRICS[name] for name in _HEADLINE_METRICS]
    if point["cost"] is not None:
        metrics.append(METRICS["cost"])
    figures = [f"{metric.label} {metric.show(point.value(metric))}" for metric in metrics]
    figures += [f"{curve.area_name} {rate(curve.area_of(model))}" for curve in (ROC, PR)]
    return "  ".join(figures)
