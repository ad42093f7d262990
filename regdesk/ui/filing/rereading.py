"""What the user is asked before other data, or the same file again, replace the sheet."""

from collections.abc import Iterable
from dataclasses import replace

from PySide6.QtWidgets import QWidget

from regdesk.data.adding.records import AddedFile, Join
from regdesk.files.formats import OPEN_FILTERS
from regdesk.project.merging import Keep
from regdesk.project.rebinding import Answers, Rebinding
from regdesk.safe_write import stamp_of
from regdesk.ui.filing.renamed_dialog import RenamedDialog
from regdesk.ui.widgets.asking import ask, ask_for_file, is_accepted

_SAME, _OTHER = "The same cases", "Other cases"
_MINE, _THEIRS = "Keep my entries", "Take the file's"
_FIND, _UNJOIN = "Find it…", "Keep its values as they are"


def added_files_found(window: QWidget, files: Iterable[AddedFile]) -> list[AddedFile] | None:
    """Ask where any that has moved is now. None to cancel. A join can be done without."""
    found = []
    for added in files:
        if stamp_of(added.path):
            found.append(added)
            continue
        question = f"{added.path.name}, which you added to these data, is no longer where it was."
        answer = ask(window, question, [_FIND, _UNJOIN] if isinstance(added, Join) else [_FIND])
        if answer == _UNJOIN:
            continue
        path = answer and ask_for_file(window, f"Where is {added.path.name}?", OPEN_FILTERS)
        if not path:
            return None
        found.append(replace(added, path=path.resolve()))
    return found


def confirmed(
    window: QWidget, result: Rebinding, given: Answers, is_same_file: bool
) -> Answers | None:
    """None to cancel, `given` itself to go ahead, or other answers to try instead."""
    file = result.project.data.source or "the table"
    if result.unmatched:
        dialog = RenamedDialog(result.unmatched, file, window)
        return replace(given, headings=dialog.headings) if is_accepted(dialog) else None
    if result.may_be_same_cases and result.cause:
        question = (
            f"Does {file} hold the same cases as your sheet? Its rows can be matched with yours, "
            "but many of their entries differ.\n\nIf they are other cases, you will lose:"
        )
        likelier_first = [_SAME, _OTHER] if is_same_file else [_OTHER, _SAME]
        answer = ask(window, _listing(question, *result.losses), likelier_first)
        return {_SAME: replace(given, same_cases=True), _OTHER: given}.get(answer or "")
    if result.disputes and given.keep is Keep.ALL:
        answer = ask(window, _listing(*result.disputes), [_MINE, _THEIRS])
        if answer != _MINE:
            return replace(given, keep=Keep.UNDISPUTED) if answer else None
    loss = _listing(f"Reading {file} will lose:", *result.losses) if result.losses else ""
    if warning := "\n\n".join(filter(None, (loss, result.cause, result.unrecorded))):
        return given if ask(window, warning, ["Read the file"]) else None
    return given


def _listing(heading: str, *lines: str) -> str:
    return "\n".join([heading, *(f"  •  {line}" for line in lines)])
