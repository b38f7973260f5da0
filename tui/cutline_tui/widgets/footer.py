"""The last line: hints at keys, or the progress of what the user is waiting for."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache, partial

from textual.geometry import Size

from cutline_tui.drawing.lines import Line, spread, styled, width_of
from cutline_tui.state.jobs import Status
from cutline_tui.state.view import View
from cutline_tui.widgets.feature import Hint
from cutline_tui.widgets.narration import narrator_of
from cutline_tui.widgets.panel import Panel, Space
from cutline_tui.widgets.progress import gauge

HintsFor = Callable[[View, Size], Iterable[Hint]]

_GAUGE_WIDTH = 12
_ARROWS_IN_WORDS = {"←→": "Left/Right", "↑↓": "Up/Down"}
"""Their stand-ins in ASCII, such as < and >, are other keys."""


def footer(hints_for: HintsFor, last_hints: Sequence[Hint]) -> Panel:
    """As many of the hints as fit, in order, and then `last_hints` whatever the width."""
    return Panel(
        partial(_draw, hints_for, tuple(last_hints)),
        id="footer",
        without_data=_draw_way_out,
    )


def _draw_way_out(status: Status | None, space: Space) -> list[Line]:
    return [shown(Hint("q", "cancel and quit"))]


def _draw(hints_for: HintsFor, last_hints: tuple[Hint, ...], view: View, space: Space) -> list[Line]:
    if view.waiting_for is not None:
        return [_progress(view.waiting_for, space.width)]
    if narrator := narrator_of(view):
        return [narrator.footer(view, space)]
    hints = tuple(hints_for(view, space.screen))
    if space.look.ascii_only:
        hints = tuple(Hint(_ARROWS_IN_WORDS.get(cap, cap), meaning) for cap, meaning in hints)
    return [_as_many_as_fit(hints, last_hints, space.width)]


def _progress(status: Status, width: int) -> Line:
    way_out = shown(Hint(" Esc", "cancel"))
    return spread(styled(f" {status.text}"), gauge(status, _GAUGE_WIDTH) + way_out, width)


@lru_cache(8)
def _as_many_as_fit(hints: tuple[Hint, ...], last_hints: tuple[Hint, ...], width: int) -> Line:
    *ending, (last_word, role) = [span for hint in last_hints for span in shown(hint)]
    ending.append((last_word.rstrip(), role))
    line: Line = ()
    for hint in dict.fromkeys(hints):
        longer = line + shown(hint)
        if width_of(longer) + width_of(ending) <= width:
            line = longer
    return (*line, *ending)


def shown(hint: Hint) -> Line:
    """A hint as the footer writes it."""
    return ((f" {hint.cap}", "strong"), (f" {hint.meaning} ", "muted"))
