"""The main screen: what stays on every tab, and what each key does."""

from dataclasses import replace
from importlib import import_module
from typing import TYPE_CHECKING, cast

from textual.app import ComposeResult
from textual.containers import Container
from textual.events import Key
from textual.screen import Screen

from cutline.base.text import exact
from cutline_tui.keys import ALL_ACTIONS
from cutline_tui.state import View
from cutline_tui.tabs import Tab, tab_class
from cutline_tui.widgets.chrome import Heading, Hints, Notice, Welcome
from cutline_tui.widgets.panel import Panel
from cutline_tui.widgets.strip import ThresholdStrip

if TYPE_CHECKING:
    from cutline_tui.app import CutlineApp

_BY_KEY = {key: action for action in ALL_ACTIONS for key in action.keys.split(",")}


class OrderlyScreen(Screen[None]):
    """A screen that has finished with each key before the app reads the next."""

    @property
    def host(self) -> "CutlineApp":
        return cast("CutlineApp", self.app)

    async def press(self, key: Key) -> None:
        raise NotImplementedError

    def type(self, text: str) -> None:
        pass


class MainScreen(OrderlyScreen):
    AUTO_FOCUS = None
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (72, "-normal"), (140, "-wide")]  # noqa: RUF012
    VERTICAL_BREAKPOINTS = [(0, "-short"), (30, "-tall"), (56, "-vast")]  # noqa: RUF012

    def __init__(self) -> None:
        super().__init__()
        self._chrome = Heading(), ThresholdStrip(), Notice(), Hints()
        self._welcome = Welcome()
        self._tabs: dict[int, Tab] = {0: tab_class(0)()}
        self._body = Container(self._welcome, self._tabs[0], id="body")
        self._shown: Tab | None = None
        self._tabs[0].display = False

    def compose(self) -> ComposeResult:
        yield from (*self._chrome[:-1], self._body, self._chrome[-1])

    @property
    def view(self) -> View:
        assert self.host.view is not None
        return self.host.view

    @property
    def tab(self) -> Tab:
        if self.view.tab not in self._tabs:
            self._tabs[self.view.tab] = tab_class(self.view.tab)()
        return self._tabs[self.view.tab]

    async def paint(self) -> None:
        panels: list[Panel] = [*self._chrome, self._welcome]
        if self.host.view is not None:
            tab = await self._mounted_tab()
            if tab is not self._shown:
                (self._shown or self._welcome).display, tab.display, self._shown = False, True, tab
                tab.opened()
            tab.arrange_for(self.view)
            panels = [*self._chrome, *tab.panels]
        for panel in panels:
            if panel.display:
                panel.paint()

    async def _mounted_tab(self) -> Tab:
        if self.tab.parent is None:
            self.tab.display = False
            await self._body.mount(self.tab)
        return self.tab

    async def press(self, key: Key) -> None:
        action = _BY_KEY.get(key.key) or _BY_KEY.get(key.character or "")
        # While other data loads, the view is about to be replaced.
        if action is not None and (not action.needs_data or (self.host.view is not None and self.host.job is None)):
            await self.app.run_action(action.action, self)

    def action_stops(self, steps: int) -> None:
        self.host.show(self.view.moved_by_stops(steps))

    def action_score(self, step: int) -> None:
        self.host.show(self.view.moved_by_score(step))

    def action_end(self, flag_everything: bool) -> None:
        self.host.show(self.view.at_end(flag_everything))

    def action_pin(self) -> None:
        self.host.show(self.view.with_pin_toggled())

    async def action_tab(self, index: int) -> None:
        self.host.show(replace(self.view, tab=index))
        await self._mounted_tab()

    def action_select(self, step: int) -> None:
        self.host.show(self.tab.selected(self.view, step))

    def action_page(self, step: int) -> None:
        if self._body.max_scroll_y:
            self._body.scroll_relative(y=step * (self._body.size.height - 1), animate=False)
        else:
            self.action_select(step * self.tab.page_size)

    async def action_enter(self) -> None:
        await self.tab.enter(self.view)

    async def action_focus_on(self) -> None:
        await self.tab.choose(self.view)

    def action_sort(self) -> None:
        self.host.show(self.tab.reordered(self.view))

    def action_columns(self, step: int) -> None:
        self.host.show(self.tab.scrolled(self.view, step))

    async def action_widen(self) -> None:
        if self.view.wider:
            options = replace(self.view.options, where=self.view.wider[-1])
            await self.host.reopen(replace(self.view.study.request, options=options), wider=self.view.wider[:-1])

    def action_model(self) -> None:
        self.host.show(self.view.with_model(1))

    def action_zoom(self) -> None:
        self.host.show(replace(self.view, zoom=not self.view.zoom))

    async def action_reload(self) -> None:
        await self.host.reopen(self.view.study.request)

    def action_copy(self) -> None:
        self.app.copy_to_clipboard(exact(self.view.threshold))
        self.host.say(f"Threshold {exact(self.view.threshold)} copied, if your terminal allows it.")

    def action_theme(self) -> None:
        self.app.theme = "cutline-light" if self.app.current_theme.dark else "cutline-dark"

    def action_cancel(self) -> None:
        self.app.clear_notifications()
        if self.host.view is not None:
            self.host.cancel_job()

    async def action_ask(self, dialog: str) -> None:
        await import_module(f"cutline_tui.dialogs.{dialog}").ask(self.host, self.view)
