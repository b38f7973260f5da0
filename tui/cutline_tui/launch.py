"""Starting the app while its data loads, and taking the decision back from it."""

import gc
from collections.abc import Callable, Sequence
from functools import partial

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.study.decision import Decision
from cutline.study.request import Request
from cutline_tui.state.jobs import Job
from cutline_tui.state.loading import first_view
from cutline_tui.terminal.look import Look
from cutline_tui.terminal.outcome import INTERRUPTED, SUCCESS, check_destination
from cutline_tui.terminal.pipes import borrowed_terminal, has_terminal
from cutline_tui.terminal.signals import signals_restored

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def explore_sources(sources: Sequence[str], options: Options, look: Look, follow: bool = False) -> int:
    """The app as a command, which prints the decision when it is closed."""
    request = Request.of(sources, options)
    check_destination(request)
    if follow:
        from cutline.study.following import followed

        request = followed(request)
    decision = run(request, look, after_imports=_resume_collecting)
    if decision is None:
        return INTERRUPTED
    from cutline_tui.drawing.text_report import farewell

    check_destination(decision.study.request)  # Another file may have been opened since.
    print(farewell(decision.as_saved()))
    return SUCCESS


def _resume_collecting() -> None:
    """What imports make is never garbage, and looking through it once would take a twentieth of the launch."""
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)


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
