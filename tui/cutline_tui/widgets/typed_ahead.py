"""Keys that were typed before there was anything for them to act on."""

from collections import deque

from textual import events

from cutline_tui.widgets.feature import Key

Typed = events.Key | events.Paste


class TypedAhead:
    """What waits for a load to end, in order."""

    def __init__(self) -> None:
        self.waiting: deque[Typed] = deque()
        self.in_a_form = False
        """Whether the next key will reach a form, where q is only a letter."""

    def must_wait(self, event: Typed, bound: Key) -> bool:
        """Whether a key that does something is to be kept. One that needs no data, such as q, acts at once."""
        is_text = self.in_a_form and isinstance(event, events.Key) and event.is_printable
        return bound.needs_data or is_text

    def keep(self, event: Typed, bound: Key | None) -> None:
        """Add a key or a paste. `bound` is what the key does on the main screen."""
        self.waiting.append(event)
        if isinstance(event, events.Key) and event.key == "enter":
            self.in_a_form = False
        elif bound is not None and bound.opens_form:
            self.in_a_form = True

    def drop(self) -> None:
        """Forget everything that waits."""
        self.waiting.clear()
        self.in_a_form = False
