"""A row of small pictures of the other plots that the variables suit. A click chooses one."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QPushButton, QWidget

from regdesk.results.blocks import Alternatives
from regdesk.results.figure import Figure
from regdesk.ui.output.plot_holder import PlotHolder
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.widgets.controls import Button
from regdesk.ui.widgets.flow import FlowLayout
from regdesk.ui.widgets.layouts import empty, vbox

_WIDTH, _PICTURE_HEIGHT = 92, 44


class AlternativesView(QWidget):
    def __init__(self, viewing: Viewing, _first: Alternatives) -> None:
        super().__init__()
        self._viewing = viewing
        self._shown: dict[str, tuple[QPushButton, PlotHolder]] = {}
        self._group = QButtonGroup(self)
        self._row = FlowLayout()
        self.setLayout(self._row)
        self.setAccessibleName("Kind of plot")

    def show_block(self, block: Alternatives) -> None:
        if list(self._shown) != [figure.key for figure in block.figures]:
            empty(self._row)
            self._shown = {figure.key: self._add(figure) for figure in block.figures}
        for figure in block.figures:
            self._shown[figure.key][1].want(figure)
        self._shown[block.chosen][0].setChecked(True)

    def _add(self, figure: Figure) -> tuple[QPushButton, PlotHolder]:
        assert figure.click is not None
        # As a gesture, it does not scroll the page to the new plot and these pictures out of view.
        choose = partial(self._viewing.perform, figure.click, figure.key)
        choice = Button(figure.title, choose, "sketch")
        choice.setCheckable(True)
        choice.ensurePolished()
        zoom, line = self._viewing.zoom, choice.fontMetrics().height() * self._viewing.zoom
        choice.setFixedSize(round(_WIDTH * zoom), round(_PICTURE_HEIGHT * zoom + line + 10))
        picture = PlotHolder(self._viewing, is_sketch=True)
        picture.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        vbox(picture, on=choice, margins=(5, 4, 5, round(line + 6)))
        self._group.addButton(choice)
        self._row.addWidget(choice)
        return choice, picture
