"""The keys that are about the app, and not about the data."""

from cutline_tui.drawing.palette import DARK, LIGHT
from cutline_tui.widgets.feature import Host, Key


async def _open_palette(host: Host) -> None:
    host.app.action_command_palette()


async def _switch_theme(host: Host) -> None:
    host.app.theme = LIGHT if host.app.current_theme.dark else DARK


async def _cancel(host: Host) -> None:
    host.app.clear_notifications()
    # Cancelling the first load would leave nothing to show.
    if host.session.view is not None:
        host.session.cancel()


async def _quit(host: Host) -> None:
    host.app.exit()


PALETTE = Key("ctrl+p colon", "Command palette", _open_palette, in_palette=False)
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
QUIT = Key("q ctrl+c", "Quit, and print the rule", _quit, "quit", needs_data=False)
