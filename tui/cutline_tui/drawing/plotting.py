"""The only importer of plotext. It has one global figure, so call this from one thread."""

import numpy as np
import plotext

from cutline.ranking.sorting import Array
from cutline_tui.terminal.look import PlotStyle

_MARKERS = {"braille": "braille", "block": "hd", "ascii": "*"}
_DOTS_ACROSS_A_CELL = 2
_DOTS_DOWN_A_CELL = 4


def rasterise(xs: Array, ys: Array, width: int, height: int, style: PlotStyle) -> list[str]:
    """A line through points of the unit square, whose corners are the middles of the corner cells."""
    xs, ys = _safe_for_plotext(xs, ys)
    if not len(xs):
        return [" " * width] * height
    kept = _enters_a_dot(xs, ys, width, height)
    xs, ys = xs[kept], ys[kept]

    plotext.terminal.limit(False, False)
    figure = plotext.figure
    figure.clear()
    figure.plot_size(width, height)
    figure.axes(False)
    for axis in "xy":
        figure.ruler(axis).lim(0, 1)
        figure.ruler(axis).ticks([])
    signal = figure.signal(xs.tolist(), ys.tolist(), marker=_MARKERS[style])
    figure.draw(signal.lines())
    rows: list[str] = figure.build().string(colorless=True).split("\n")
    return [row.ljust(width) for row in rows[:height]]


def _safe_for_plotext(xs: Array, ys: Array) -> tuple[Array, Array]:
    """plotext aborts the process on a point that is not finite, and hangs on one far outside its limits."""
    known = ~(np.isnan(xs) | np.isnan(ys))
    return xs[known].clip(0, 1), ys[known].clip(0, 1)


def _enters_a_dot(xs: Array, ys: Array, width: int, height: int) -> Array:
    """plotext's cost grows with the points, so keep one for each dot that the line enters, and the last."""
    across = np.floor(xs * (width - 1) * _DOTS_ACROSS_A_CELL)
    down = np.floor(ys * (height - 1) * _DOTS_DOWN_A_CELL)
    moves = (np.diff(across) != 0) | (np.diff(down) != 0)
    kept = np.append(True, moves)
    kept[-1] = True
    return kept
