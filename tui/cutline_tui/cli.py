"""The program: its process, and what becomes of a command that fails."""

import gc
import io
import os
import signal
import sys
from contextlib import suppress
from types import ModuleType
from typing import NoReturn, TextIO

from cutline.base.options import Options
from cutline.base.progress import stop_remote_work
from cutline.datasets.engine.address import without_secrets
from cutline.report.files import Output
from cutline_tui.terminal.failures import message_for
from cutline_tui.terminal.look import Look
from cutline_tui.terminal.outcome import FAILED, INTERRUPTED, NOT_MET, SUCCESS, say
from cutline_tui.terminal.pipes import ERRORS, OUTPUT, has_terminal, plug_closed_streams
from cutline_tui.terminal.signals import status_after

COMMANDS = ("report", "generate")

# Start-up makes objects that live to the end, so collecting at the usual rate only costs time.
_OBJECTS_BEFORE_THE_FIRST_COLLECTION = 1_000_000
# A reading thread needs the interpreter briefly but often, and should not wait the usual 5 ms for it each time.
_THREAD_SWITCH_SECONDS = 0.0005


def run_command(arguments: list[str]) -> int:
    """Run one command line, and give its exit status. Any failure gets one line on standard error."""
    try:
        return _run(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    except SystemExit as leaving:
        return _status_of(leaving)
    except BaseException as error:
        say(f"cutline: {without_secrets(message_for(error), arguments)}")
        return FAILED


def _run(arguments: list[str]) -> int:
    """The app on some sources, with no option, is the usual command, and need not wait for a parser to be imported."""
    if has_terminal() and not any(word in COMMANDS or word.startswith("-") for word in arguments):
        from cutline_tui.launch import explore_sources

        return explore_sources(arguments, Options(), Look.detect())
    from cutline_tui import commands

    return commands.run(arguments)


def _status_of(leaving: SystemExit) -> int:
    """A library that gives up exits with 1, which here would mean a failed gate."""
    if leaving.code == NOT_MET or isinstance(leaving.code, str):
        return FAILED
    return leaving.code or SUCCESS


def main() -> NoReturn:
    """The `cutline` program. Unlike `run_command`, it takes charge of the whole process."""
    _prepare_process()
    status = run_command(sys.argv[1:])
    with suppress(OSError):
        sys.stdout.flush()
    stop_remote_work()
    # A cancelled load may still be inside native code, which must not see the interpreter being taken down.
    os._exit(status)


def _prepare_process() -> None:
    gc.set_threshold(_OBJECTS_BEFORE_THE_FIRST_COLLECTION)
    sys.setswitchinterval(_THREAD_SWITCH_SECONDS)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(status_after(number)))
    _skip_plotext_manual()
    plug_closed_streams()
    sys.stdout = _checked(sys.stdout, "standard output", OUTPUT)
    sys.stderr = _checked(sys.stderr, "standard error", ERRORS)


def _skip_plotext_manual() -> None:
    """Importing plotext typesets its own manual, which takes a tenth of a launch. If that moves, this does nothing."""
    blank = ModuleType("plotext._doc.doc")
    vars(blank)["docs"] = None
    sys.modules.setdefault(blank.__name__, blank)


def _checked(stream: TextIO | None, name: str, descriptor: int) -> TextIO:
    """Python's own stream can lose the end of a write in silence, or fail only as the program ends."""
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors="backslashreplace")  # Textual draws on the original.
        if stream.isatty():
            return stream
    encoding = stream.encoding if stream else None
    return io.TextIOWrapper(Output(name, descriptor), encoding, "backslashreplace", write_through=True)
