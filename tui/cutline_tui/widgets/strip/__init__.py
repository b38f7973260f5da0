"""The strip above every tab: the rule, and both classes' histograms with a cursor at the threshold."""

from textual.geometry import Offset, Size

from cutline.report.figures.score_axis import score_at, spaced_by_rank
from cutline_tui.drawing.lines import Line
from cutline_tui.state.view import View
from cutline_tui.widgets.panel import SHORT_BELOW, Panel, Space
from cutline_tui.widgets.strip import band, regions
from cutline_tui.widgets.strip.histograms import LINES_AROUND_BARS, histograms_of
from cutline_tui.widgets.strip.rule import rule_line

_PICTURE_FROM = 34
"""The screen's height from which a tab can have the tall histograms."""
_FEWEST_ROWS_OF_A_CLASS = 3
_MOST_ROWS_OF_A_CLASS = 8
_SCREEN_ROWS_FOR_ONE_MORE = 6
_RULE = 1
_TWO_LINES = 2
_TICKS = 1


def threshold_strip() -> Panel:
    """The strip, where a click or a drag moves the threshold, or the nearer of two cuts."""
    return Panel(_draw, id="strip", point_at=_point_at, press_at=_press_at)


def strip_height(screen: Size, wants_picture: bool) -> int:
    """Two lines, with ticks if there is room for them, or else the picture, which grows with the screen."""
    if wants_picture and screen.height >= _PICTURE_FROM:
        more = (screen.height - _PICTURE_FROM) // _SCREEN_ROWS_FOR_ONE_MORE
        return _RULE + LINES_AROUND_BARS + 2 * min(_FEWEST_ROWS_OF_A_CLASS + more, _MOST_ROWS_OF_A_CLASS)
    return _RULE + _TWO_LINES + (_TICKS if screen.height >= SHORT_BELOW else 0)


def _draw(view: View, space: Space) -> list[Line]:
    histograms = histograms_of(view.model, space.width, space.height - _RULE)
    # The ticks say how the scores are spaced, but a short strip has no room for them.
    must_say_scale = spaced_by_rank(histograms.axis) and space.height < _RULE + _TWO_LINES + _TICKS
    lines = band.draw(view, view.band, histograms) if view.band else regions.draw(view, histograms)
    return [rule_line(view, space, must_say_scale), *lines]


def _press_at(view: View, space: Space, cell: Offset) -> View:
    """Take hold of the nearer cut for the whole drag. A press on its cursor does not move it yet."""
    if view.rule.review is None:
        return _point_at(view, space, cell)
    histograms = histograms_of(view.model, space.width, space.height - _RULE)
    column = cell.x - histograms.margin
    from_review, from_threshold = (column - histograms.column_of(at) for at in (view.rule.review, view.threshold))
    if from_review != from_threshold:
        view = view.moving(review=abs(from_review) < abs(from_threshold))
    elif from_review:
        view = view.moving(review=from_review * view.model.ranking.sign < 0)
    return _point_at(view, space, cell) if from_review and from_threshold else view


def _point_at(view: View, space: Space, cell: Offset) -> View:
    histograms = histograms_of(view.model, space.width, space.height - _RULE)
    position = (cell.x - histograms.margin) / (histograms.columns - 1)
    score = float(score_at(histograms.axis, position))
    return view.at_cut(view.model.ranking.cut(score))
