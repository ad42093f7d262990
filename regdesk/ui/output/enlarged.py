"""One figure in a window of its own, where it can be zoomed."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QWidget

from regdesk.results.figure import Figure
from regdesk.ui.output.figure_views import FigureView
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.widgets.controls import Button, label
from regdesk.ui.widgets.layouts import Grow, hbox, vbox

_HINT = "Click or drag to select cases. The wheel zooms, and a drag with Shift moves the plot."


class EnlargedFigure(QDialog):
    """Not modal, so that a selection made here can be seen in the data beside it."""

    def __init__(self, viewing: Viewing, figure: Figure, parent: QWidget) -> None:
        super().__init__(parent)
        self._viewing, figure = viewing, viewing.latest(figure) or figure
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(figure.title)
        self.setProperty("role", "page")
        self.view = FigureView(viewing, figure, height=None)
        self.view.setStyleSheet(viewing.text_sizes)
        self.view.show_block(figure)
        footer = hbox(
            Grow(label(_HINT, "muted", wrap=True)),
            Button("Reset zoom", self._reset),
            Button("Close", self.close),
        )
        vbox(Grow(self.view), footer, on=self, margins=(16, 8, 16, 12))
        self.resize(parent.window().size() * 0.8)
        viewing.results.changed.connect(self._follow)
        viewing.session.changed.connect(self._follow)

    def _follow(self) -> None:
        """Show the figure as it is in the latest results, and close if it is no longer there."""
        item, shown = self._viewing.item, self.view.figure
        latest = self._viewing.latest(shown)
        if latest is None:
            self.close()
        elif self._viewing.results.is_stale(item):
            self.view.canvas.want(None)
        elif latest is not shown or not self.view.canvas.is_current:
            self.view.show_block(latest)

    def _reset(self) -> None:
        if self.view.canvas.view:
            self.view.canvas.view.reset_view()
