"""The application: it holds the view, runs slow work, and takes keys strictly in the order typed."""

import asyncio
import os
import signal
import sys
import threading
import time
import traceback
from collections.abc import Awaitable, Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, TypeVar

from rich.console import RenderableType
from rich.text import Text
from textual import events
from textual._compositor import ChopsUpdate
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.filter import LineFilter
from textual.screen import Screen

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.base.progress import Progress
from cutline.base.text import inert
from cutline.columns.question import Question
from cutline.study.request import Request
from cutline_tui.jobs import Background, Job
from cutline_tui.keys import ALL_ACTIONS
from cutline_tui.loading import first_view, reloaded_view
from cutline_tui.look import Look
from cutline_tui.palette import THEMES
from cutline_tui.screen import MainScreen, OrderlyScreen
from cutline_tui.state import View
from cutline_tui.wire import AsciiFilter, CompactUpdate, SplitSequences

Result = TypeVar("Result")

_FRAME = 1 / 60
_SLOW_LINK = 24_000  # Bytes a second. A link's own buffers hide when it is behind, so stay under a poor one.
_INSTANT = 0.25


class CutlineApp(App[None]):
    TITLE = "cutline"
    CSS_PATH = "app.tcss"
    ALLOW_SELECT = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True, show=False)]

    def __init__(self, request: Request, look: Look | None = None, loading: Job[View] | None = None) -> None:
        super().__init__(ansi_color="NO_COLOR" in os.environ or None)
        self.look = look or Look()
        self.view: View | None = None
        self.failure: CutlineError | None = None
        """Why nothing could be opened."""
        self.job: Job[Any] | None = None
        """What the user is waiting for."""
        self.background = Background(self._paint_from_thread)
        self.main = MainScreen()
        self._first = request, loading
        self._sequences, self._ascii = SplitSequences(), AsciiFilter()
        self._pending_paint: asyncio.TimerHandle | None = None
        self._next_frame = self._link_free = 0.0
        self._remote = "SSH_CONNECTION" in os.environ
        self.animation_level = "none"
        for theme in THEMES:
            self.register_theme(theme)
        self.theme = f"cutline-{self.look.theme}"

    def run_to_the_end(self) -> None:
        """`run`, leaving signals as they were, for a caller that goes on afterwards."""
        names = ("SIGTERM", "SIGHUP", "SIGTSTP", "SIGCONT", "SIGWINCH") if sys.platform != "win32" else ()
        handlers = {number: signal.getsignal(number) for number in (getattr(signal, name) for name in names)}
        try:
            self.run(mouse=self.look.mouse)
        finally:
            self._stop_work()
            for number, handler in handlers.items():
                signal.signal(number, handler)

    def _stop_work(self) -> None:
        self.background.forget()
        if self.job is not None:
            self.job.cancel()
            self.job.wait(0.5)  # Time for an export to remove its draft.

    def get_default_screen(self) -> Screen[None]:
        return self.main

    async def on_mount(self) -> None:
        self._events = asyncio.get_running_loop()
        if not self.is_headless and sys.platform != "win32" and threading.current_thread() is threading.main_thread():
            self._events.add_signal_handler(signal.SIGTERM, partial(self.exit, return_code=128 + signal.SIGTERM))
            signal.signal(signal.SIGHUP, lambda number, _: self._hang_up(number))
        request, loading = self._first
        self._first = request, None
        await self._load(request, loading or Job(partial(first_view, request)))

    def _hang_up(self, number: int) -> None:
        """There is no terminal left to restore, and writing to it could block."""
        self._stop_work()
        os._exit(128 + number)

    def show(self, view: View) -> None:
        if self.view is not None and view.study.models != self.view.study.models:
            self.background.forget()
        self.view = view
        self.paint_soon()

    def paint_soon(self, delay: float = 0) -> None:
        """However many keys arrive, paint once a frame, and no faster than a slow link can carry."""
        due = max(time.monotonic() + delay, self._next_frame, self._link_free - 0.1)
        if self._pending_paint is not None:
            if self._paint_due <= due:
                return
            self._pending_paint.cancel()
        self._paint_due: float = due
        self._pending_paint = self._events.call_later(due - time.monotonic(), self.call_next, self._paint)

    async def _paint(self) -> None:
        self._pending_paint, self._next_frame = None, time.monotonic() + _FRAME
        await self.main.paint()
        if self.job is not None or self.background.busy:
            self.paint_soon(0.2)

    def _paint_from_thread(self) -> None:
        with suppress(RuntimeError):  # The app has closed.
            self._events.call_soon_threadsafe(self.paint_soon)

    async def wait_for(
        self,
        job: Job[Result],
        then: Callable[[Result], object],
        otherwise: Callable[[CutlineError], Awaitable[None]] | None = None,
    ) -> None:
        """Show a job's progress, then use its result. A quick one finishes before the next key is read."""
        self.cancel_job()
        self.job = job

        async def finish() -> None:
            if self.job is not job:
                return
            self.job = None
            self.paint_soon()
            if job.failure is not None:
                await (otherwise or self._complain)(job.failure)
            elif (result := job.result) is not None:
                then(result)

        if job.wait(_INSTANT if self.view else 0.05):
            await finish()
        else:
            job.future.add_done_callback(lambda _: self.call_later(finish))
            self.paint_soon()

    async def perform(self, work: Callable[[Progress], Result], then: Callable[[Result], object]) -> None:
        await self.wait_for(Job(work), then)

    def cancel_job(self) -> None:
        if self.job is not None:
            self.job.cancel()
            self.job = None
            self.paint_soon()

    async def open(self, request: Request, options: Options | None = None) -> None:
        """Start afresh on a request, perhaps with other options. The command line's threshold applies only once."""
        options = options or request.options
        try:
            request = replace(request, options=replace(options, threshold=(), goal=None) if self.view else options)
        except CutlineError as error:
            await self._complain(error)
        else:
            await self._load(request, Job(partial(first_view, request)))

    async def reopen(self, request: Request, **changes: Any) -> None:
        """Read the data again with other options, keeping the thresholds."""
        assert self.view is not None
        await self._load(request, Job(partial(reloaded_view, replace(self.view, **changes), request)))

    async def _load(self, request: Request, job: Job[View]) -> None:
        async def ask_or_complain(error: CutlineError) -> None:
            if isinstance(error, Question) and error.columns:
                from cutline_tui.dialogs.columns import ColumnPicker

                await ColumnPicker(self, request, error.columns, error).start()
            else:
                await self._complain(error)

        await self.wait_for(
            job, lambda view: self.show(replace(view, tab=self.view.tab) if self.view else view), ask_or_complain
        )

    async def _complain(self, error: CutlineError) -> None:
        if self.view is None:
            self.give_up(error)
        else:
            self.notify(str(error), severity="error", timeout=12, markup=False)

    def give_up(self, error: CutlineError) -> None:
        self.failure = error
        self.exit(return_code=2)

    def say(self, text: str) -> None:
        self.clear_notifications()
        self.notify(inert(text), markup=False)

    async def on_event(self, event: events.Event) -> None:
        # Textual hands each key to a widget's own queue, so keys typed ahead of a dialog would miss it.
        if (
            isinstance(event, events.Key | events.Paste)
            and not event.is_forwarded
            and isinstance(self.screen, OrderlyScreen)
        ):
            if isinstance(event, events.Paste):
                self.screen.type(event.text.strip())
                return
            for key in self._sequences.mend(event, typing=self.focused is not None):
                if isinstance(self.screen, OrderlyScreen):
                    await self.screen.press(key)
        else:
            await super().on_event(event)

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        for action in ALL_ACTIONS:
            if action.action not in ("app.command_palette", "cancel"):
                run = partial(self.run_action, action.action, self.main)
                yield SystemCommand(action.description, f"Key: {action.shown}", run)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *[self._ascii] * self.look.ascii_only]

    def _fatal_error(self) -> None:
        """Textual's own traceback prints local variables, which could hold a password."""
        self._exit_renderables.append(Text(traceback.format_exc()))
        self._close_messages_no_wait()

    def _display(self, screen: Screen[Any], renderable: RenderableType | None) -> None:
        if not isinstance(renderable, ChopsUpdate):
            super()._display(screen, renderable)
            return
        update = CompactUpdate(renderable.chops, renderable.spans, renderable.chop_ends)
        super()._display(screen, update)
        if self._remote:
            self._link_free = max(self._link_free, time.monotonic()) + update.size / _SLOW_LINK
