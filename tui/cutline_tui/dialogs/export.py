"""Saving the decision, the screen or the listed rows."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO

from cutline.base.errors import CutlineError
from cutline.base.progress import Progress
from cutline.report.files import check_not_input, writing
from cutline.report.row_export import write_rows_as_csv, write_rows_as_json_lines
from cutline_tui.app import CutlineApp
from cutline_tui.dialogs.form import Choice, Field, Form, Next
from cutline_tui.dialogs.open import complete_path
from cutline_tui.formats import format_of, render
from cutline_tui.keys import TAB_NAMES
from cutline_tui.state import View
from cutline_tui.tabs.rows import listed_rows

_ROWS = {"rows.csv": "the listed rows, with all their columns", "rows.jsonl": "the listed rows, as JSON Lines"}
_DECISION = {"decision.json": "the decision record, for programs", "decision.md": "the decision record, for people"}
_TABLE = {"thresholds.csv": "counts and metrics by threshold"}
_SCREEN = {"screen.svg": "a picture of the screen"}

Writer = Callable[[IO[bytes], Progress], object]


async def ask(app: CutlineApp, view: View) -> None:
    on_rows = TAB_NAMES[view.tab] == "Rows"
    offers = {**_ROWS, **_DECISION, **_SCREEN} if on_rows else {**_DECISION, **_TABLE, **_SCREEN}
    inputs = view.study.request.paths
    await app.main.paint()
    picture = app.export_screenshot(title="cutline", simplify=True)

    def writer(path: Path) -> Writer:
        suffix, format = path.suffix.lower(), format_of(path)
        if suffix == ".svg":
            return lambda file, _: file.write(picture.encode())
        if on_rows and suffix in (".csv", ".jsonl"):
            return partial(_write_listed, view, suffix == ".csv")
        if format is None or format == "text":
            raise CutlineError(f"End the name with {', '.join(dict.fromkeys(Path(name).suffix for name in offers))}.")
        return lambda file, _: file.write(render(view.decision, format, app.look).encode())

    def check(name: str) -> Next:
        path = Path(os.path.expanduser(name))
        write = writer(path)
        check_not_input(path, inputs)

        def save(progress: Progress) -> str:
            progress.report(f"Writing {name}")
            with writing(path, inputs) as file:
                write(file, progress)
                progress.report(f"Writing {name}")
            return f"Saved {name}."

        saving = partial(app.perform, save, app.say)

        async def confirm() -> None:
            choices: list[tuple[str, Next]] = [
                ("No, choose another name", partial(ask, app, view)),
                ("Yes, replace it", saving),
            ]
            await app.push_screen(Choice("Overwrite?", f"{name} already exists.", choices))

        return confirm if os.path.exists(path) else saving

    presets = [(f"{name:16}{meaning}", [name]) for name, meaning in offers.items()]
    field = Field(value=next(iter(offers)), complete=complete_path)
    await app.push_screen(Form("Export", "The end of the name says what is saved.", [field], check, presets))


def _write_listed(view: View, as_csv: bool, file: IO[bytes], progress: Progress) -> None:
    rows, listing = listed_rows(view, progress)
    write = write_rows_as_csv if as_csv else write_rows_as_json_lines
    write(view.dataset, rows.places[listing.page(0, len(listing))], file, progress)
