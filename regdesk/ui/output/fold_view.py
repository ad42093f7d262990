"""The headings that open and close the folding sections of the results."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QPushButton

from regdesk.results.blocks import Fold
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.widgets.controls import literal
from regdesk.ui.widgets.flow import FlowLayout
from regdesk.ui.widgets.icons import icon


class FoldView(QPushButton):
    def __init__(self, viewing: Viewing, first: Fold) -> None:
        super().__init__()
        self._viewing, self._key = viewing, first.key
        self.setProperty("role", "tab")
        self.setCheckable(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setIconSize(self.iconSize() * viewing.zoom)
        self.clicked.connect(self._turn)
        viewing.session.view_changed.connect(self._show_state)

    def show_block(self, fold: Fold) -> None:
        self.setText(literal(fold.title))
        self._show_state()

    @property
    def _unfolded(self) -> frozenset[str]:
        item = self._viewing.session.project.item(self._viewing.item)
        return item.unfolded if item else frozenset()

    def _show_state(self) -> None:
        self.setChecked(self._key in self._unfolded)
        self.setIcon(icon("unfolded" if self.isChecked() else "folded"))

    def _turn(self, opens: bool) -> None:
        window = self.window()
        is_low = self.mapTo(window, self.rect().center()).y() > 0.6 * window.height()
        if opens and is_low:  # what it holds would open out of sight
            self._viewing.go_to(self._key)
        else:
            unfolded = self._unfolded ^ {self._key}
            self._viewing.session.set_view(self._viewing.item, unfolded=unfolded)


class FoldRow(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setProperty("role", "folds")
        self._flow = FlowLayout()
        self.setLayout(self._flow)

    def hold(self, folds: list[FoldView]) -> None:
        """If they are all here already, they are left alone, so that none loses the focus."""
        if [self._flow.indexOf(fold) for fold in folds] == list(range(self._flow.count())):
            return
        while self._flow.takeAt(0):
            pass
        for fold in folds:
            self._flow.addWidget(fold)
