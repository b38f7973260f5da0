"""How a command ends: its status, its messages, and where its output may go."""

import signal
import sys
from contextlib import suppress
from pathlib import Path

from cutline.base.errors import CutlineError
from cutline.base.text import inert
from cutline.report.files import check_writable, is_input
from cutline.study.request import Request
from cutline_tui.terminal.pipes import ERRORS, OUTPUT
from cutline_tui.terminal.signals import status_after

SUCCESS = 0
NOT_MET = 1
FAILED = 2
INTERRUPTED = status_after(signal.SIGINT)


def check_destination(request: Request, output: Path | None = None) -> None:
    inputs = request.paths
    if is_input(ERRORS, inputs):
        raise SystemExit(FAILED)  # Even a message would change the input.
    if output is not None:
        check_writable(output, inputs)
    elif is_input(OUTPUT, inputs):
        raise CutlineError("Standard output goes to an input, and cutline never changes an input. Send it elsewhere.")


def say(message: str) -> None:
    # If standard error fails too, only the status is left to tell.
    with suppress(CutlineError, OSError):
        print(inert(message), file=sys.stderr)
