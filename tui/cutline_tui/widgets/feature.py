"""What a feature declares, and what it may ask of the app.

The bindings, the footer, the help, the command palette and the manual's table of keys are all made from these values.
"""

from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol

from textual.app import App
from textual.geometry import Size
from textual.widget import Widget

from cutline.base.progress import Progress
from cutline.ranking.sorting import Array
from cutline_tui.state.results import Need
from cutline_tui.state.session import Session
from cutline_tui.state.view import View
from cutline_tui.terminal.look import Look
from cutline_tui.widgets.dialogs import Dialog
from cutline_tui.widgets.page import Page
from cutline_tui.widgets.panel import Space

CAPS_WIDTH = 11
"""The room for a key's caps in a list of keys."""

_KEY_CAPS = {
    "left": "←",
    "right": "→",
    "up": "↑",
    "down": "↓",
    "pageup": "PgUp",
    "pagedown": "PgDn",
    "escape": "Esc",
    "comma": ",",
    "full_stop": ".",
    "colon": ":",
    "slash": "/",
    "question_mark": "?",
    "dollar_sign": "$",
    "less_than_sign": "<",
    "greater_than_sign": ">",
}


class Host(Protocol):
    """The main screen, as an action sees it."""

    session: Session
    look: Look
    body: Widget
    """What scrolls when a page does not fit."""

    @property
    def app(self) -> App[object]:
        """Textual's own services, such as the clipboard."""

    @property
    def view(self) -> View:
        """The view now. There always is one, unless the key said that it needs no data."""

    @property
    def tab(self) -> "Tab":
        """The tab that is showing."""

    def say(self, text: str) -> None:
        """Show a message for a few seconds."""

    async def ask(self, dialog: Dialog) -> None:
        """Open a dialog. This returns once it can take keys, and does not wait for the answer."""

    async def paint(self) -> None:
        """Bring every panel up to date now, and not at the next frame."""


Action = Callable[[Host], Awaitable[None]]


def changing(change: Callable[[View], View]) -> Action:
    """The action that only replaces the view."""

    async def action(host: Host) -> None:
        host.session.show(change(host.view))

    return action


class Hint(NamedTuple):
    """A key and a word or two, for the footer."""

    cap: str
    meaning: str


class Key(NamedTuple):
    """An action, and how it is reached and explained."""

    names: str
    """Textual's names for the keys that do it, separated by spaces."""
    description: str
    action: Action
    word: str = ""
    """What the footer calls it."""
    needs_data: bool = True
    in_palette: bool = True
    opens_form: bool = False
    """Whether what is typed after it, up to Enter, is text."""

    @property
    def caps(self) -> list[str]:
        """The keys, as a keyboard labels them."""
        return [_cap(name) for name in self.names.split()]

    @property
    def hint(self) -> Hint:
        return Hint(self.caps[0], self.word)


def _cap(name: str) -> str:
    if len(name) == 1:
        return name
    return _KEY_CAPS.get(name, name.title())


class SharedKey(NamedTuple):
    """A key to which each tab may give its own meaning."""

    names: str
    sentence: str
    """Its description, with {} where the tabs' meanings are listed."""

    def meaning(self, phrase: str, action: Action, word: str = "") -> Key:
        """One tab's use of the key. `phrase` is its part of the description."""
        return Key(self.names, phrase, action, word)


ENTER = SharedKey("enter", "{}")
CHOOSE = SharedKey("f tab", "Choose {}")
SORT = SharedKey("s", "Change the order of {}")


class Selection(NamedTuple):
    """What the up and down arrows move through on a tab."""

    noun: str
    move: Callable[[View, int], View]
    """Takes how many places to go down."""
    word: str = ""
    """What the footer calls it, if not the noun."""

    @property
    def hint(self) -> Hint:
        return Hint("↑↓", self.word or self.noun)


class TabHelp(NamedTuple):
    """What `?` opens on. With the tour's offer it must fit 80×24, which leaves the text 12 lines."""

    text: str = ""
    """What the tab shows, in plain words about {positive}, {negative} and {score}."""
    keys: Sequence[tuple[str, str]] = ()
    """The five keys that matter most here: their caps, and what they do."""


class Room(NamedTuple):
    """The sizes on which a tab's needs may depend."""

    page: Size
    screen: Size
    panels: Mapping[str | None, Space]
    """By id."""


def _nothing(view: View, size: object) -> tuple[()]:
    return ()


class Awaited(NamedTuple):
    """Keys that mean nothing until some slow work is done, and so wait for it, as do any typed after them."""

    names: str
    needs: Callable[[View], Iterable[Need[object]]]


class Tab(NamedTuple):
    """Everything about one tab. To add a tab, make one of these and list it in `features/registry.py`."""

    name: str
    page: Callable[[], Page]
    """Makes its panels, when it is first opened."""
    css: str = ""
    needs: Callable[[View, Room], Iterable[Need[object]]] = _nothing
    """The slow work whose results its panels look for in `View.results`."""
    awaited: Awaited | None = None
    hints: Callable[[View, Size], Iterable[Hint]] = _nothing
    """What the footer offers first, on a screen of this size."""
    wants_picture: bool = False
    """Whether the strip above it grows into tall histograms, on a screen with room for them."""
    selection: Selection | None = None
    keys: Sequence[Key] = ()
    """The keys that work only here: its own, and its meanings for the shared ones."""
    listed_rows: Callable[[View, Progress], Array] | None = None
    """The places of the rows that it lists, if it lists rows that can be exported."""
    help: TabHelp = TabHelp()
