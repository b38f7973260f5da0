"""The cells inside a chart's frame, with its series drawn into them."""

import numpy as np

from cutline.ranking.sorting import Array
from cutline_tui.drawing.lines import Span
from cutline_tui.drawing.plotting import rasterise
from cutline_tui.terminal.look import PlotStyle

EMPTY = " "

_DOT = "·"
_BRAILLE_DOTS = "⠁⠂⠄⡀"  # From the top of a cell to its bottom.
_EMPTY_BRAILLE = "\u2800"
_FLAT_SLOPE = 0.08  # In rows for each column.
_STAMPS = 3
# Where each letter falls within its third of the line. Each series starts later, so that letters do not collide.
_FIRST_STAMP = 0.3
_STAMP_STAGGER = 0.13


class Grid:
    """Rows of single characters, addressed by positions from 0 to 1 with the origin at the bottom left."""

    def __init__(self, width: int, height: int) -> None:
        self.width = width
        self.height = height
        blank: Span = (EMPTY, "text")
        self.rows = [[blank] * width for _ in range(height)]

    def cell_at(self, across: float, up: float) -> tuple[int, int]:
        """The row and column of a position. One outside the grid goes to its edge."""
        return self.height - 1 - _nearest_index(up, self.height), _nearest_index(across, self.width)

    def draw_line(self, xs: Array, ys: Array, role: str, style: PlotStyle) -> None:
        """Join the points with a solid line."""
        texts = rasterise(xs, ys, self.width, self.height, style)
        for row, text in zip(self.rows, texts, strict=False):
            for column, character in enumerate(text[: self.width]):
                if character not in (EMPTY, _EMPTY_BRAILLE):
                    row[column] = (character, role)

    def draw_dots(self, xs: Array, ys: Array, role: str, style: PlotStyle) -> None:
        """Join the points with a dotted line."""
        order = xs.argsort()
        across = np.linspace(0, 1, self.width)
        heights = np.interp(across, xs[order], ys[order], left=np.nan, right=np.nan)
        if style == "braille":
            self._dot_finely(across[::2], heights[::2], role)
        else:
            self._dot_by_cells(across, heights, role)

    def _dot_finely(self, across: Array, heights: Array, role: str) -> None:
        """Braille has four heights in a cell, so evenly spaced dots can follow a slope."""
        inside = (heights >= 0) & (heights <= 1)
        for position, height in zip(across[inside], heights[inside], strict=True):
            row, column = self.cell_at(position, height)
            below_the_top = (1 - height) * (self.height - 1) + 0.5 - row
            dot = min(int(below_the_top * len(_BRAILLE_DOTS)), len(_BRAILLE_DOTS) - 1)
            self.rows[row][column] = (_BRAILLE_DOTS[dot], role)

    def _dot_by_cells(self, across: Array, heights: Array, role: str) -> None:
        rows = heights * (self.height - 1)
        slope = np.nan_to_num(abs(np.gradient(rows)))
        # On a slope, only dots that are near their cell's middle, or the line would look like stairs.
        near_the_middle = abs(rows - rows.round()) <= slope / 2
        every_other = np.arange(self.width) % 2 == 0
        kept = np.where(slope > _FLAT_SLOPE, near_the_middle, every_other)
        kept &= (heights >= 0) & (heights <= 1)
        for position, height in zip(across[kept], heights[kept], strict=True):
            self._put(position, height, (_DOT, role))

    def stamp(self, xs: Array, ys: Array, letter: Span, turn: int) -> None:
        """Put a letter at a few points along a line. `turn` counts the lines that were stamped before it."""
        inside = (xs >= 0) & (xs <= 1) & (ys >= 0) & (ys <= 1)
        if not inside.any():
            return
        xs, ys = xs[inside], ys[inside]
        steps = np.hypot(np.diff(xs), np.diff(ys))
        distances = np.append(0, steps.cumsum())
        shares = (np.arange(_STAMPS) + _FIRST_STAMP + _STAMP_STAGGER * turn) / _STAMPS
        for distance in shares * distances[-1]:
            across = np.interp(distance, distances, xs)
            up = np.interp(distance, distances, ys)
            self._put(across, up, letter)

    def _put(self, across: float, up: float, span: Span) -> None:
        row, column = self.cell_at(across, up)
        self.rows[row][column] = span


def _nearest_index(position: float, count: int) -> int:
    return int(min(max(position, 0), 1) * (count - 1) + 0.5)
