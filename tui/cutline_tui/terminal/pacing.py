"""When to paint: once a frame however many keys arrive, and no faster than a slow link can carry."""

import asyncio
import os
import time
from collections.abc import Callable

_FRAME_SECONDS = 1 / 60
# A link's own buffers hide when it is behind, so stay under what a poor one carries.
SLOW_LINK_BYTES_A_SECOND = 24_000
_BACKLOG_SECONDS = 0.1


class Pacer:
    """Merges requests to paint, and calls `paint` when one is due."""

    def __init__(self, paint: Callable[[], object]) -> None:
        self._paint = paint
        self._remote = "SSH_CONNECTION" in os.environ
        self._timer: asyncio.TimerHandle | None = None
        self._due = 0.0
        self._next_frame = 0.0
        self._link_free = 0.0

    @property
    def pending(self) -> bool:
        """Whether a paint has been asked for, and has not begun."""
        return self._timer is not None

    def earliest(self) -> float:
        """The time on the monotonic clock before which nothing is painted."""
        return max(self._next_frame, self._link_free - _BACKLOG_SECONDS)

    def request(self, delay: float = 0) -> None:
        """Paint after `delay` seconds, or sooner if that is already asked for."""
        now = time.monotonic()
        due = max(now + delay, self.earliest())
        if self._timer is not None:
            if self._due <= due:
                return
            self._timer.cancel()
        self._due = due
        self._timer = asyncio.get_running_loop().call_later(due - now, self._paint)

    def begin_frame(self) -> None:
        """Call this as painting starts. Requests from then on are for the next frame."""
        self._timer = None
        self._next_frame = time.monotonic() + _FRAME_SECONDS

    def count_bytes(self, size: int) -> None:
        """Charge an update to the link's budget."""
        if self._remote:
            start = max(self._link_free, time.monotonic())
            self._link_free = start + size / SLOW_LINK_BYTES_A_SECOND
