"""The decision record as plain text, with the two plots."""

from cutline.base.text import inert
from cutline.report.record import Record
from cutline.report.sections import sections_of
from cutline.study.decision import Decision
from cutline_tui.charts import Canvas
from cutline_tui.curve_charts import PR, ROC
from cutline_tui.lines import aligned, plain
from cutline_tui.look import Look, as_ascii

_PLOT_SIZE = (40, 14)


def as_text(record: Record, decision: Decision, look: Look) -> str:
    blocks = []
    for section in sections_of(record):
        rows = [inert(text) for text in (section.title, *section.sentences) if text]
        if section.table:
            rows += ["  " + "".join(row).rstrip() for row in aligned(section.table)]
        if section.plots_of is not None:
            model = decision.study.models[section.plots_of]
            point = model.at(decision.thresholds[section.plots_of])
            plots = [
                Canvas(curve.chart([model]), *_PLOT_SIZE, look.plot).lines(
                    curve.title(model, _PLOT_SIZE[0]), [curve.marker(point)]
                )
                for curve in (ROC, PR)
            ]
            rows += ["", *(plain(roc) + plain(pr) for roc, pr in zip(*plots, strict=True))]
        blocks.append("\n".join(rows))
    text = "\n\n".join(blocks)
    text = as_ascii(text) if look.ascii_only else text
    return text + (f"\n\n{record.command}\n" if record.command else "\n")
