"""Starting the app while its data loads, and taking the decision back from it."""

from collections.abc import Callable
from functools import partial

from cutline.base.errors import CutlineError
from cutline.study.decision import Decision
from cutline.study.request import Request
from cutline_tui.state.jobs import Job
from cutline_tui.state.loading import first_view
from cutline_tui.terminal.look import Look
from cutline_tui.terminal.pipes import borrowed_terminal, has_terminal
from cutline_tui.terminal.signals import signals_restored


def run(
    request: Request,
    look: Look,
    after_imports: Callable[[], None] = lambda: None,
) -> Decision | None:
    """The decision on screen when the app was closed, or None if nothing had loaded.

    `after_imports` is called once the library and the interface have been imported.
    """
    if not has_terminal():
        raise CutlineError("The app needs a terminal. Use cutline.evaluate here, or run this in one.")
    # The reading starts first, and goes on in native code while the interface is imported. NumPy and Polars, which
    # both need, are in by now: two threads must not enter one package's circular imports at once.
    loading = Job(partial(first_view, request))
    from cutline_tui.app import CutlineApp

    after_imports()
    app = CutlineApp(request, look, loading)
    del loading  # Or it would hold the first data in memory after another file is opened.
    with borrowed_terminal(), signals_restored():
        try:
            app.run(mouse=look.mouse)
        finally:
            app.session.stop()

    if app.failure is not None:
        raise app.failure
    if app.return_code:
        raise SystemExit(app.return_code)
    view = app.session.view
    return view.decision if view else None
