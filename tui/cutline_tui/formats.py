"""The formats in which `report` and the app write a decision."""

from collections.abc import Sequence
from pathlib import Path

from cutline.report.gates import Verdict
from cutline.report.markdown import as_markdown
from cutline.report.record import as_json, record_of
from cutline.study.study import Decision
from cutline_tui.look import Look

_SUFFIXES = {".json": "json", ".md": "markdown", ".markdown": "markdown", ".csv": "csv", ".txt": "text"}


def format_of(path: Path) -> str | None:
    return _SUFFIXES.get(path.suffix.lower())


def render(decision: Decision, format: str, look: Look, verdicts: Sequence[Verdict] = ()) -> str:
    if format == "csv":
        from cutline.report.tables import by_threshold

        return by_threshold(decision)
    record = record_of(decision, verdicts)
    if format == "text":
        from cutline_tui.text_report import as_text

        return as_text(record, decision, look)
    return as_json(record) if format == "json" else as_markdown(record)
