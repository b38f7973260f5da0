"""Opening another file."""

import glob
import os
from functools import partial

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.datasets.sources import sample_names
from cutline.study.request import Request
from cutline_tui.app import CutlineApp
from cutline_tui.dialogs.form import Field, Form, Next
from cutline_tui.state import View

_SAMPLE = "sample: "


def complete_path(text: str) -> list[str]:
    found = sorted(glob.glob(glob.escape(os.path.expanduser(text)) + "*"))
    return [path + os.sep * os.path.isdir(path) for path in found]


async def ask(app: CutlineApp, view: View) -> None:
    def check(path: str, /) -> Next:
        if path in ("", "-"):
            raise CutlineError("Type the name of a file or a folder.")
        if path.startswith(_SAMPLE):
            return partial(app.open, Request.of([], Options(sample=path.removeprefix(_SAMPLE))))
        return partial(app.open, Request.of([path], Options()))

    presets = [(_SAMPLE + name, [_SAMPLE + name]) for name in sample_names()]
    await app.push_screen(Form("Open", "A file or a folder of parts.", [Field(complete=complete_path)], check, presets))
