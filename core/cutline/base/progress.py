"""How slow work says where it is, and learns that it should stop."""

from cutline.base.errors import Cancelled


class Progress:
    """Shared by two threads: the worker calls `report`, and the watcher reads the fields and may set `cancelled`."""

    def __init__(self) -> None:
        self.status = ""
        self.fraction: float | None = None
        self.cancelled = False

    def report(self, status: str, fraction: float | None = None) -> None:
        """Say what is being done and, if known, what share is finished. Raises `Cancelled` if it should stop."""
        if self.cancelled:
            raise Cancelled
        self.status = status
        self.fraction = fraction
