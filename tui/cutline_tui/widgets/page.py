"""How a tab's panels are laid out."""

from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from cutline_tui.drawing.palette import style_of
from cutline_tui.state.view import View
from cutline_tui.widgets.panel import Panel


class Backdrop(Widget):
    """A plain background behind other widgets.

    Textual renders every container under a change, though panels cover it. Its own way takes a tenth of a key's time.
    """

    def render_lines(self, crop: Region) -> list[Strip]:
        style = style_of("text", self.app.theme, self.app.no_color)
        return [Strip.blank(crop.width, style)] * crop.height


class Pair(Backdrop):
    """Two panels side by side, or one above the other on a narrow screen."""

    def __init__(self, first: Panel, second: Panel, id: str | None = None) -> None:
        super().__init__(first, second, id=id)
        self.panels = [first, second]

    def on_resize(self) -> None:
        self.post_message(Page.Resized())


class Page(Backdrop):
    """A tab's panels, from top to bottom."""

    class Resized(Message):
        """What a tab needs, and how it is arranged, can depend on its size."""

    def __init__(self, *rows: Panel | Pair, id: str | None = None) -> None:
        super().__init__(*rows, id=id)
        self.display = False
        self.panels: list[Panel] = []
        for row in rows:
            if isinstance(row, Pair):
                self.panels += row.panels
                self.add_class("stacks")
            else:
                self.panels.append(row)

    def arrange_for(self, view: View, screen: Size, height: int) -> None:
        """Show, hide or size panels before they are painted, on a page of this height. Most leave that to CSS."""

    def on_resize(self) -> None:
        self.post_message(self.Resized())
