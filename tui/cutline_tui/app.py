"""The application, which only wires the features, the session and the terminal together."""

import os
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from textual import events
from textual.app import App
from textual.driver import Driver
from textual.filter import LineFilter
from textual.screen import Screen

from cutline.base.errors import CutlineError
from cutline.columns.question import Question
from cutline.datasets.slicing import WhichOrder
from cutline.study.request import Request
from cutline_tui.drawing.palette import DARK, LIGHT, themes
from cutline_tui.features import application, columns, registry
from cutline_tui.features.slices import choosing
from cutline_tui.state.jobs import Job
from cutline_tui.state.loading import first_view
from cutline_tui.state.session import Session
from cutline_tui.state.view import View
from cutline_tui.terminal.driver import (
    AsciiFilter,
    divert_crashes,
    frugal,
)
from cutline_tui.terminal.keyboard import SplitSequences
from cutline_tui.terminal.look import Look
from cutline_tui.terminal.pacing import Pacer
from cutline_tui.terminal.signals import handle_signals
from cutline_tui.widgets.footer import footer
from cutline_tui.widgets.main_screen import MainScreen
from cutline_tui.widgets.orderly import OrderlyScreen
from cutline_tui.widgets.typed_ahead import Typed, TypedAhead

_PROGRESS_SECONDS = 0.2
_COMPLAINT_SECONDS = 12


class CutlineApp(App[None]):
    """Opens a request. `loading` is the job that makes its first view, if that has been started already."""

    TITLE = "cutline"
    CSS_PATH = "app.tcss"
    CSS = "\n".join(tab.css for tab in registry.TABS)
    ALLOW_SELECT = False
    ENABLE_COMMAND_PALETTE = False  # Textual's takes keys out of order, so a dialog of ours stands in.

    def __init__(self, request: Request, look: Look, loading: Job[View] | None = None) -> None:
        self.pacer = Pacer(partial(self.call_next, self._paint))  # Textual's constructor asks for the driver.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        divert_crashes(self.console, self._note_failure)
        self.error_console.quiet = True
        self.animation_level = "none"
        for theme in themes():
            self.register_theme(theme)
        self.theme = LIGHT if look.theme == "light" else DARK

        self.session = Session(self)
        self.failure: BaseException | None = None
        """Why nothing could be opened, or what crashed the app."""
        hints = footer(registry.hints, registry.LAST_HINTS)
        self.main = MainScreen(self.session, look, registry.TABS, registry.KEYS, hints)
        self._request = request
        self._first_load = loading
        self._sequences = SplitSequences()
        self._ahead = TypedAhead()
        self._asked_at = 0.0
        self._look_filters = [AsciiFilter()] if look.ascii_only else []

    # What Textual asks

    def get_default_screen(self) -> Screen[None]:
        return self.main

    def get_driver_class(self) -> type[Driver]:
        return frugal(super().get_driver_class(), self.pacer.count_bytes)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._look_filters]

    async def on_mount(self) -> None:
        if not self.is_headless:
            handle_signals(
                leave=lambda status: self.exit(return_code=status),
                stop_work=self.session.stop,
                suspend=partial(self.call_later, self.main.run, application.SUSPEND),
            )
        job = self._first_load or Job(partial(first_view, self._request))
        self._first_load = None  # Or it would hold the first data in memory for good.
        await self.session.load(self._request, job)
        if self._request.is_followed:
            from cutline_tui.state.following import Follower

            self.run_worker(Follower(self.session, self).run())

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, Typed) or event.is_forwarded:
            await super().on_event(event)
        elif isinstance(event, events.Paste):
            await self._take(event, typed_at=event.time)
        else:
            typing = self.focused is not None or self._ahead.in_a_form
            for key in self._sequences.mend(event, typing):
                await self._take(key, typed_at=event.time)

    def on_page_resized(self) -> None:
        self.paint_soon()

    # What the session asks

    def paint_soon(self) -> None:
        self.pacer.request()

    def say(self, text: str) -> None:
        self.main.say(text)

    def complain(self, error: CutlineError) -> None:
        self._ahead.drop()  # They were meant for data that did not come.
        if self.session.view is None:
            self._note_failure(error)
            self.exit()
        else:
            self.notify(
                str(error),
                severity="error",
                timeout=_COMPLAINT_SECONDS,
                markup=False,
            )

    async def put_question(self, request: Request, question: Question) -> None:
        self._ahead.drop()
        await columns.put_question(self.main, request, question, give_up=self.complain)
        self._asked_at = events.Event().time  # By the clock that stamps keys.

    async def ask_order(self, request: Request, doubt: WhichOrder) -> None:
        async def open_by(by: str) -> None:
            await self.session.open(request, replace(request.options, by=by))

        self._ahead.drop()
        await choosing.ask_order(
            self.main, doubt, open_by, None if self.session.view else partial(self.complain, doubt)
        )
        self._asked_at = events.Event().time

    async def catch_up(self) -> None:
        while self._ahead.waiting and not self.session.waiting:
            await self._deliver(self._ahead.waiting.popleft())
        if not self._ahead.waiting:
            self._ahead.drop()

    # Keys

    async def _take(self, event: Typed, typed_at: float) -> None:
        bound = self.main.bound_to(event) if isinstance(event, events.Key) else None
        if bound is application.SUSPEND:
            await self.main.run(bound)
        elif not self.session.waiting and typed_at >= self._asked_at:
            self._ahead.drop()  # Any that are left came before a question, and must not answer it.
            await self._deliver(event)
        elif bound is None or self._ahead.must_wait(event, bound):
            self._ahead.keep(event, bound)
        else:
            if bound is application.CANCEL:
                self._ahead.drop()
            await self.main.run(bound)

    async def _deliver(self, event: Typed) -> None:
        assert isinstance(self.screen, OrderlyScreen)
        if isinstance(event, events.Paste):
            self.screen.insert(event.text.strip())
        else:
            await self.screen.press(event)

    def _note_failure(self, error: BaseException) -> None:
        self.failure = self.failure or error

    async def _paint(self) -> None:
        self.pacer.begin_frame()
        await self.main.paint()
        if self.session.busy:
            self.pacer.request(_PROGRESS_SECONDS)
