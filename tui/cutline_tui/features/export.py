"""Saving the decision, its figures, the screen or the listed rows.

The writers are imported only when something is saved, so that they cost a launch nothing.
"""

import os
import re
from collections.abc import Awaitable, Callable
from functools import partial
from pathlib import Path
from typing import IO

from cutline.base.errors import CutlineError
from cutline.base.progress import Progress
from cutline.report.files import check_writable, writing
from cutline_tui.features.files import complete_path
from cutline_tui.widgets.dialogs import (
    Choice,
    Field,
    Form,
    Next,
    Option,
    Preset,
)
from cutline_tui.widgets.feature import Host, Key

_ROWS = {
    "rows.csv": "the listed rows, with all their columns",
    "rows.jsonl": "the listed rows, as JSON Lines",
}
_DECISION = {
    "decision.json": "the decision record, for programs",
    "decision.md": "the decision record, for people",
    "decision.html": "one page, with the tables and the figures",
    "figure.png": "the figures, also as .svg or .pdf",
}
_TABLE = {"thresholds.csv": "counts and metrics by threshold"}
_SCREEN = {"screen.svg": "a picture of the screen"}
_NAMES_THE_SCREEN = re.compile(r"screen(shot)?([\W\d_].*)?\.svg", re.IGNORECASE)
_NAME_WIDTH = 16

Write = Callable[[IO[bytes], Progress], object]
"""Fills a file, on a job's thread."""
Prepare = Callable[[Host], Awaitable[Write]]
"""Takes what it needs from the screen, once the dialogs have closed."""


async def _ask(host: Host) -> None:
    offers = _offers(host)
    presets = []
    for name, meaning in offers.items():
        label = name.ljust(_NAME_WIDTH) + meaning
        presets.append(Preset(label, [name]))
    field = Field(value=next(iter(offers)), complete=complete_path)
    await host.ask(
        Form(
            "Export",
            "The end of the name says what is saved.",
            [field],
            partial(_check, host),
            presets,
        )
    )


def _offers(host: Host) -> dict[str, str]:
    if host.tab.listed_rows:
        return _ROWS | _DECISION | _SCREEN
    return _DECISION | _TABLE | _SCREEN


def _check(host: Host, name: str) -> Next:
    path = Path(os.path.expanduser(name))
    prepare = _contents_of(path, host)
    check_writable(path, host.view.study.request.paths)
    save = partial(_save, host, name, path, prepare)
    if not os.path.exists(path):
        return save
    options = [
        Option("No, choose another name", partial(_ask, host)),
        Option("Yes, replace it", save),
    ]
    return partial(host.ask, Choice("Overwrite?", f"{name} already exists.", options))


def _contents_of(path: Path, host: Host) -> Prepare:
    from cutline.report.formats import TEXT, format_of

    suffix = path.suffix.lower()
    if _NAMES_THE_SCREEN.fullmatch(path.name):
        return _picture
    if host.tab.listed_rows and suffix in (".csv", ".jsonl"):
        return partial(_rows, suffix)
    if format_of(path) != TEXT:
        return partial(_decision, format_of(path), path)
    suffixes = dict.fromkeys(Path(name).suffix for name in _offers(host))
    raise CutlineError(f"End the name with {', '.join(suffixes)}.")


async def _picture(host: Host) -> Write:
    await host.paint()
    picture = host.app.export_screenshot(title="cutline", simplify=True)
    return lambda file, _: file.write(picture.encode())


async def _rows(suffix: str, host: Host) -> Write:
    from cutline.report.row_export import (
        write_rows_as_csv,
        write_rows_as_json_lines,
    )

    view = host.view
    listed_rows = host.tab.listed_rows
    assert listed_rows is not None
    write_rows = write_rows_as_csv if suffix == ".csv" else write_rows_as_json_lines
    return lambda file, progress: write_rows(view.dataset, listed_rows(view, progress), file, progress)


async def _decision(format: str, path: Path, host: Host) -> Write:
    from cutline.report.formats import as_bytes, render

    decision = host.view.decision.as_saved()
    return lambda file, _: file.write(as_bytes(render(decision, format, destination=path)))


async def _save(host: Host, name: str, path: Path, prepare: Prepare) -> None:
    write = await prepare(host)
    request = host.view.study.request

    def save(progress: Progress) -> str:
        progress.report(f"Writing {name}")
        with writing(path, request.paths) as file:
            write(file, progress)
            progress.report(f"Writing {name}")  # The last chance to cancel, before the file is replaced.
        return name

    async def confirm(saved: str) -> None:
        host.say(f"Saved {saved}.")

    await host.session.perform(save, confirm)


KEY = Key("e", "Export the decision, the screen or the listed rows", _ask, "export", opens_form=True)
