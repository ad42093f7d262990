"""A figure with its title, buttons and caption, and a panel of several."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QSizePolicy,
    QWidget,
)

from regdesk.plots.parts import Part
from regdesk.results.actions import ShowFigure
from regdesk.results.blocks import Panel
from regdesk.results.figure import PER_INCH, Figure, Plot
from regdesk.results.wording import joined
from regdesk.ui.output.figure_commands import FigureCommands
from regdesk.ui.output.plot_holder import PlotHolder
from regdesk.ui.output.title_line import TitleLine
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.widgets.commands import command, drop_menu
from regdesk.ui.widgets.controls import Button, icon_button, label, literal
from regdesk.ui.widgets.layouts import SPACE, Grow, empty, hbox, vbox
from regdesk.ui.widgets.notices import Sentence

_SHARE_OF_SCREEN = 0.64
_ROOM_FOR_A_PENCIL, _WIDEST, _WIDEST_OF_GROUPS = 310, 760, 980


class FigureView(QFrame):
    def __init__(self, viewing: Viewing, first: Figure, height: int | None = 340) -> None:
        """Without a height it fills its window, and can be zoomed."""
        super().__init__()
        self._viewing, self._height, self.figure = viewing, height, first
        self.canvas = PlotHolder(viewing, zoomable=height is None)
        self.canvas.ground_clicked.connect(self._follow)
        self.canvas.part_wanted.connect(self._edit)
        self._title = TitleLine(viewing, "caption")
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._pencil = icon_button("edit", "Edit for print", self._edit)
        self._more = icon_button("more", "Copy, save or add to the chapter", self._show_menu)
        self._caption = Sentence()
        self._caption.setProperty("role", "legend")
        self._open = Button("", self._follow, "link")
        self._commands = FigureCommands(viewing, self, self._shown)
        self._editing = command(self, "Edit for print…", self._edit)
        self.addAction(self._commands.copy)
        self._lay_out()

    def _lay_out(self) -> None:
        header = hbox(Grow(self._title), self._pencil, self._more, spacing=0)
        # In a row, the caption is asked for its height at its own width, not at the page's.
        under = hbox(Grow(self._caption), SPACE)
        layout = vbox(header, Grow(self.canvas), under, on=self, margins=(0, 4, 0, 0), spacing=2)
        layout.addWidget(self._open, 0, Qt.AlignmentFlag.AlignLeft)
        if self._height is not None:
            self._take_size(self._height)
            header.insertWidget(2, icon_button("enlarge", "Enlarge", self._enlarge))
            layout.addStretch(1)

    def show_block(self, figure: Figure) -> None:
        old, self.figure = self.figure, figure
        has_other_size = figure.inches != old.inches or figure.unedited is not old.unedited
        if self._height is not None and has_other_size:
            self._take_size(self._height)
        self._title.setText(figure.title)
        self._caption.say(joined(figure.caption, figure.hint), self._viewing.style)
        self._caption.setVisible(bool(figure.caption or figure.hint))
        self._open.setText(literal(figure.click.label) if figure.click else "")
        self._open.setVisible(figure.click is not None)
        for widget in filter(None, (self.canvas, self.canvas.view)):
            widget.setAccessibleName(f"Plot: {figure.title}")
        self.canvas.want(figure)

    def _take_size(self, height: float) -> None:
        inches, zoom = self.figure.inches, self._viewing.zoom
        width, height = (side * PER_INCH for side in inches) if inches else (_WIDEST, height)
        item = self._viewing.session.project.item(self._viewing.item)
        if item and item.scope.by is not None and self.figure.unedited is None:
            width = _WIDEST_OF_GROUPS  # Its size is for paper. The panels can use the whole page.
        # However far it is zoomed, a plot must fit on the screen whole.
        tallest = max(height, _SHARE_OF_SCREEN * self.screen().availableSize().height())
        self.canvas.setFixedHeight(round(min(height * zoom, tallest)))
        for widget in (self, self._caption):
            widget.setMaximumWidth(round(width * zoom))

    def _follow(self) -> None:
        if self.figure.click:
            self._viewing.perform(self.figure.click)

    def _enlarge(self) -> None:
        self._viewing.perform(ShowFigure("Enlarge", self.figure))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A narrow plot needs the room for its title. Its menu still offers the editor."""
        super().resizeEvent(event)
        self._pencil.setVisible(self.width() >= _ROOM_FOR_A_PENCIL * self._viewing.zoom)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._show_menu(event.globalPos())

    def _show_menu(self, at: QPoint | None = None) -> None:
        commands = self._commands
        commands.refresh()
        entries = self._editing, commands.chapter, None, commands.copy, *commands.saves
        drop_menu(self._more, entries, at)

    def _shown(self) -> tuple[Figure, Plot | None]:
        return self.figure, self.canvas.plot if self.canvas.is_current else None

    def _edit(self, part: Part | None = None) -> None:
        from regdesk.ui.output.plot_editor.window import PlotEditor  # It loads the plots.

        for other in self.window().findChildren(PlotEditor):
            other.close()
        PlotEditor(self._viewing, self.figure, part, self.window()).show()


class PanelView(QWidget):
    def __init__(self, viewing: Viewing, _first: Panel) -> None:
        super().__init__()
        self._viewing = viewing
        self._shape: object = None
        self.is_whole = False
        self.figures: list[FigureView] = []
        self._title = label(role="subheading")
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(18)
        vbox(self._title, self._grid, on=self, margins=(0, 6, 0, 0), spacing=2)

    def show_block(self, panel: Panel) -> None:
        """A panel may hold dozens of figures, so each call adds only one row of them."""
        self._title.setText(panel.title)
        self._title.setVisible(bool(panel.title))
        shape = (panel.across, [figure.key for figure in panel.figures])
        if shape != self._shape:
            self._shape = shape
            empty(self._grid)
            self.figures = []
            for column in range(max(self._grid.columnCount(), panel.across)):
                self._grid.setColumnStretch(column, column < panel.across)
        for view, figure in zip(self.figures, panel.figures, strict=False):
            if view.figure is not figure:
                view.show_block(figure)
        for figure in panel.figures[len(self.figures) :][: panel.across]:
            view = FigureView(self._viewing, figure, 235 if panel.across <= 2 else 185)
            view.show_block(figure)
            self._grid.addWidget(view, *divmod(len(self.figures), panel.across))
            self.figures.append(view)
        self.is_whole = len(self.figures) == len(panel.figures)
