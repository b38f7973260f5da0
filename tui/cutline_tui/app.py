"""The application, which only wires the features, the session and the terminal together."""

import os
from collections.abc import Iterable, Sequence
from functools import partial
from typing import ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.driver import Driver
from textual.filter import LineFilter
from textual.screen import Screen

from cutline.base.errors import CutlineError
from cutline.columns.question import Question
from cutline.study.request import Request
from cutline_tui.drawing.palette import DARK, LIGHT, themes
from cutline_tui.features import columns, registry
from cutline_tui.state.jobs import Job
from cutline_tui.state.loading import first_view
from cutline_tui.state.session import Session
from cutline_tui.state.view import View
from cutline_tui.terminal.driver import (
    AsciiFilter,
    frugal,
    hide_locals_in_tracebacks,
)
from cutline_tui.terminal.keyboard import SplitSequences
from cutline_tui.terminal.look import Look
from cutline_tui.terminal.pacing import Pacer
from cutline_tui.terminal.signals import handle_signals
from cutline_tui.widgets.footer import footer
from cutline_tui.widgets.main_screen import MainScreen
from cutline_tui.widgets.orderly import OrderlyScreen

_PROGRESS_SECONDS = 0.2
_COMPLAINT_SECONDS = 12


class CutlineApp(App[None]):
    """Opens a request. `loading` is the job that makes its first view, if that has been started already."""

    TITLE = "cutline"
    CSS_PATH = "app.tcss"
    CSS = "\n".join(tab.css for tab in registry.TABS)
    ALLOW_SELECT = False
    # For Textual's own screens, such as the command palette.
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True, show=False)]

    def __init__(self, request: Request, look: Look, loading: Job[View] | None = None) -> None:
        self.pacer = Pacer(partial(self.call_next, self._paint))  # Textual's constructor asks for the driver.
        super().__init__(ansi_color=True if "NO_COLOR" in os.environ else None)
        hide_locals_in_tracebacks(self.console)
        self.animation_level = "none"
        for theme in themes():
            self.register_theme(theme)
        self.theme = LIGHT if look.theme == "light" else DARK

        self.session = Session(self)
        self.failure: CutlineError | None = None
        """Why nothing could be opened."""
        hints = footer(registry.hints, registry.LAST_HINTS)
        self.main = MainScreen(self.session, look, registry.TABS, registry.KEYS, hints)
        self._request = request
        self._first_load = loading
        self._sequences = SplitSequences()
        self._look_filters = [AsciiFilter()] if look.ascii_only else []

    # What Textual asks

    def get_default_screen(self) -> Screen[None]:
        return self.main

    def get_driver_class(self) -> type[Driver]:
        return frugal(super().get_driver_class(), self.pacer.count_bytes)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._look_filters]

    def get_system_commands(self, screen: Screen[object]) -> Iterable[SystemCommand]:
        for key in registry.KEYS:
            if key.in_palette:
                yield SystemCommand(
                    key.description,
                    f"Key: {' '.join(key.caps)}",
                    partial(self.main.run, key),
                )

    async def on_mount(self) -> None:
        if not self.is_headless:
            handle_signals(lambda status: self.exit(return_code=status), self.session.stop)
        job = self._first_load or Job(partial(first_view, self._request))
        self._first_load = None  # Or it would hold the first data in memory for good.
        await self.session.load(self._request, job)

    async def on_event(self, event: events.Event) -> None:
        is_typing = isinstance(event, events.Key | events.Paste) and not event.is_forwarded
        if not (is_typing and isinstance(self.screen, OrderlyScreen)):
            await super().on_event(event)
        elif isinstance(event, events.Paste):
            self.screen.insert(event.text.strip())
        elif isinstance(event, events.Key):
            for key in self._sequences.mend(event, typing=self.focused is not None):
                if isinstance(self.screen, OrderlyScreen):
                    await self.screen.press(key)

    def on_page_resized(self) -> None:
        self.paint_soon()

    # What the session asks

    def paint_soon(self) -> None:
        self.pacer.request()

    def complain(self, error: CutlineError) -> None:
        if self.session.view is None:
            self.failure = error
            self.exit()
        else:
            self.notify(
                str(error),
                severity="error",
                timeout=_COMPLAINT_SECONDS,
                markup=False,
            )

    async def put_question(self, request: Request, question: Question) -> None:
        await columns.put_question(self.main, request, question, give_up=self.complain)

    async def _paint(self) -> None:
        self.pacer.begin_frame()
        await self.main.paint()
        if self.session.busy:
            self.pacer.request(_PROGRESS_SECONDS)
