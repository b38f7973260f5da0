"""The lines under the strip: the goal, and whatever was assumed or left out."""

from cutline.base.notes import Guessed
from cutline_tui.drawing.lines import Line, paragraph, spread
from cutline_tui.drawing.text import first_that_fits
from cutline_tui.state.view import View
from cutline_tui.widgets.panel import SHORT_BELOW, Space

_MORE: Line = ((" n", "strong"), (" more ", "muted"))
_MARGINS = 2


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
    if view.held_out:
        text = f"{goal} · the holdout was not tuned on"
    else:
        wordings = (
            f"{goal} · optimistic on this data, so check with --holdout",
            f"{goal} · optimistic: try --holdout",
        )
        text = first_that_fits(wordings, space.width - _MARGINS)
    return paragraph(text, space.width, most=2)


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
