"""The picture beside the fields that change it. Each change is made at once, and can be undone."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QKeySequence
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QTabWidget,
    QWidget,
)
from shiboken6 import isValid

from regdesk.plots.image import PlotPicture
from regdesk.plots.parts import Part
from regdesk.plots.prepared import prepare
from regdesk.project.figures import UNEDITED, FigureEdits
from regdesk.project.figures.applying import keys_for
from regdesk.results.figure import PER_INCH, Figure, Plot
from regdesk.ui.output.figure_commands import FigureCommands
from regdesk.ui.output.plot_editor.axes import AxesPage
from regdesk.ui.output.plot_editor.looks import LooksPage
from regdesk.ui.output.plot_editor.names import NamesPage
from regdesk.ui.output.plot_editor.page import EditorPage, Original
from regdesk.ui.output.plot_editor.preview import Preview
from regdesk.ui.output.plot_editor.size import SizePage
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.state.worker import Lane, Task
from regdesk.ui.widgets.commands import command, drop_menu
from regdesk.ui.widgets.controls import Button, label
from regdesk.ui.widgets.layouts import Grow, hbox, vbox
from regdesk.ui.widgets.scrolling import scrolled
from regdesk.work import Checkpoint

_HINT = "Click a part of the plot to change it."
_Drawn = tuple[Original, PlotPicture, QImage]


class PlotEditor(QDialog):
    def __init__(
        self, viewing: Viewing, figure: Figure, part: Part | None, parent: QWidget
    ) -> None:
        """It opens at the fields for `part`."""
        super().__init__(parent)
        self._viewing, self._figure, self._first_part = viewing, figure, part or Part.TITLE
        self._original: Original | None = None
        self._job: Task | None = None
        self._is_outdated = False
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Edit the plot")
        self.preview = Preview()
        self.preview.part_clicked.connect(self._go_to)
        self._commands = FigureCommands(viewing, self, self._shown)
        self._axes, self._names = AxesPage(viewing.style), NamesPage(viewing.style)
        self._looks = LooksPage(viewing.style)
        self._pages = {
            "Axes": self._axes,
            "Categories": self._names,
            "Colours": self._looks,
            "Size": SizePage(viewing.style),
        }
        self._lay_out()
        session, keys = viewing.session, QKeySequence.StandardKey
        self.addAction(command(self, "Undo", session.undo, keys.Undo))
        self.addAction(command(self, "Redo", session.redo, keys.Redo))
        viewing.results.changed.connect(self._follow)
        session.changed.connect(self._follow)
        session.opened.connect(self.close)
        self._draw()

    def _lay_out(self) -> None:
        self._tabs = QTabWidget()
        self._tabs.setEnabled(False)
        self._tabs.setFixedWidth(22 * self.fontMetrics().height())
        for title, page in self._pages.items():
            page.changed.connect(self._change)
            self._tabs.addTab(scrolled(page), title)
        self._chapter = QCheckBox("In the chapter")
        self._chapter.clicked.connect(self._commands.chapter.trigger)
        self._reset = Button("Reset", partial(self._change, "Reset a plot", UNEDITED))
        save = Button("Save as ▾", lambda: drop_menu(save, self._commands.saves))
        copy, close = Button("Copy", self._commands.copy.trigger), Button("Close", self.close)
        footer = hbox(Grow(label(_HINT, "muted")), self._chapter, copy, save, self._reset, close)
        vbox(Grow(hbox(Grow(self.preview), self._tabs)), footer, on=self)
        self.resize(self._tabs.width() + 660, 500)

    def _shown(self) -> tuple[Figure, Plot | None]:
        picture = None if self._job else self.preview.picture
        return self._figure, picture.plot if picture else None

    def _change(self, step: str, edits: FigureEdits, gesture: object = None) -> None:
        session, key = self._viewing.session, self._figure.key
        item = session.project.item(self._viewing.item)
        if item and edits != item.figure_edits.get(key, UNEDITED):
            every = {**item.figure_edits, key: edits}
            kept = {figure: own for figure, own in every.items() if own != UNEDITED}
            edited = replace(item, figure_edits=kept)
            session.edit(step, lambda project: project.with_item(edited), gesture)
        self._show_edits()

    def _follow(self) -> None:
        """Show the figure as it is in the latest results, and close if it is no longer there."""
        viewing, results = self._viewing, self._viewing.results
        item, latest = viewing.session.project.item(viewing.item), viewing.latest(self._figure)
        if item is None or (latest is None and results.section(item)):
            self.close()
            return
        if latest and latest is not self._figure and not results.is_stale(item.id):
            self._figure = latest
            self._draw()
        self._show_edits()

    def _draw(self) -> None:
        """One drawing at a time, so that typing never builds up a queue."""
        viewing, figure, known = self._viewing, self._figure, self._original
        item = viewing.session.project.item(viewing.item)
        self._is_outdated = self._job is not None
        if self._job or item is None:
            return
        own, keys = figure.unedited or figure, keys_for(item, viewing.results.data)
        dpi = 2 * PER_INCH * self.devicePixelRatioF()

        def draw(_checkpoint: Checkpoint) -> _Drawn:
            original = known if known and known.figure is own else Original(own, own.build(), keys)
            picture = PlotPicture.of(figure, None, viewing.style.decimal_mark)
            prepare(picture.plot)
            return original, picture, picture.image(dpi)

        self._job = viewing.worker.submit("", draw, self._show, self._fail, lane=Lane.RESULTS)

    def _fail(self, why: str) -> None:
        self._job = None
        self._viewing.session.refused.emit(why)

    def _show(self, drawn: _Drawn) -> None:
        if not isValid(self):
            return
        is_first, self._job = self._original is None, None
        self._original, picture, image = drawn
        self.preview.show_picture(picture, image)
        self._show_edits()
        if is_first:
            self._tabs.setEnabled(True)
            self._go_to(self._first_part)
        if self._is_outdated:
            self._draw()

    def _show_edits(self) -> None:
        item = self._viewing.session.project.item(self._viewing.item)
        if not (item and self._original and self.preview.picture):
            return
        edits = item.figure_edits.get(self._figure.key, UNEDITED)
        for page in self._pages.values():
            page.show_edits(self._original, edits, self.preview.picture.plot)
        self._reset.setEnabled(edits != UNEDITED)
        self._commands.refresh()
        self._chapter.setChecked(self._commands.chapter.isChecked())

    def _go_to(self, part: Part) -> None:
        axes, names = self._axes, self._names
        fields: dict[Part, tuple[EditorPage, QWidget]] = {
            Part.TITLE: (axes, axes.title),
            Part.X_AXIS: (axes, axes.axes["x"].title),
            Part.Y_AXIS: (axes, axes.axes["y"].title),
            Part.X_CATEGORIES: (names, names.lists["x"].view),
            Part.Y_CATEGORIES: (names, names.lists["y"].view),
            Part.LEGEND: (names, names.lists["legend"].view),
            Part.PANELS: (names, names.lists["panels"].view),
            Part.MARKS: (self._looks, self._looks.colours),
        }
        page, field = fields[part]
        self._tabs.setCurrentIndex(list(self._pages.values()).index(page))
        field.setFocus(Qt.FocusReason.TabFocusReason)
