"""The About box: the version, and the licences of what RegDesk is built on."""

import platform

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QListWidget,
    QPlainTextEdit,
    QWidget,
)

from regdesk import __version__
from regdesk.ui.widgets.controls import label
from regdesk.ui.widgets.icons import icon
from regdesk.ui.widgets.layouts import Grow, hbox, vbox
from regdesk.ui.widgets.text_sizes import bold, scaled_font


def show_about(parent: QWidget) -> None:
    dialog = About(parent)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.open()


class About(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        # importlib.metadata is slow to load, and the window should not wait for it.
        from regdesk.licences import licences

        self._licences = licences()
        self.setWindowTitle("About RegDesk")
        self.components = QListWidget()
        self.components.setAccessibleName("Libraries")
        self.components.addItems([licence.component for licence in self._licences])
        self.components.setFixedWidth(self.components.sizeHintForColumn(0) + 32)
        self.terms = QPlainTextEdit(readOnly=True)
        self.terms.setAccessibleName("Licence")
        self.terms.setTabChangesFocus(True)
        self.components.currentRowChanged.connect(self._show_terms)
        self.components.setCurrentRow(0)
        self._lay_out()

    def _show_terms(self, row: int) -> None:
        self.terms.setPlainText(self._licences[row].text)

    def _lay_out(self) -> None:
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        reading = hbox(self.components, Grow(self.terms))
        vbox(
            _heading(),
            label("RegDesk is built on this work by others, under these licences:"),
            Grow(reading),
            buttons,
            on=self,
            margins=(18, 18, 18, 14),
            spacing=10,
        )
        self.resize(900, 560)


def _heading() -> QGridLayout:
    picture = label()
    picture.setPixmap(icon("regdesk").pixmap(56))
    name = label(f"RegDesk {__version__}")
    name.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    name.setFont(bold(scaled_font(1.6)))
    about = f"Regression on the desktop. Running on Python {platform.python_version()}."
    heading = QGridLayout()
    heading.setHorizontalSpacing(14)
    heading.setVerticalSpacing(0)
    heading.addWidget(picture, 0, 0, 2, 1)
    heading.addWidget(name, 0, 1)
    heading.addWidget(label(about, "muted"), 1, 1)
    heading.setColumnStretch(1, 1)
    return heading
