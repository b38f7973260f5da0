"""Both classes' histograms, back to back, with the cuts across them."""

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle
from matplotlib.ticker import FixedLocator, FuncFormatter

from cutline.base.text import amount, class_in_words, exact, percent
from cutline.ranking.sorting import Array
from cutline.report.exhibit import Exhibit
from cutline.report.figure import Axis
from cutline.report.figures.histogram import histogram
from cutline.report.figures.score_axis import position_of, score_axis, score_ticks, spaced_by_rank
from cutline.report.pictures.lettering import fitted
from cutline.report.pictures.style import INK, MUTED, PAPER, SMALL, Style

_LONGEST_NAME = 36
_HEADROOM = 1.3
_SHARE_TICKS = np.array([0.01, 0.05, 0.2, 0.5, 1])
_CLOSEST_TICK = 0.16  # To the axis, as a share of the tallest bar.
_UNFLAGGED_OPACITY = 0.25
_NEGATIVE_COLOUR = "#707070"
_BETWEEN_BARS_AND_CUTS = 1.5
_HATCHED: Style = {"fill": False, "hatch": "////", "edgecolor": "#b4b4b4", "linewidth": 0, "zorder": 0}
_BEHIND_A_NAME: Style = {"facecolor": PAPER, "edgecolor": "none", "alpha": 0.85, "pad": 1.5}


def draw_scores(axes: Axes, exhibit: Exhibit, colour: str) -> None:
    """Positives rise and negatives hang. What the rule flags is darker."""
    axis = score_axis(exhibit.model)
    edges, shares = histogram(exhibit.model, axis)
    edges = _placed(axis, edges)
    # Square roots, so that the thin tails show, where the mistakes are.
    rising, hanging = np.sqrt(shares.positive), -np.sqrt(shares.negative)
    tallest = float(max(rising.max(), -hanging.min()))
    axes.set_xlim(edges[0], edges[-1])
    axes.set_ylim(-tallest * _HEADROOM, tallest * _HEADROOM)

    cut = float(_placed(axis, exhibit.rule.threshold))
    flagged_end = edges[0] if exhibit.rule.lower_is_positive else edges[-1]
    flagged = Rectangle((cut, 0), flagged_end - cut, 1, transform=axes.get_xaxis_transform())
    for heights, shade in ((rising, colour), (hanging, _NEGATIVE_COLOUR)):
        pale = to_rgba(shade, _UNFLAGGED_OPACITY)
        axes.stairs(heights, edges, fill=True, facecolor=pale, edgecolor=shade, linewidth=0.5)
        axes.stairs(heights, edges, fill=True, facecolor=shade, linewidth=0).set_clip_path(flagged)
    axes.axhline(0, color=INK, linewidth=0.6)

    _label_scores(axes, axis, exhibit.rule.score)
    _label_shares(axes, tallest)
    _name_classes(axes, exhibit)
    cuts = _draw_cuts(axes, axis, exhibit)
    axes.legend(handles=cuts, loc="lower left", bbox_to_anchor=(0, 1), borderaxespad=0.2, borderpad=0)


def _placed(axis: Axis, scores: Array | float) -> Array:
    """An even axis keeps the scores' own units, for whoever adds to the figure. A cut beyond it sits at its end."""
    if spaced_by_rank(axis):
        return position_of(axis, scores)
    return np.asarray(np.clip(scores, axis.low, axis.high))


def _draw_cuts(axes: Axes, axis: Axis, exhibit: Exhibit) -> list[Artist]:
    def line(threshold: float, label: str, dashes: str, width: float) -> Artist:
        place = float(_placed(axis, threshold))
        return axes.axvline(place, color=INK, linestyle=dashes, linewidth=width, label=label, clip_on=False)

    rule = exhibit.rule
    name = "Default threshold" if exhibit.is_default else "Threshold"
    drawn = [line(rule.threshold, f"{name} {exact(rule.threshold)}", "-", 1.4)]
    if band := exhibit.band:
        review = band.loose.threshold
        size = f"{amount(band.size)} {exhibit.model.unit_of(band.size)} ({percent(band.share)})"
        low, high = _placed(axis, np.sort([review, rule.threshold]))
        label = f"Review from {exact(review)}: {size}"
        drawn.append(axes.axvspan(low, high, label=label, **_HATCHED))
        line(review, "", "--", 0.9)
    if (baseline := exhibit.baseline_threshold) is not None:
        drawn.append(line(baseline, f"Baseline {exact(baseline)}", ":", 1.4))
    return drawn


def _label_scores(axes: Axes, axis: Axis, score: str) -> None:
    title = fitted(score, _LONGEST_NAME)
    if spaced_by_rank(axis):
        title += ", spaced by rank"
        ticks = score_ticks(axis, np.linspace(0, 1, 5))
        axes.set_xticks([position for position, _ in ticks], [label for _, label in ticks])
    axes.set_xlabel(title)


def _label_shares(axes: Axes, tallest: float) -> None:
    heights = np.sqrt(_SHARE_TICKS)
    heights = heights[heights >= _CLOSEST_TICK * tallest]
    axes.yaxis.set_major_locator(FixedLocator([*-heights, 0, *heights]))
    axes.yaxis.set_major_formatter(FuncFormatter(lambda height, _: percent(height**2)))
    axes.set_ylabel("Share of class\n(square-root scale)", fontsize=SMALL, color=MUTED)


def _name_classes(axes: Axes, exhibit: Exhibit) -> None:
    model = exhibit.model
    for name, height, edge in ((model.positive, 0.98, "top"), (model.negative, 0.02, "bottom")):
        words = f"is {fitted(class_in_words(name, model.label), _LONGEST_NAME)}"
        text = axes.text(0.99, height, words, transform=axes.transAxes, ha="right", va=edge, bbox=_BEHIND_A_NAME)
        text.set(in_layout=False, zorder=_BETWEEN_BARS_AND_CUTS)
