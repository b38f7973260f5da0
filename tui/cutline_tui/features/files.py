"""Opening another file, and reading this one again."""

import glob
import os
from dataclasses import replace
from functools import partial

from cutline.base.errors import CutlineError
from cutline.base.options import Options
from cutline.datasets.sources import sample_names
from cutline.study.request import Request
from cutline_tui.widgets.dialogs import Field, Form, Next, Preset
from cutline_tui.widgets.feature import Host, Key

_SAMPLE = "sample: "


def complete_path(text: str) -> list[str]:
    """The paths that start with this text. A folder ends in a separator, ready to go on."""
    pattern = glob.escape(os.path.expanduser(text)) + "*"
    paths = sorted(glob.glob(pattern))
    return [path + os.sep if os.path.isdir(path) else path for path in paths]


async def _ask(host: Host) -> None:
    def check(name: str) -> Next:
        request = _request_for(name)
        return partial(host.session.restore if request.options.decision else host.session.open, request)

    samples = [Preset.of(_SAMPLE + name) for name in sample_names()]
    await host.ask(
        Form(
            "Open",
            "A file, a folder of parts, or a saved decision.",
            [Field(complete=complete_path)],
            check,
            samples,
        )
    )


def _request_for(name: str) -> Request:
    if name in ("", "-"):
        raise CutlineError("Type the name of a file or a folder.")
    if name.startswith(_SAMPLE):
        return Request.of([], Options(sample=name.removeprefix(_SAMPLE)))
    return Request.of([name], Options())


async def _reload(host: Host) -> None:
    await host.session.reopen(host.view, replace(host.view.study.request_again(), holding=None))


OPEN = Key("o", "Open a file", _ask, "open", opens_form=True)
RELOAD = Key("r", "Reload, and keep the threshold", _reload)
