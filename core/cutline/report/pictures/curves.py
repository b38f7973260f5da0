"""The ROC or the precision-recall curve of every model, with its cuts and the baseline on it."""

from collections.abc import Sequence

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from cutline.base.text import exact, rate
from cutline.metrics.point import Point
from cutline.report.exhibit import Exhibit
from cutline.report.figures.curves import MODEL_LETTERS, Curve, curve_figure
from cutline.report.pictures import style
from cutline.report.pictures.lettering import fitted

_LONGEST_NAME = 26
_LIMITS = (-0.02, 1.02)
_BELOW_THE_AXIS = (0, -0.17)


def draw_curves(axes: Axes, curve: Curve, exhibits: Sequence[Exhibit]) -> None:
    figures = [curve_figure(curve, [exhibit.model]) for exhibit in exhibits]
    first = figures[0]
    axes.set(title=curve.name, xlabel=first.x.title, ylabel=first.y.title, xlim=_LIMITS, ylim=_LIMITS)
    axes.grid(color=style.FAINT, linewidth=0.5)
    if all(figure.why_empty for figure in figures):
        axes.text(0.5, 0.5, fitted(first.why_empty, 2 * _LONGEST_NAME), fontsize=style.SMALL, ha="center")
        return

    key: list[Artist] = []
    for index, (exhibit, figure) in enumerate(zip(exhibits, figures, strict=True)):
        colour = style.MODEL_COLOURS[index]
        line: style.Style = {"color": colour, "linestyle": style.MODEL_DASHES[index], "linewidth": 1.4}
        for series in figure.series:
            axes.plot(series.xs, series.ys, **(style.REFERENCE if series.colour is None else line))
        letter = f"{MODEL_LETTERS[index]}: " if len(exhibits) > 1 else ""
        area = f"{curve.area_name} {rate(curve.area_of(exhibit.model))}"
        key.append(Line2D([], [], label=f"{letter}{fitted(exhibit.name, _LONGEST_NAME)}, {area}", **line))
        _mark(axes, curve, exhibit.point, style.THRESHOLD_MARK | {"color": colour})
        if exhibit.band:
            _mark(axes, curve, exhibit.band.loose, style.REVIEW_MARK | {"color": colour})

    key.append(Line2D([], [], label="Threshold", color=style.MUTED, **style.THRESHOLD_MARK))
    if any(exhibit.band for exhibit in exhibits):
        key.append(Line2D([], [], label="Review cut", color=style.MUTED, **style.REVIEW_MARK))
    key += _mark_baselines(axes, curve, exhibits)
    key.append(Line2D([], [], label="Chance", **style.REFERENCE))
    # Given apart from their lines, or a name that starts with an underscore would be left out.
    labels = [str(entry.get_label()) for entry in key]
    axes.legend(key, labels, loc="upper left", bbox_to_anchor=_BELOW_THE_AXIS, handlelength=3, borderpad=0)


def _mark_baselines(axes: Axes, curve: Curve, exhibits: Sequence[Exhibit]) -> list[Artist]:
    """A saved record may hold one for each model."""
    baselines = {exhibit.baseline.name: exhibit.baseline for exhibit in exhibits if exhibit.baseline}
    key: list[Artist] = []
    for name, baseline in baselines.items():
        _mark(axes, curve, baseline.point, style.BASELINE_MARK)
        rule = f"{fitted(name, _LONGEST_NAME)} {baseline.rule.operator} {exact(baseline.rule.threshold)}"
        key.append(Line2D([], [], label=f"Baseline: {rule}", **style.BASELINE_MARK))
    return key


def _mark(axes: Axes, curve: Curve, point: Point, look: style.Style) -> None:
    marker = curve.marker(point)
    if marker.x is not None and marker.y is not None:
        axes.plot(marker.x, marker.y, **look)
