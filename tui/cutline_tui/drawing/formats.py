"""The formats in which `report` and the app write a decision."""

from collections.abc import Sequence
from pathlib import Path

from cutline.report.csv_format import as_csv
from cutline.report.files import folder_of
from cutline.report.json_format import as_json
from cutline.report.markdown_format import as_markdown
from cutline.report.record import Verdict
from cutline.report.recording import record_of
from cutline.study.decision import Decision
from cutline_tui.terminal.look import Look

_FORMAT_BY_SUFFIX = {
    ".json": "json",
    ".md": "markdown",
    ".markdown": "markdown",
    ".csv": "csv",
}


def format_of(path: Path | None) -> str:
    """The format that a file's suffix asks for, or else text."""
    suffix = path.suffix.lower() if path else ""
    return _FORMAT_BY_SUFFIX.get(suffix, "text")


def render(
    decision: Decision,
    format: str,
    look: Look,
    verdicts: Sequence[Verdict] = (),
    destination: Path | None = None,
) -> str:
    """The decision as "text", "json", "markdown" or "csv"."""
    if format == "csv":
        return as_csv(decision)
    record = record_of(decision, verdicts, folder_of(destination))
    if format == "json":
        return as_json(record)
    if format == "markdown":
        return as_markdown(record)
    from cutline_tui.drawing.text_report import (
        as_text,
    )  # Only text has plots, and plotext is slow to import.

    return as_text(record, decision, look)
