"""The confusion matrix, shaded by each cell's share of its class."""

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle

from cutline.base.text import amount, class_in_words, percent
from cutline.metrics.counts import MEANINGS
from cutline.metrics.table import METRICS
from cutline.report.exhibit import Exhibit
from cutline.report.pictures.lettering import fitted
from cutline.report.pictures.style import INK, LARGE, MUTED, PAPER, SMALL

_PLACES = {"tp": (0, 0), "fn": (1, 0), "fp": (0, 1), "tn": (1, 1)}
_RATES = ("precision", "recall", "fpr")
_LONGEST_CLASS = 13
# Never so dark that black figures would be hard to read on it.
_PALEST = 0.04
_DARKEST = 0.45


def draw_matrix(axes: Axes, exhibit: Exhibit, colour: str) -> None:
    model, point = exhibit.model, exhibit.point
    axes.set(xlim=(0, 2), ylim=(2, 0), xticks=[], yticks=[], frame_on=False)
    for cell, (column, row) in _PLACES.items():
        share = point.counts.share_of_class(cell)
        shade = to_rgba(colour, _PALEST + (_DARKEST - _PALEST) * share)
        axes.add_patch(Rectangle((column, row), 1, 1, facecolor=shade, edgecolor=PAPER, linewidth=2))
        lines = (
            (0.22, f"{cell.upper()} {MEANINGS[cell]}", SMALL),
            (0.52, amount(point[cell]), LARGE),
            (0.8, percent(share) if share else "", SMALL),
        )
        for down, words, size in lines:
            axes.text(column + 0.5, row + down, words, fontsize=size, color=INK, ha="center", va="center")

    for place, name in ((0.5, model.positive), (1.5, model.negative)):
        name = fitted(class_in_words(name, model.label), _LONGEST_CLASS)
        axes.text(place, -0.04, f"says\n{name}", fontsize=SMALL, ha="center", va="bottom")
        axes.text(-0.04, place, f"is\n{name}", fontsize=SMALL, ha="right", va="center")

    rates = ", ".join(f"{METRICS[name].label} {METRICS[name].show(point[name])}" for name in _RATES)
    unit = "" if model.whole else f"\nCounts are {model.unit_of(None)}"
    axes.set_xlabel(rates + unit, fontsize=SMALL, color=MUTED, loc="right")
