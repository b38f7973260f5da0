"""A tab is a module with a `Tab` class of its own name, and an entry in `keys.TAB_NAMES`."""

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, cast

from textual.app import ComposeResult
from textual.widget import Widget

from cutline_tui.keys import TAB_NAMES
from cutline_tui.state import View
from cutline_tui.widgets.panel import Panel

if TYPE_CHECKING:
    from cutline_tui.app import CutlineApp


class Tab(Widget):
    """Keys that mean something different on each tab arrive here. By default they do nothing."""

    panels: Sequence[Panel] = ()

    @property
    def host(self) -> "CutlineApp":
        return cast("CutlineApp", self.app)

    @property
    def page_size(self) -> int:
        return max(self.outer_size.height - 6, 1)

    def compose(self) -> ComposeResult:
        yield from self.panels

    def hints(self, view: View) -> list[tuple[str, str]]:
        return []

    def opened(self) -> None:
        pass

    def arrange_for(self, view: View) -> None:
        """Show, hide or size panels before they are painted."""

    def selected(self, view: View, step: int) -> View:
        return view

    def reordered(self, view: View) -> View:
        return view

    def scrolled(self, view: View, step: int) -> View:
        return view

    async def enter(self, view: View) -> None:
        pass

    async def choose(self, view: View) -> None:
        pass

    def on_resize(self) -> None:
        self.host.paint_soon()


def tab_class(index: int) -> type[Tab]:
    name = TAB_NAMES[index].replace("-", "")
    found: type[Tab] = getattr(import_module(f"{__name__}.{name.lower()}"), f"{name}Tab")
    return found
