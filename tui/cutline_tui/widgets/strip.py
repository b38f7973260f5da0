"""The rule, and both classes' histograms with a cursor at the threshold."""

from typing import NamedTuple

import numpy as np
from textual.geometry import Offset

from cutline.base.text import amount, exact, percent
from cutline.evaluation import Evaluation
from cutline.ranking.sorting import Array
from cutline.report.figure import Axis
from cutline.report.figures.curves import MODEL_LETTERS
from cutline.report.figures.score_axis import score_axis, spaced_by_rank
from cutline_tui.drawing.lines import Line, spread, styled, width_of
from cutline_tui.drawing.memo import remembered
from cutline_tui.drawing.rulers import Ruler, ruler_for, score_at, tick_row
from cutline_tui.drawing.text import cells, clip, first_that_fits, left
from cutline_tui.state.view import View
from cutline_tui.widgets.panel import NARROW_BELOW, Panel, Space

_BLOCKS = " ▁▂▃▄▅▆▇█"
_EIGHTHS = 8
_RULE_AND_TICKS = 2
_FEWEST_ROWS_WITH_TICKS = 4
_LONGEST_CLASS_IN_MARGIN = 12
_LONGEST_CLASS_IN_RULE = 16
_SHORTEST_SCORE_NAME = 6


class _Bars(NamedTuple):
    """A line of one class's histogram."""

    label: str
    blocks: str
    role: str


class _Histograms(NamedTuple):
    """The part of the strip that does not move with the threshold."""

    axis: Axis
    ruler: Ruler
    margin: int
    columns: int
    bars: list[_Bars]
    ticks: Line


def threshold_strip() -> Panel:
    """The strip, where a click or a drag moves the threshold."""
    return Panel(_draw, id="strip", point_at=_point_at)


def _draw(view: View, space: Space) -> list[Line]:
    histograms = _histograms(view.model, space.width, space.height)
    position = float(histograms.ruler.position(view.threshold))
    cursor = round(position * (histograms.columns - 1))

    rule = _rule(view, space)
    # The ticks say how the scores are spaced, but a short strip has no room for them.
    must_say_scale = spaced_by_rank(histograms.axis) and space.height < _FEWEST_ROWS_WITH_TICKS
    flags = _flags(view, must_say_scale, space.width - width_of(rule))
    lines = [spread(rule, styled(flags, "muted"), space.width)]
    for label, blocks, role in histograms.bars:
        before, after = blocks[:cursor], blocks[cursor + 1 :]
        lines.append(((label, role), (before, role), ("┃", "accent"), (after, role)))
    return [*lines, histograms.ticks]


def _point_at(view: View, space: Space, cell: Offset) -> View:
    histograms = _histograms(view.model, space.width, space.height)
    position = (cell.x - histograms.margin) / (histograms.columns - 1)
    score = float(score_at(histograms.axis, position))
    return view.at_cut(view.model.ranking.cut(score))


def _rule(view: View, space: Space) -> Line:
    model = view.model
    caption = " " if space.width < NARROW_BELOW else " Threshold  "
    if view.has_several_models:
        caption += f"{MODEL_LETTERS[view.active]}: "
    comparison = f" {space.look.comparisons(view.rule.operator)} {exact(view.threshold)}"
    call = f" → {clip(model.positive, _LONGEST_CLASS_IN_RULE)}"
    room = min(space.width - cells(caption + comparison + call), space.width // 2)
    return (
        (caption, "muted"),
        (_score_name(model, max(room, _SHORTEST_SCORE_NAME)), "text"),
        (comparison, "accent"),
        (call, "text"),
    )


def _score_name(model: Evaluation, room: int) -> str:
    """The column and, if several models share it, whose rows of it are meant."""
    if model.name == model.score:
        return clip(model.score, room)
    owner = clip(model.name.removesuffix(f": {model.score}"), room // 2)
    return clip(f"{owner}'s {model.score}", room)


def _flags(view: View, say_scale: bool, room: int) -> str:
    flagged = view.point["flagged"]
    count = amount(flagged)
    if not view.model.ranking.weighted:
        count += " row" if flagged == 1 else " rows"
    share = percent(view.point["flag_rate"])
    start = " rank scale · flags" if say_scale else " flags"
    return first_that_fits((f"{start} {count} ({share}) ", f"{start} {share} ", ""), room)


@remembered
def _histograms(model: Evaluation, width: int, height: int) -> _Histograms:
    longest_name = max(cells(model.positive), cells(model.negative))
    label_width = min(longest_name, _LONGEST_CLASS_IN_MARGIN, width // 4)
    margin = label_width + 2
    columns = max(width - margin - 1, 2)
    rows_each = max((height - _RULE_AND_TICKS) // 2, 1)
    axis = score_axis(model)

    bars = []
    classes = {"positive": model.positive, "negative": model.negative}
    for (role, name), masses in zip(classes.items(), _masses(model, axis, columns), strict=True):
        *upper_rows, bottom_row = _blocks(masses, rows_each)
        bars += [_Bars(" " * margin, row, role) for row in upper_rows]
        bars.append(_Bars(f" {left(name, label_width)} ", bottom_row, role))

    ruler = ruler_for(axis)
    scale = "spaced by rank" if spaced_by_rank(axis) else ""
    ticks = " " * margin + tick_row(ruler.ticks, columns, " ", scale)
    return _Histograms(axis, ruler, margin, columns, bars, styled(ticks, "muted"))


def _masses(model: Evaluation, axis: Axis, columns: int) -> list[Array]:
    """For each class, how much of it falls in each column."""
    ranking = model.ranking
    between_columns = (np.arange(1, columns) - 0.5) / (columns - 1)
    in_ranking_order = slice(None, None, ranking.sign)
    cuts = ranking.sign * score_at(axis, between_columns)[in_ranking_order]
    masses = []
    for side in ranking.classes:
        with np.errstate(over="ignore"):
            above = side.mass_at_least(cuts)
        within = -np.diff(above, prepend=side.mass, append=0)
        masses.append(np.maximum(within, 0)[in_ranking_order])
    return masses


def _blocks(masses: Array, rows: int) -> list[str]:
    """Each class is to its own scale, with square-root heights so that thin tails show."""
    heights = np.sqrt(masses / (masses.max() or 1))
    tallest = _EIGHTHS * rows - 1  # The last eighth keeps the two classes apart.
    eighths = np.ceil(heights * tallest).astype(int)
    lines = []
    for row in reversed(range(rows)):
        in_this_row = (eighths - _EIGHTHS * row).clip(0, _EIGHTHS)
        lines.append("".join([_BLOCKS[level] for level in in_this_row]))
    return lines
