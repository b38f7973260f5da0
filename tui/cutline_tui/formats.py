"""The formats in which `report` and the app write a decision."""

from collections.abc import Sequence
from pathlib import Path

from cutline.report.json_format import as_json
from cutline.report.markdown_format import as_markdown
from cutline.report.record import Verdict
from cutline.report.recording import record_of
from cutline.study.decision import Decision
from cutline_tui.look import Look

_SUFFIXES = {".json": "json", ".md": "markdown", ".markdown": "markdown", ".csv": "csv", ".txt": "text"}


def format_of(path: Path) -> str | None:
    return _SUFFIXES.get(path.suffix.lower())


def render(decision: Decision, format: str, look: Look, verdicts: Sequence[Verdict] = ()) -> str:
    if format == "csv":
        from cutline.report.csv_format import as_csv

        return as_csv(decision)
    record = record_of(decision, verdicts)
    if format == "text":
        from cutline_tui.text_report import as_text

        return as_text(record, decision, look)
    return as_json(record) if format == "json" else as_markdown(record)
