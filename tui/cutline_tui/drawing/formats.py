"""The formats in which `report` writes a decision: the library's, and text with the terminal's plots."""

from collections.abc import Sequence
from pathlib import Path

from cutline.report import formats
from cutline.report.files import folder_of
from cutline.report.record import Verdict
from cutline.report.recording import record_of
from cutline.study.decision import Decision
from cutline_tui.terminal.look import Look


def render(
    decision: Decision,
    format: str,
    look: Look,
    verdicts: Sequence[Verdict] = (),
    destination: Path | None = None,
) -> str | bytes:
    if format != formats.TEXT:
        return formats.render(decision, format, verdicts, destination)
    from cutline_tui.drawing.text_report import as_text  # Only text needs plotext, which is slow to import.

    return as_text(record_of(decision, verdicts, folder_of(destination)), decision, look)
