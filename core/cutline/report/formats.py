"""Which format a file's name asks for, and a decision in it. Plain text has the terminal's plots, and is the app's."""

from collections.abc import Sequence
from pathlib import Path

from cutline.base.errors import CutlineError
from cutline.report.csv_format import as_csv
from cutline.report.exhibit import exhibits_of
from cutline.report.files import folder_of
from cutline.report.json_format import as_json
from cutline.report.markdown_format import as_markdown
from cutline.report.record import Verdict
from cutline.report.recording import record_of
from cutline.study.decision import Decision

TEXT = "text"
PICTURES = ("png", "svg", "pdf")
FORMAT_BY_SUFFIX = {
    ".json": "json",
    ".md": "markdown",
    ".markdown": "markdown",
    ".csv": "csv",
    ".html": "html",
    ".htm": "html",
    ".png": "png",
    ".svg": "svg",
    ".pdf": "pdf",
}
_OTHER_PICTURES = "apng avif bmp emf eps gif heic heif ico jfif jp2 jpe jpeg jpg jxl pgf ps svgz tif tiff webp wmf"


def format_of(path: Path | None, asked: str | None = None) -> str:
    """The format that was asked for, or else the suffix's, or else text. A picture's name gets only that picture."""
    suffix = path.suffix.lower() if path else ""
    if suffix.removeprefix(".") in _OTHER_PICTURES.split():
        raise CutlineError(
            f"Cannot write {path}: cutline draws no {suffix} files. End the name with .png, .svg or .pdf."
        )
    named = FORMAT_BY_SUFFIX.get(suffix, TEXT)
    if named in PICTURES and asked not in (None, named):
        raise CutlineError(f"{path} is named as a picture in another format than {asked}. Rename it, or drop --format.")
    return asked or named


def render(
    decision: Decision, format: str, verdicts: Sequence[Verdict] = (), destination: Path | None = None
) -> str | bytes:
    """In any format but text. One that declares its own encoding comes as bytes."""
    if format == "csv":
        return as_csv(decision)
    # Matplotlib is slow to import, so only the formats that draw wait for it.
    if format in PICTURES:
        from cutline.report.pictures.sheet import as_picture

        return as_picture(exhibits_of(decision), format)
    record = record_of(decision, verdicts, folder_of(destination))
    if format == "html":
        from cutline.report.html_format import as_html

        return as_html(record, exhibits_of(decision)).encode()
    return as_json(record) if format == "json" else as_markdown(record)


def as_bytes(report: str | bytes) -> bytes:
    return report if isinstance(report, bytes) else report.encode(errors="backslashreplace")
