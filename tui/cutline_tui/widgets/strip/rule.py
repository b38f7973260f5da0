"""The rule in words, and how much it flags."""

from cutline.base.text import amount, class_in_words, exact, percent
from cutline.evaluation import Evaluation
from cutline.report.figures.curves import MODEL_LETTERS
from cutline_tui.drawing.lines import Line, spread, styled, width_of
from cutline_tui.drawing.text import cells, clip, first_that_fits
from cutline_tui.state.view import View
from cutline_tui.widgets.panel import NARROW_BELOW, Space

_LONGEST_CLASS = 16
_SHORTEST_SCORE_NAME = 6


def rule_line(view: View, space: Space, say_scale: bool) -> Line:
    rule = _rule(view, space)
    flags = _flags(view, say_scale, space.width - width_of(rule))
    return spread(rule, styled(flags, "muted"), space.width)


def _rule(view: View, space: Space) -> Line:
    model = view.model
    caption = f" {_caption(view, space)}"
    if view.has_several_models:
        caption += f"{MODEL_LETTERS[view.active]}: "
    comparison = f" {space.look.comparisons(view.rule.operator)} {exact(view.threshold)}"
    value = marked(comparison, "accent", is_moving=view.band is not None and not view.moves_review)
    call = f" means {clip(class_in_words(model.positive, model.label), _LONGEST_CLASS)}"
    room = min(space.width - cells(caption + call) - width_of(value), space.width // 2)
    return (
        (caption, "muted"),
        (_score_name(model, max(room, _SHORTEST_SCORE_NAME)), "text"),
        *value,
        (call, "text"),
    )


def marked(comparison: str, role: str, is_moving: bool) -> Line:
    """A cut's value, which stands out if it is the one of two that moves. Its first character is a space."""
    if is_moving:
        return (" ", role), (f"{comparison} ", f"{role} moving")
    return ((comparison, role),)


def _caption(view: View, space: Space) -> str:
    """Nobody chose the threshold that a model starts at, which must not pass for advice."""
    if view.decision.is_default(view.active):
        return "Default  " if space.width < NARROW_BELOW else "Default threshold  "
    return "" if space.width < NARROW_BELOW else "Threshold  "


def _score_name(model: Evaluation, room: int) -> str:
    """The column and, if several models share it, whose rows of it are meant."""
    if model.name == model.score:
        return clip(model.score, room)
    owner = clip(model.name.removesuffix(f": {model.score}"), room // 2)
    return clip(f"{owner}'s {model.score}", room)


def _flags(view: View, say_scale: bool, room: int) -> str:
    flagged = view.point["flagged"]
    count = f"{amount(flagged)} {view.model.unit_of(flagged)}"
    share = percent(view.point["flag_rate"])
    start = " rank scale · flags" if say_scale else " flags"
    return first_that_fits((f"{start} {count} ({share}) ", f" flags {count} ({share}) ", f"{start} {share} ", ""), room)
