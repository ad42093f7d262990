"""The place of a plot, which is built on the worker when it first comes into view."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QStackedLayout,
    QWidget,
)
from shiboken6 import isValid

from regdesk.plots.prepared import prepared_plot
from regdesk.results.actions import Action
from regdesk.results.figure import Figure, Plot, type_scale
from regdesk.ui.output.veil import Veil
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.state.worker import Lane, Task

if TYPE_CHECKING:
    from regdesk.plots.view import PlotView

_BUILDING = "Plot"
_NARROWEST, _SKETCH_SCALE = 100, 0.45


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
            lambda _checkpoint: prepared_plot(figure),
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
