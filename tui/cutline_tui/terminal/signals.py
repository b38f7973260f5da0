"""Leaving or stopping when the system says so."""

import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from cutline.base.progress import stop_remote_work
from cutline_tui.terminal.pipes import ERRORS

_SIGNAL_STATUS_BASE = 128


def status_after(signal_number: int) -> int:
    """The exit status by which a shell knows that this signal ended a program."""
    return _SIGNAL_STATUS_BASE + signal_number


def handle_signals(leave: Callable[[int], None], stop_work: Callable[[], None], suspend: Callable[[], object]) -> None:
    """Call `leave` with an exit status when told to end, and `suspend` when told to stop.

    After a hang-up, call `stop_work` and end at once.
    """
    if sys.platform == "win32" or threading.current_thread() is not threading.main_thread():
        return

    import asyncio  # The command line needs `status_after`, and starts without this.

    def hang_up(number: int, _frame: object) -> None:
        # There is no terminal left to restore, and writing to it could block.
        stop_work()
        stop_remote_work()
        os._exit(status_after(number))

    loop = asyncio.get_running_loop()
    loop.add_signal_handler(signal.SIGTERM, leave, status_after(signal.SIGTERM))
    loop.add_signal_handler(signal.SIGTSTP, suspend)
    signal.signal(signal.SIGHUP, hang_up)
    # Textual would take the terminal again even if it had never let go, and then could not restore it.
    signal.signal(signal.SIGCONT, signal.SIG_DFL)


def stop_until_foreground() -> None:
    """Stop the shell's whole job, as Ctrl+Z does elsewhere. With no shell to bring it back, the system declines."""
    import termios  # Windows has none.

    with signals_restored():
        signal.signal(signal.SIGTSTP, signal.SIG_DFL)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)  # A stopped job that is killed has no terminal to restore.
        os.killpg(os.getpgrp(), signal.SIGTSTP)
        with suppress(termios.error):
            termios.tcdrain(ERRORS)  # After bg, this stops the job again until fg.


@contextmanager
def signals_restored() -> Iterator[None]:
    """Put back the handlers that the app and Textual replace, for a caller that goes on afterwards."""
    handlers = {}
    if sys.platform != "win32":
        replaced = (
            signal.SIGTERM,
            signal.SIGHUP,
            signal.SIGTSTP,
            signal.SIGCONT,
            signal.SIGWINCH,
        )
        handlers = {number: signal.getsignal(number) for number in replaced}
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
