"""cutline's terminal interface."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cutline import Point

__all__ = ["explore"]


def explore(y_true: Any, y_score: Any, *, threshold: float | None = None, **options: Any) -> "Point":
    """Open the app on arrays, and return the point at which it is closed. The keywords are `cutline.evaluate`'s."""
    from cutline.api import request_for_arrays
    from cutline_tui.launch import run
    from cutline_tui.terminal.look import Look

    request = request_for_arrays(y_true, y_score, threshold=threshold, **options)
    decision = run(request, Look.detect())
    if decision is None:
        raise KeyboardInterrupt
    return decision.point(0)
