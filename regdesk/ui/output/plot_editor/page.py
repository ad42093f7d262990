"""What the pages of the plot editor are given, and how they give back a change."""

from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from regdesk.project.figures import FigureEdits
from regdesk.project.figures.entries import Keys
from regdesk.render.style import Style
from regdesk.results.figure import Figure, Plot
from regdesk.ui.widgets.layouts import vbox


@dataclass(frozen=True, eq=False)
class Original:
    """A figure and its plot as the analysis made them."""

    figure: Figure
    plot: Plot
    keys: Keys


class EditorPage(QWidget):
    changed = Signal(str, object, object)
    """The step's name for Undo, the new edits, and the gesture that it is part of, if any."""

    original: Original
    edits: FigureEdits

    def __init__(self, style: Style) -> None:
        super().__init__()
        self._style = style
        self.column = vbox(on=self)

    def show_edits(self, original: Original, edits: FigureEdits, drawn: Plot) -> None:
        """`drawn` is the latest plot to have been drawn, which may lack the latest edit."""
        self.original, self.edits = original, edits
        self.refresh(drawn)

    def refresh(self, drawn: Plot) -> None:
        raise NotImplementedError

    def change(self, step: str, gesture: object = None, **changes: Any) -> None:
        self.changed.emit(step, replace(self.edits, **changes), gesture)


class TitleEntry(QLineEdit):
    """It starts with the analysis's own words, to be changed or rubbed out."""

    retitled = Signal(object)
    """The user's title, or None if it is the analysis's again."""

    def __init__(self, name: str, when_empty: str = "None") -> None:
        super().__init__(placeholderText=when_empty, maxLength=400)
        self.setAccessibleName(name)
        self._own = ""
        self.textEdited.connect(self._typed)

    def show_title(self, own: str, edited: str | None) -> None:
        self._own, text = own, own if edited is None else edited
        if text != self._tidied():
            self.setText(text)
            self.setCursorPosition(0)

    def _tidied(self) -> str:
        return " ".join(self.text().split())

    def _typed(self) -> None:
        self.retitled.emit(None if self._tidied() == self._own else self._tidied())
