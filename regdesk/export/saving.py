"""Saves a report in the format that its file's name asks for."""

import sys
from collections.abc import Callable
from pathlib import Path

from regdesk.render.contents import style_of
from regdesk.render.style import Style
from regdesk.results.blocks import Report
from regdesk.safe_write import replacing, why_not_written
from regdesk.work import Checkpoint, Refusal, unwatched

FORMATS = {".docx": "Word document", ".pdf": "PDF", ".html": "Web page", ".xlsx": "Excel workbook"}
FILTERS = tuple(f"{name} (*{suffix})" for suffix, name in FORMATS.items())


def save_report(
    report: Report, path: Path, style: Style, checkpoint: Checkpoint = unwatched
) -> None:
    """Safe on the worker thread. If it fails or is cancelled, an older file is left as it was."""
    write, style = _writer(path), style_of(report, style)
    start_qt()
    try:
        with replacing(path) as draft:
            draft.write_bytes(write(report, style, checkpoint))
    except OSError as error:
        raise Refusal(why_not_written(path, error)) from error


def start_qt() -> None:
    """Fonts and pictures need Qt's application object, but no display."""
    from PySide6.QtWidgets import QApplication

    if QApplication.instance() is None:
        # Windows and macOS need no display server, and their offscreen platform has no fonts.
        native = sys.platform in ("win32", "darwin")
        QApplication(["RegDesk"] if native else ["RegDesk", "-platform", "offscreen"])


def _writer(path: Path) -> Callable[[Report, Style, Checkpoint], bytes]:
    """Each format loads its own library, and only when it is wanted."""
    match path.suffix.lower():
        case ".docx":
            from regdesk.export.word import written
        case ".pdf":
            from regdesk.export.pdf import written
        case ".html" | ".htm":
            from regdesk.export.html import written
        case ".xlsx":
            from regdesk.export.excel import written
        case _:
            raise Refusal(
                f"A report cannot be saved as {path.name}. End the name with .docx (Word), "
                ".pdf, .html (web page) or .xlsx (Excel)."
            )
    return written
