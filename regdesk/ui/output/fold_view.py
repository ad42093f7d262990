"""The heading that opens and closes a folding section of the results."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QSizePolicy

from regdesk.results.blocks import Fold
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.widgets.controls import literal
from regdesk.ui.widgets.icons import icon


class FoldView(QPushButton):
    def __init__(self, viewing: Viewing, first: Fold) -> None:
        super().__init__()
        self._viewing, self._key = viewing, first.key
        self.setProperty("role", "fold")
        self.setCheckable(True)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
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
