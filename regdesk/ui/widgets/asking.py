"""The few questions that stop the work until they are answered."""

import os
from collections.abc import Mapping, Sequence
from itertools import count
from pathlib import Path

from PySide6.QtCore import QStandardPaths, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QMessageBox,
    QWidget,
)

Buttons = QDialogButtonBox.StandardButton


def ok_and_cancel(dialog: QDialog, verb: str = "") -> QDialogButtonBox:
    """The buttons that accept and reject a dialog. `verb` stands in place of OK."""
    buttons = QDialogButtonBox(Buttons.Ok | Buttons.Cancel)
    if verb:
        buttons.button(Buttons.Ok).setText(verb)
    buttons.accepted.connect(dialog.accept)
    buttons.rejected.connect(dialog.reject)
    return buttons


def is_accepted(dialog: QDialog) -> bool:
    """Wait for its answer. Read its fields at once, since it is about to be deleted."""
    answer = dialog.exec()
    dialog.deleteLater()
    return bool(answer)


def ask_for_file(parent: QWidget, title: str, filters: Sequence[str]) -> Path | None:
    dialog = _file_dialog(parent, title, filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _chosen(dialog)


def ask_where_to_save(
    parent: QWidget, title: str, stem: str, filters: Sequence[str]
) -> Path | None:
    """Each filter is of the form “Word (*.docx)”. A name with no known ending gets its filter's."""
    suffixes = {each: each.rpartition("*")[2].rstrip(")") for each in filters}
    dialog = _file_dialog(parent, title, filters)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffixes[filters[0]])
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(suffixes[chosen]))
    dialog.selectFile(stem + suffixes[filters[0]])
    path = _chosen(dialog)
    if path is None or path.suffix.lower() in suffixes.values():
        return path
    path = path.with_name(f"{path.name}.{dialog.defaultSuffix()}")
    if path.exists() and not ask(parent, f"{path.name} already exists.", ["Replace it"]):
        return None
    return path


def ask(parent: QWidget, question: str, answers: Sequence[str]) -> str | None:
    """The answer chosen, or None for Cancel. The first is the default."""
    box = QMessageBox(QMessageBox.Icon.Question, "RegDesk", question, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    buttons = [box.addButton(text, QMessageBox.ButtonRole.AcceptRole) for text in answers]
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(buttons[0])
    box.exec()
    box.deleteLater()
    clicked = box.clickedButton()
    return next((text for text, b in zip(answers, buttons, strict=True) if b is clicked), None)


def ask_for_texts(
    parent: QWidget, title: str, fields: Mapping[str, tuple[str, str]]
) -> list[str] | None:
    """A line of text for each field, which has its present text and a hint for when it is empty."""
    entries = [QLineEdit(text, placeholderText=hint) for text, hint in fields.values()]
    entries[0].selectAll()
    accepted = ask_in_form(parent, title, dict(zip(fields, entries, strict=True)))
    return [entry.text().strip() for entry in entries] if accepted else None


def ask_in_form(parent: QWidget, title: str, fields: Mapping[str, QWidget]) -> bool:
    """Whether the user said OK. Read the fields at once, since they are about to be deleted."""
    dialog = QDialog(parent)
    dialog.setWindowTitle(title)
    dialog.setMinimumWidth(460)
    form = QFormLayout(dialog)
    for name, field in fields.items():
        field.setAccessibleName(name)
        form.addRow(name, field)
    form.addRow(ok_and_cancel(dialog))
    return is_accepted(dialog)


def free_name(parent: QWidget, stem: str, suffix: str) -> Path:
    """Where a file can be saved unasked: it takes the place of no other."""
    folder = next((f for f in _folders(parent) if os.access(f, os.W_OK)), Path.home())
    names = (f"{stem}{f' {number}' if number > 1 else ''}{suffix}" for number in count(1))
    return next(folder / name for name in names if not os.path.lexists(folder / name))


def _folders(parent: QWidget) -> list[Path]:
    """First that of the open file, which the main window keeps as its "folder"."""
    window = parent.window()
    while outer := window.parentWidget():
        window = outer.window()
    documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
    folders = map(Path, filter(None, (window.property("folder"), documents, Path.home())))
    return [folder for folder in folders if folder.is_dir()]


def _file_dialog(parent: QWidget, title: str, filters: Sequence[str]) -> QFileDialog:
    dialog = QFileDialog(parent.window(), title, str(next(iter(_folders(parent)), "")))
    dialog.setNameFilters(filters)
    return dialog


def _chosen(dialog: QFileDialog) -> Path | None:
    return Path(dialog.selectedFiles()[0]) if is_accepted(dialog) else None
