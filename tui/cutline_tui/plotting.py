"""The only importer of plotext. It has one global figure, so call this from one thread."""

import numpy as np
import plotext

from cutline.ranking.sorting import Array
from cutline_tui.look import PlotStyle

_MARKERS = {"braille": "braille", "block": "hd", "ascii": "*"}


def rasterise(xs: Array, ys: Array, width: int, height: int, style: PlotStyle) -> list[str]:
    """A line through points of the unit square, whose corners are the middles of the corner cells."""
    # plotext aborts the process on a point that is not finite, and hangs on one far outside its limits.
    known = ~(np.isnan(xs) | np.isnan(ys))
    xs, ys = xs[known].clip(0, 1), ys[known].clip(0, 1)
    if not len(xs):
        return [" " * width] * height
    # Its cost grows with the points, so keep one for each dot that the line enters.
    dots = np.floor(xs * (width - 1) * 2) * (8 * height) + np.floor(ys * (height - 1) * 4)
    enters = np.append(True, dots[1:] != dots[:-1])
    enters[-1] = True

    plotext.terminal.limit(False, False)
    figure = plotext.figure
    figure.clear()
    figure.plot_size(width, height)
    figure.axes(False)
    for axis in "xy":
        figure.ruler(axis).lim(0, 1)
        figure.ruler(axis).ticks([])
    figure.draw(figure.signal(xs[enters].tolist(), ys[enters].tolist(), marker=_MARKERS[style]).lines())
    rows: list[str] = figure.build().string(colorless=True).split("\n")
    return [row.ljust(width) for row in rows[:height]]
