"""The ROC and precision-recall charts, as the app and the text report both draw them."""

from cutline.base.text import rate
from cutline.evaluation import Evaluation
from cutline.report.figures.curves import Curve, curve_figure
from cutline_tui.drawing.charts import Chart
from cutline_tui.drawing.lines import Line
from cutline_tui.drawing.memo import remembered
from cutline_tui.terminal.look import PlotStyle

_ROOM_BESIDE_THE_NAME = 22


@remembered
def curve_chart(
    curve: Curve,
    models: tuple[Evaluation, ...],
    size: tuple[int, int],
    style: PlotStyle,
    zoom: bool = False,
    active: int = 0,
) -> Chart:
    """One curve for each model, with the active model's on top."""
    return Chart(curve_figure(curve, models, zoom, active), *size, style)


def curve_title(curve: Curve, model: Evaluation, width: int) -> Line:
    """The curve's name, shortened if need be, and the area under it."""
    has_room = width > len(curve.name) + _ROOM_BESIDE_THE_NAME
    name = curve.name if has_room else curve.short_name
    area = f"{curve.area_name} {rate(curve.area_of(model))}"
    return ((name, "strong"), (" · ", "muted"), (area, "strong"))
