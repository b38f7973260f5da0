"""The screen that holds the tabs. It knows features only by what they declare."""

from collections.abc import Iterable, Sequence
from functools import partial

from textual import events
from textual.app import ComposeResult
from textual.widget import Widget

from cutline.base.text import inert
from cutline_tui.state.session import Session
from cutline_tui.state.view import View
from cutline_tui.terminal.look import Look
from cutline_tui.widgets.dialogs import Choice, Dialog, Reader
from cutline_tui.widgets.feature import Key, Room, Tab
from cutline_tui.widgets.heading import heading
from cutline_tui.widgets.narration import narrator_of
from cutline_tui.widgets.notice import draw_notice, needs_of_notice
from cutline_tui.widgets.orderly import OrderlyScreen
from cutline_tui.widgets.page import Backdrop, Page
from cutline_tui.widgets.panel import (
    NARROW_BELOW,
    SHORT_BELOW,
    WIDE_FROM,
    Panel,
    Space,
)
from cutline_tui.widgets.progress import draw_first_load
from cutline_tui.widgets.strip import strip_height, threshold_strip

_HEADING_AND_FOOTER = 3
_WIDTH_CLASSES = [
    (0, "-narrow"),
    (NARROW_BELOW, "-normal"),
    (WIDE_FROM, "-wide"),
]
_HEIGHT_CLASSES = [(0, "-short"), (SHORT_BELOW, "-tall")]


class MainScreen(OrderlyScreen):
    """The heading, the strip and the notice, then a tab's page, then the footer. It is every action's `Host`."""

    HORIZONTAL_BREAKPOINTS = _WIDTH_CLASSES
    VERTICAL_BREAKPOINTS = _HEIGHT_CLASSES

    def __init__(
        self,
        session: Session,
        look: Look,
        tabs: Sequence[Tab],
        keys: Iterable[Key],
        footer: Panel,
    ) -> None:
        super().__init__()
        self.session = session
        self.look = look
        self._tabs = tabs
        self._keys = {name: key for key in keys for name in key.names.split()}

        self._notice = Panel(draw_notice, id="notice")
        self._strip = threshold_strip()
        self._heights: dict[Panel, int] = {}
        self._header = [
            heading([tab.name for tab in tabs]),
            self._strip,
            self._notice,
        ]
        self._footer = footer
        self._first_load = Panel(without_data=draw_first_load)
        # The first page is mounted with the screen, while the data loads. The others wait until they are opened.
        self._pages = {0: tabs[0].page()}
        self._showing: Widget = self._first_load
        self.body: Widget = Backdrop(self._first_load, *self._pages.values(), id="body")

    def compose(self) -> ComposeResult:
        # Textual sets these only after the first frame, which would then be laid out and plotted twice.
        width, height = self.app.size
        self.add_class(
            _class_for(width, _WIDTH_CLASSES),
            _class_for(height, _HEIGHT_CLASSES),
        )
        self._set_height(self._strip, strip_height(self.app.size, self._tabs[0].wants_picture))
        yield from self._header
        yield self.body
        yield self._footer

    @property
    def view(self) -> View:
        assert self.session.view is not None
        return self.session.view

    @property
    def tab(self) -> Tab:
        return self._tabs[self.view.tab]

    def bound_to(self, key: events.Key) -> Key | None:
        """What a key does on this screen, if anything."""
        if narrator := narrator_of(self.session.settled_view):
            for own in narrator.keys:
                if key.key in own.names.split():
                    return own
        return self._keys.get(key.key) or self._keys.get(key.character or "")

    async def press(self, key: events.Key) -> None:
        bound = self.bound_to(key)
        if bound is None:
            return
        awaited = self.tab.awaited if self.session.settled_view else None
        if awaited and key.key in awaited.names.split():
            await self._prepare_page()  # Opening a tab drops some results, so that must come first.
            await self.session.once_met(awaited.needs, partial(self.run, bound))
        else:
            await self.run(bound)

    async def run(self, key: Key) -> None:
        """Do what a key does, unless it needs data and that is about to be replaced."""
        if self.session.settled_view is not None or not key.needs_data:
            await key.action(self)

    def say(self, text: str) -> None:
        self.app.clear_notifications()
        self.app.notify(inert(text), markup=False)

    async def ask(self, dialog: Dialog) -> None:
        await self.app.push_screen(_screen_for(dialog))

    async def paint(self) -> None:
        panels = [self._first_load]
        if self.session.view is not None:
            panels = (await self._prepare_page()).panels
        for panel in (*self._header, *panels, self._footer):
            if panel.display:
                panel.paint()

    async def _prepare_page(self) -> Page:
        """Everything that must happen before drawing, so that drawing need only read the view."""
        # The view can change while a page is being mounted.
        while self.view.tab not in self._pages:
            page = self._pages[self.view.tab] = self.tab.page()
            await self.body.mount(page)
        page = self._pages[self.view.tab]
        if page is not self._showing:
            self._showing.display = False
            page.display = True
            self._showing = page
            self.session.background.forget_perishable()

        screen = self.app.size
        spaces = {panel.id: Space(*panel.outer_size, screen, self.look) for panel in page.panels}
        room = Room(page.outer_size, screen, spaces)
        self.session.serve(lambda view: (*needs_of_notice(view), *self.tab.needs(view, room)))
        self._set_height(self._strip, strip_height(screen, self.tab.wants_picture))
        self._set_height(self._notice, len(draw_notice(self.view, Space(screen.width, 0, screen, self.look))))
        # Worked out here, since waiting for Textual's layout would draw every curve twice.
        page.arrange_for(self.view, screen, screen.height - _HEADING_AND_FOOTER - sum(self._heights.values()))
        return page

    def _set_height(self, panel: Panel, height: int) -> None:
        if self._heights.get(panel) != height:
            panel.styles.height = self._heights[panel] = height


def _class_for(length: int, breakpoints: list[tuple[int, str]]) -> str:
    reached = [name for start, name in breakpoints if start <= length]
    return reached[-1]


def _screen_for(dialog: Dialog) -> OrderlyScreen:
    # Imported on first use, because a launch should not wait for dialogs that may never open.
    if isinstance(dialog, Reader):
        from cutline_tui.widgets.dialog_screens import ReaderScreen

        return ReaderScreen(dialog)
    from cutline_tui.widgets.form_screens import ChoiceScreen, FormScreen

    return ChoiceScreen(dialog) if isinstance(dialog, Choice) else FormScreen(dialog)
