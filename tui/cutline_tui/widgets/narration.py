"""Words that lead the user over the live screen. While there are some, they have the notice and the footer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from cutline_tui.drawing.lines import Line
from cutline_tui.state.view import TabState, View
from cutline_tui.widgets.feature import Key
from cutline_tui.widgets.panel import Space


class Narrator(Protocol):
    """What the screen asks of a feature that is leading the user."""

    @property
    def keys(self) -> Sequence[Key]:
        """They come before the usual meanings. Every other key works as ever."""

    def notice(self, view: View, space: Space) -> list[Line]:
        """What to say, in place of the goal and the notes."""

    def footer(self, view: View, space: Space) -> Line:
        """What to press."""


@dataclass(frozen=True)
class Narration(TabState):
    """It is part of the view, so opening other data ends it."""

    narrator: Narrator | None = None


def narrator_of(view: View | None) -> Narrator | None:
    return view.state(Narration).narrator if view else None
