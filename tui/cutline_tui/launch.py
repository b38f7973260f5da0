"""Giving the app a terminal, and what is printed when it gives it back."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from cutline.base.errors import CutlineError
from cutline.base.text import amount, fixed, inert
from cutline.study.decision import Decision
from cutline.study.request import Request
from cutline_tui.jobs import Job
from cutline_tui.look import Look


def has_terminal() -> bool:
    """The app draws on standard error, so input and output may both be redirected."""
    return os.isatty(2) and os.environ.get("TERM") != "dumb"


@contextmanager
def _terminal() -> Iterator[None]:
    """Textual reads keys from descriptor 0 and the size from descriptor 1, whatever `sys.stdin` is."""
    sys.stdout.flush()
    saved = {number: os.dup(number) for number in (0, 1) if not os.isatty(number)}
    if saved:
        try:
            terminal = os.open("/dev/tty", os.O_RDWR)
        except OSError:
            terminal = os.dup(2)
        for number in saved:
            os.dup2(terminal, number)
        os.close(terminal)
    try:
        yield
    finally:
        for number, copy in saved.items():
            os.dup2(copy, number)
            os.close(copy)


def run(request: Request, look: Look | None = None) -> Decision | None:
    """The decision on screen when the app was closed, or None if nothing had loaded."""
    if not has_terminal():
        raise CutlineError("The app needs a terminal. Use cutline.evaluate here, or run this in one.")
    # The reading starts first and goes on in native code while the interface is imported. What both need is
    # imported here, because two threads must not enter one package's circular imports at once.
    import cutline.datasets.loading  # noqa: F401
    from cutline_tui.loading import first_view

    loading = Job(lambda progress: first_view(request, progress))
    from cutline_tui.app import CutlineApp

    app = CutlineApp(request, look or Look.detect(), loading)
    with _terminal():
        app.run_to_the_end()
    if app.failure is not None:
        raise app.failure
    if app.return_code:
        raise SystemExit(app.return_code)
    return app.view.decision if app.view else None


def farewell(decision: Decision) -> str:
    from cutline.metrics.counts import CELLS
    from cutline.metrics.table import METRICS
    from cutline.report.command import command_for

    rows = []
    for model, threshold in zip(decision.study.models, decision.thresholds, strict=True):
        point = model.at(threshold)
        shown = ["precision", "recall", "f1", "fpr", *["cost"] * (point.cost is not None)]
        rows += [
            f"{model.rule_at(threshold)} means {model.positive} ({model.source}): "
            + "  ".join(f"{cell.upper()} {amount(point[cell])}" for cell in CELLS),
            "  ".join(f"{METRICS[name].label} {METRICS[name].show(point[name])}" for name in shown)
            + f"  AUC {fixed(model.roc_auc)}  AP {fixed(model.average_precision)}",
        ]
    return "\n".join(map(inert, filter(None, [*rows, command_for(decision)])))
