"""The lines under the strip: the review band, the goals, and whatever was assumed or left out."""

from collections.abc import Iterator

from cutline.base.notes import Filtered, Narrowed, Note, OnAGuess, beside_a_count
from cutline.base.text import exact
from cutline.decision.new_data import OnNewData
from cutline_tui.drawing.lines import Line, paragraph, spread
from cutline_tui.drawing.text import first_that_fits
from cutline_tui.state.expectation import expectation
from cutline_tui.state.results import Need
from cutline_tui.state.view import View
from cutline_tui.widgets.narration import narrator_of
from cutline_tui.widgets.panel import SHORT_BELOW, Space
from cutline_tui.widgets.strip.queue import queue_line

_MORE: Line = ((" n", "strong"), (" more ", "muted"))
_MOST_ON_A_SHORT_SCREEN = 2
_MOST_LINES = 4
_MARGINS = 2


def needs_of_notice(view: View) -> Iterator[Need[OnNewData | None]]:
    """It shows on every tab."""
    if need := expectation(view):
        yield need


def draw_notice(view: View, space: Space) -> list[Line]:
    """As many lines as there is something to say in, up to a few. The screen makes the panel that tall."""
    if narrator := narrator_of(view):
        return narrator.notice(view, space)
    short = space.screen.height < SHORT_BELOW
    lines = [queue_line(view, view.band, space)] if view.band else []
    lines += _goals(view, space, short)
    if view.holdout is not None and view.held_out is None:
        lines += paragraph("Press t, then Enter, to have the engine count the holdout here.", space.width, "muted")
    lines += _notes(view, space, crowded=short and bool(lines), most=1 if short else 2)
    return _at_most(lines, _MOST_ON_A_SHORT_SCREEN if short else _MOST_LINES, space.width)


def _at_most(lines: list[Line], most: int, width: int) -> list[Line]:
    if len(lines) <= most:
        return lines
    *whole, last = lines[:most]
    return [*whole, spread(last, _MORE, width)]


def _goals(view: View, space: Space, short: bool) -> list[Line]:
    """Of both cuts. Where only one line is left for them, a failure comes first, and then the cut that moves."""
    of_threshold = _goal(view, space)
    main, review = view.choice.by_goal, view.choice.review_by_goal
    if review is None:
        return of_threshold
    if review.unmet:
        return paragraph(f"Review: {review.unmet}", space.width, "warning") + of_threshold
    goal = space.look.comparisons(review.goal)
    of_review = paragraph(f"Goal for review: {goal}", space.width, most=2)
    if main is None or main.unmet or not short:
        return of_threshold + of_review if main and main.unmet else of_review + of_threshold
    both = paragraph(f"Goal: {space.look.comparisons(main.goal)} · review: {goal}", space.width)
    if len(both) == 1:
        return both
    return of_review if view.moves_review else of_threshold


def _goal(view: View, space: Space) -> list[Line]:
    reached = view.choice.by_goal
    if reached is None:
        return []
    if reached.unmet:
        return paragraph(reached.unmet, space.width, "warning")
    goal = f"Goal: {space.look.comparisons(reached.goal)}"
    wordings = [goal]
    for need in needs_of_notice(view):
        if expected := view.results.of(need):
            low, high = map(exact, expected.threshold_interval)
            wordings = [f"{goal} · {expected.range_in_words}", f"{goal} · range {low} to {high}", goal]
    return paragraph(first_that_fits(wordings, space.width - _MARGINS), space.width, most=2)


def _noted(view: View) -> Iterator[Note]:
    """The heading counts the rows with no label, and a slice's name says more than its SQL. `n` has both."""
    waiting = view.model.unlabelled_at(view.threshold)
    for note in beside_a_count(view.model.noted, waiting.rows if waiting else 0):
        if isinstance(note, Filtered) and view.wider:
            yield Narrowed(tuple(each.narrowed_to for each in view.wider), view.wider[0].where)
        else:
            yield note


def _notes(view: View, space: Space, crowded: bool, most: int) -> list[Line]:
    # The end may be cut off, so what the heading shows anyway goes there.
    notes = sorted(_noted(view), key=lambda note: (note.routine, isinstance(note, OnAGuess)))
    routine = all(note.routine for note in notes)
    # A routine note gives up its line when lines are few. It is still under n.
    if not notes or (routine and crowded):
        return []
    lines = paragraph(" ".join(map(str, notes)), space.width, "muted" if routine else "warning")
    return _at_most(lines, most, space.width)
