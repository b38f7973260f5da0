"""The keys that are about the app, and not about the data."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from textual.app import SuspendNotSupported

from cutline_tui.drawing.palette import DARK, LIGHT
from cutline_tui.terminal.signals import stop_until_foreground
from cutline_tui.widgets.dialogs import Choice, Option
from cutline_tui.widgets.feature import CAPS_WIDTH, Host, Key


def palette(keys: Callable[[], Sequence[Key]]) -> Key:
    """The palette's key. It asks for the list of keys only when pressed, because it is in that list itself."""

    async def show(host: Host) -> None:
        options = [_command(key, host) for key in keys() if key.in_palette]
        await host.ask(Choice("Commands", "Each is listed with its keys.", options, fuzzy=True))

    return Key("ctrl+p colon", "Command palette", show, in_palette=False, opens_form=True)


def _command(key: Key, host: Host) -> Option:
    caps = " ".join(key.caps).ljust(CAPS_WIDTH)
    return Option(caps + key.description, partial(key.action, host), key.description)


async def _suspend(host: Host) -> None:
    if sys.platform == "win32":
        return
    with suppress(SuspendNotSupported), host.app.suspend():
        stop_until_foreground()


async def _switch_theme(host: Host) -> None:
    host.app.theme = LIGHT if host.app.current_theme.dark else DARK


async def _cancel(host: Host) -> None:
    host.app.clear_notifications()
    # Cancelling the first load would leave nothing to show.
    if host.session.view is not None:
        host.session.cancel()


async def _quit(host: Host) -> None:
    host.app.exit()


THEME = Key(
    "T",
    "Switch between the dark and light themes",
    _switch_theme,
    needs_data=False,
)
CANCEL = Key(
    "escape",
    "Close a dialog, or cancel a load",
    _cancel,
    needs_data=False,
    in_palette=False,
)
SUSPEND = Key("ctrl+z", "Suspend, until fg in the shell", _suspend, needs_data=False)
QUIT = Key("q ctrl+c", "Quit, and print the rule", _quit, "quit", needs_data=False)
