"""Figures on the page and enlarged. Each is built on the worker when it first comes into view."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QResizeEvent
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QSizePolicy,
    QStackedLayout,
    QVBoxLayout,
    QWidget,
)
from shiboken6 import isValid

from regdesk.results.actions import Action, ShowFigure
from regdesk.results.blocks import Panel
from regdesk.results.figure import PER_INCH, Figure, Plot, type_scale
from regdesk.results.wording import joined
from regdesk.ui.output.figure_commands import FigureCommands
from regdesk.ui.output.title_line import TitleLine
from regdesk.ui.output.veil import Veil
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.state.worker import Lane, Task
from regdesk.ui.widgets.controls import (
    button,
    command,
    drop_menu,
    empty,
    icon_button,
    label,
    literal,
)
from regdesk.ui.widgets.notices import Sentence
from regdesk.work import Checkpoint

if TYPE_CHECKING:
    from regdesk.plots.parts import Part
    from regdesk.plots.view import PlotView

_SHARE_OF_SCREEN, _SKETCH_SCALE = 0.64, 0.45
_NARROWEST, _ROOM_FOR_A_PENCIL, _WIDEST = 100, 310, 760
_WIDEST_OF_GROUPS = 980
_BUILDING = "Plot"


def _built(figure: Figure, _checkpoint: Checkpoint) -> Plot:
    from regdesk.plots.prepared import prepared_plot

    return prepared_plot(figure)


class PlotHolder(QWidget):
    """Holds the plot, and asks for it the first time that it would be seen."""

    ground_clicked = Signal()
    """A click on no case, with no selection for it to clear."""
    part_wanted = Signal(object)

    def __init__(self, viewing: Viewing, zoomable: bool = False, is_sketch: bool = False) -> None:
        super().__init__()
        self._viewing, self._zoomable, self._is_sketch = viewing, zoomable, is_sketch
        self._wanted: Figure | None = None
        self._job: Task | None = None
        self.view: PlotView | None = None
        self._stack = QStackedLayout(self)
        self._veil = Veil(self)
        self._veil.seen.connect(self._build, Qt.ConnectionType.QueuedConnection)
        viewing.session.selection_changed.connect(self._show_selection)

    @property
    def plot(self) -> Plot | None:
        return self.view.plot if self.view else None

    @property
    def is_current(self) -> bool:
        return self._veil.isHidden()

    def want(self, figure: Figure | None) -> None:
        """Dim the plot until this figure has taken its place."""
        if self._job:
            self._job.cancel()
        self._wanted = figure
        self._veil.draw()
        self._veil.update()

    def _build(self) -> None:
        """One plot at a time: a dozen that arrived together would stall the window."""
        worker, figure = self._viewing.worker, self._wanted
        if figure is None or not isValid(self):
            return
        if ahead := next((job for job in worker.jobs if job.name == _BUILDING), None):
            ahead.afterwards.append(self._build)
            return
        self._wanted, failed = None, self._viewing.session.refused.emit
        self._job = worker.submit(
            _BUILDING,
            partial(_built, figure),
            partial(self._show, figure),
            failed,
            lane=Lane.RESULTS,
        )

    def _show(self, figure: Figure, plot: Plot) -> None:
        if not isValid(self):  # it left the page while its plot was being built
            return
        self.view = self.view or self._new_view()
        scale = _SKETCH_SCALE if self._is_sketch else type_scale(figure.inches)
        self.view.set_looks(scale * self._viewing.zoom, self._viewing.style.decimal_mark)
        self.view.show_plot(plot)
        self._show_selection()
        self._veil.lift()

    def _new_view(self) -> "PlotView":
        from regdesk.plots.view import PlotView

        view = PlotView(zoomable=self._zoomable)
        view.setMinimumWidth(_NARROWEST)
        if self._is_sketch:
            view.setMinimumSize(1, 1)
            view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        view.setAccessibleName(self.accessibleName())
        view.selected.connect(self._select)
        view.acted.connect(self._act)
        view.part_wanted.connect(self.part_wanted)
        self._stack.addWidget(view)
        return view

    def _select(self, rows: Sequence[int]) -> None:
        if len(rows) or self._viewing.session.selection.any():
            self._viewing.session.select(rows, self)
        else:
            self.ground_clicked.emit()

    def _act(self, action: Action) -> None:
        self._viewing.perform(action, gesture=(id(self), action.label))

    def _show_selection(self) -> None:
        if self.view and not self._is_sketch:
            self.view.set_selection(self._viewing.session.selection)


class FigureView(QFrame):
    def __init__(self, viewing: Viewing, _first: Figure, height: int | None = 340) -> None:
        """Without a height it fills its window, and can be zoomed."""
        super().__init__()
        self._viewing, self._height = viewing, height
        self.figure = _first
        self.canvas = PlotHolder(viewing, zoomable=height is None)
        self.canvas.ground_clicked.connect(self._follow)
        self._title = TitleLine(viewing, "caption")
        self._title.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self._caption = Sentence()
        self._caption.setProperty("role", "legend")
        self._open = button("", self._follow, "link")
        self.canvas.part_wanted.connect(self._edit)
        self._commands = FigureCommands(viewing, self, self._shown)
        self._editing = command(self, "Edit for print…", self._edit)
        self.addAction(self._commands.copy)

        header = QHBoxLayout()
        header.setSpacing(0)
        header.addWidget(self._title, 1)
        self._pencil = icon_button("edit", "Edit for print", self._edit)
        header.addWidget(self._pencil)
        if height is not None:
            self._take_size(height)
            header.addWidget(icon_button("enlarge", "Enlarge", self._enlarge))
        self._more = icon_button("more", "Copy, save or add to the chapter", self._show_menu)
        header.addWidget(self._more)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 4, 0, 0)
        layout.setSpacing(2)
        layout.addLayout(header)
        layout.addWidget(self.canvas, 1)
        # In a row, the caption is asked for its height at its own width, not at the page's.
        (under := QHBoxLayout()).addWidget(self._caption, 1)
        under.addStretch()
        layout.addLayout(under)
        layout.addWidget(self._open, 0, Qt.AlignmentFlag.AlignLeft)
        if height is not None:
            layout.addStretch(1)

    def show_block(self, figure: Figure) -> None:
        old, self.figure = self.figure, figure
        if self._height is not None and (
            figure.inches != old.inches or figure.unedited is not old.unedited
        ):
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

    def _edit(self, part: "Part | None" = None) -> None:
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
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 6, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self._title)
        layout.addLayout(self._grid)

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
