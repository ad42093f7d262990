"""The About box."""

from PySide6.QtWidgets import QMessageBox, QWidget

from regdesk import __version__


def show_about(parent: QWidget) -> None:
    QMessageBox.about(parent, "About RegDesk", f"RegDesk {__version__}")
