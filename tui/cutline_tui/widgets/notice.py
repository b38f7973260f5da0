"""The lines under the strip: the goal, and whatever was assumed or left out."""

from collections.abc import Iterator

from cutline.base.notes import Guessed
from cutline.decision.new_data import OnNewData
from cutline_tui.drawing.lines import Line, paragraph, spread
from cutline_tui.state.expectation import expectation
from cutline_tui.state.results import Need
from cutline_tui.state.view import View
from cutline_tui.widgets.panel import SHORT_BELOW, Space

_MORE: Line = ((" n", "strong"), (" more ", "muted"))


def needs_of_notice(view: View) -> Iterator[Need[OnNewData | None]]:
    """It shows on every tab."""
    if need := expectation(view):
        yield need


def draw_notice(view: View, space: Space) -> list[Line]:
    """As many lines as there is something to say in. The screen makes the panel that tall."""
    lines = _goal(view, space)
    if view.holdout is not None and view.held_out is None:
        lines += paragraph(
            "Press t, then Enter, to have the engine count the holdout here.",
            space.width,
            "muted",
        )
    return lines + _notes(view, space, crowded=bool(lines))


def _goal(view: View, space: Space) -> list[Line]:
    decision = view.decision
    if decision.unmet:
        return paragraph(" ".join(decision.unmet), space.width, "warning", most=3)
    if not decision.goal:
        return []
    goal = f"Goal: {space.look.comparisons(decision.goal)}"
    return paragraph(" · ".join([goal, *_after_the_goal(view)]), space.width, most=2)


def _after_the_goal(view: View) -> Iterator[str]:
    for need in needs_of_notice(view):
        if expected := view.results.of(need):
            yield expected.range_in_words


def _notes(view: View, space: Space, crowded: bool) -> list[Line]:
    # The end may be cut off, so what the heading shows anyway goes there.
    notes = sorted(view.model.noted, key=lambda note: (note.routine, isinstance(note, Guessed)))
    routine = all(note.routine for note in notes)
    short = space.screen.height < SHORT_BELOW
    # The heading shows the columns too, so a routine guess gives up its line when lines are few.
    if not notes or (routine and crowded and short):
        return []
    lines = paragraph(
        " ".join(map(str, notes)),
        space.width,
        "muted" if routine else "warning",
    )
    most = 1 if short else 2
    if len(lines) <= most:
        return lines
    *whole, last = lines[:most]
    return [*whole, spread(last, _MORE, space.width)]
