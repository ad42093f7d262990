"""The picker's way to the form for hypotheses, which stands among the results."""

from PySide6.QtWidgets import QWidget

from regdesk.analyses.hypotheses.form import FORM
from regdesk.analyses.modelling.options import DesignOptions
from regdesk.analyses.validation import still_needed
from regdesk.ui.picker.editor import Editor
from regdesk.ui.widgets.controls import Button, tooltip
from regdesk.ui.widgets.layouts import SPACE, hbox

_TIP = "Mark the effect that this analysis is about, and say what you expect of it."


class HypothesesLink(QWidget):
    def __init__(self, editor: Editor, parent: QWidget) -> None:
        super().__init__(parent)
        self._editor = editor
        self.link = Button("", self._open, "link")
        self.link.setToolTip(tooltip(_TIP))
        hbox(self.link, SPACE, on=self, margins=0)

    def refresh(self) -> None:
        analysis = self._editor.analysis
        self.setVisible(isinstance(analysis, DesignOptions))
        if isinstance(analysis, DesignOptions):
            count = len(analysis.hypotheses)
            self.link.setText(f"Your hypotheses ({count})…" if count > 1 else "Your hypothesis…")
            self.link.setEnabled(not still_needed(analysis))

    def _open(self) -> None:
        self._editor.set(FORM, True)
