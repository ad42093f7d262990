"""What can be done with a finished figure: copy it, save it, or put it in the chapter."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from regdesk.files.formats import dialog_filter
from regdesk.plots.image import PlotPicture
from regdesk.project.figures.in_chapter import is_in_chapter, put_in_chapter
from regdesk.results.figure import Figure, Plot
from regdesk.ui.output.clipboard import copy_block
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.widgets.asking import ask_where_to_save
from regdesk.ui.widgets.commands import command, local, switch
from regdesk.work import Checkpoint

_FORMATS = {
    "PNG, 300 dpi": ("PNG", 300),
    "PNG, 600 dpi": ("PNG", 600),
    "SVG": ("SVG", 300),
    "PDF": ("PDF", 300),
}


class FigureCommands(QObject):
    def __init__(
        self, viewing: Viewing, owner: QWidget, shown: Callable[[], tuple[Figure, Plot | None]]
    ) -> None:
        """`shown` gives the figure, with its plot if that is built and up to date."""
        super().__init__(owner)
        self._viewing, self._owner, self._shown = viewing, owner, shown
        self.copy = local(command(self, "Copy", self._copy, QKeySequence.StandardKey.Copy))
        self.saves = [
            command(self, f"Save as {name}…", partial(self._save, *how))
            for name, how in _FORMATS.items()
        ]
        self.chapter = switch(self, "In the chapter", self._switch_chapter)

    def refresh(self) -> None:
        viewing, project = self._viewing, self._viewing.session.project
        if item := project.item(viewing.item):
            blocks = viewing.results.blocks_of(item.id)
            self.chapter.setChecked(is_in_chapter(self._shown()[0].key, item, blocks, project))

    def _switch_chapter(self) -> None:
        viewing, wanted = self._viewing, self.chapter.isChecked()
        if item := viewing.session.project.item(viewing.item):
            blocks, key = viewing.results.blocks_of(item.id), self._shown()[0].key
            step = "Add a plot to the chapter" if wanted else "Take a plot out of the chapter"
            viewing.session.edit(step, partial(put_in_chapter, key, item, blocks, wanted=wanted))
            news = "Export will include this plot." if wanted else "Export will leave it out."
            viewing.session.remarked.emit(news)

    def _copy(self) -> None:
        figure, plot = self._shown()
        if plot:
            copy_block(figure, self._viewing.style, plot)
            self._viewing.session.remarked.emit("Copied. Paste it into Word or PowerPoint.")

    def _save(self, kind: str, dpi: int) -> None:
        (figure, plot), viewing = self._shown(), self._viewing
        # The other endings may still be typed.
        kinds = dict.fromkeys([kind, *(other for other, _ in _FORMATS.values())])
        filters = [dialog_filter(each, (f".{each.lower()}",)) for each in kinds]
        if not (path := ask_where_to_save(self._owner, "Save the plot", "Plot", filters)):
            return

        def save(_checkpoint: Checkpoint) -> None:
            PlotPicture.of(figure, plot, viewing.style.decimal_mark).save(path, dpi)

        viewing.worker.submit(
            "Saving the plot",
            save,
            lambda _nothing: viewing.session.remarked.emit(f"Saved {path.name}."),
            viewing.session.refused.emit,
        )
