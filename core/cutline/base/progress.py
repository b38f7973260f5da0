"""How slow work says where it is, and learns that it should stop."""

from cutline.base.errors import Cancelled


class Progress:
    def __init__(self) -> None:
        self.status = ""
        self.fraction: float | None = None
        self.cancelled = False

    def report(self, status: str, fraction: float | None = None) -> None:
        if self.cancelled:
            raise Cancelled
        self.status, self.fraction = status, fraction
