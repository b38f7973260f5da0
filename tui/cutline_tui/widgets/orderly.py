"""Taking keys strictly in the order in which they were typed."""

from textual.events import Key
from textual.screen import Screen


class OrderlyScreen(Screen[None]):
    """A screen that has finished with each key before the app reads the next.

    Textual hands each key to a widget's own queue, so keys typed ahead of a dialog would miss it.
    """

    AUTO_FOCUS = None

    async def press(self, key: Key) -> None:
        """Act on a key."""
        raise NotImplementedError

    def insert(self, text: str) -> None:
        """Take typed or pasted text, if there is somewhere to put it."""
