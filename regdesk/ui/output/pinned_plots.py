"""The plots that lead a model: side by side, or on a wide screen in a column of their own."""

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QGridLayout, QWidget

from regdesk.results.blocks import Panel
from regdesk.ui.output.figure_views import FigureView
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.widgets.layouts import empty

_NARROWEST, _TALLEST = 240, 290
_HEIGHT_TO_WIDTH = 0.82
_TITLE_AND_CAPTION = 88
_ROOM_FOR_A_COLUMN = QSize(1290, 720)
_ROOM_FOR_TABLES, _COLUMN_WIDTHS = 960, (380, 520)


class PinnedPlots(QWidget):
    def __init__(self, viewing: Viewing, _first: Panel) -> None:
        super().__init__()
        self._viewing = viewing
        self.figures: list[FigureView] = []
        self._room = QSize()
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.setHorizontalSpacing(16)

    def show_block(self, panel: Panel) -> None:
        if [view.figure.key for view in self.figures] != [f.key for f in panel.figures]:
            empty(self._grid)
            self.figures = [FigureView(self._viewing, f, _TALLEST) for f in panel.figures]
            self.fit_into(self._room)
        for view, figure in zip(self.figures, panel.figures, strict=True):
            view.show_block(figure)

    @property
    def column_width(self) -> int:
        """Zero where the page has no room for a column beside the tables."""
        room = self._room / self._viewing.zoom
        if room.boundedTo(_ROOM_FOR_A_COLUMN) != _ROOM_FOR_A_COLUMN:
            return 0
        least, most = _COLUMN_WIDTHS
        return round(min(max(room.width() - _ROOM_FOR_TABLES, least), most) * self._viewing.zoom)

    def fit_into(self, room: QSize) -> None:
        """`room` is as much of the page as can be seen at once."""
        self._room, zoom, count = room, self._viewing.zoom, max(len(self.figures), 1)
        if self.column_width:
            across = 1
            height = min(room.height() / count - _TITLE_AND_CAPTION * zoom, _TALLEST * zoom)
        else:
            across = min(max(int(room.width() / zoom / _NARROWEST), 1), count)
            height = min(_HEIGHT_TO_WIDTH * max(room.width(), 0) / across, _TALLEST * zoom)
        for index, view in enumerate(self.figures):
            view.canvas.setFixedHeight(round(height))
            self._grid.addWidget(view, *divmod(index, across))
        for column in range(self._grid.columnCount()):
            self._grid.setColumnStretch(column, column < across)
