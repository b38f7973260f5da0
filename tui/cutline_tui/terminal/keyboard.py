"""Escape sequences that a slow link delivers in pieces."""

import time

from textual.events import Key

_PATIENCE_SECONDS = 2.0
_OPENERS = {"[", "O"}
_PARAMETERS = set("0123456789;:<=>?$")
_KEY_BY_ENDING = {
    "A": "up",
    "B": "down",
    "C": "right",
    "D": "left",
    "H": "home",
    "F": "end",
    "1~": "home",
    "4~": "end",
    "5~": "pageup",
    "6~": "pagedown",
}


class SplitSequences:
    """After a delay inside an escape sequence, Textual reports Esc and then the rest as typed keys. This mends that."""

    def __init__(self) -> None:
        self._after_escape = False
        self._parameters: str | None = None
        """What has followed the bracket so far, while a sequence is open."""
        self._last_key_at = 0.0

    def mend(self, event: Key, typing: bool) -> list[Key]:
        """The keys to act on. Unless text is being typed, a bracket can only be what is left of a sequence."""
        after_escape, parameters = self._take_state()
        character = event.character or ""

        if event.key == "escape":
            self._after_escape = True
            return [event]
        if character in _OPENERS and (after_escape or not typing):
            self._parameters = ""
            return []
        if parameters is not None and character in _PARAMETERS:
            self._parameters = parameters + character
            return []
        if parameters is not None and event.is_printable:
            name = _KEY_BY_ENDING.get(parameters + character)
            return [Key(name, None)] if name else []
        if event.key.startswith("alt+") and event.is_printable:
            # Esc and the next key came in one packet.
            return [Key("escape", None), Key(character, character)]
        return [event]

    def _take_state(self) -> tuple[bool, str | None]:
        """What the last key left open, unless that was too long ago. Either way it is cleared."""
        now = time.monotonic()
        recent = now - self._last_key_at < _PATIENCE_SECONDS
        state = (self._after_escape, self._parameters) if recent else (False, None)
        self._after_escape = False
        self._parameters = None
        self._last_key_at = now
        return state
