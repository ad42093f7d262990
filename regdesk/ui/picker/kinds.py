"""The kinds of regression, each one click away."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QWidget

from regdesk.analyses.catalogue import ANALYSES
from regdesk.analyses.multinomial import Multinomial
from regdesk.ui.picker.editor import Editor, is_model
from regdesk.ui.widgets.controls import Button, tooltip
from regdesk.ui.widgets.layouts import hbox, vbox

_IN_FIRST_ROW = 4


class KindButtons(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.setAccessibleName("Kind of model")
        group, rows = QButtonGroup(self), (hbox(), hbox())
        vbox(*rows, on=self, margins=(0, 2, 0, 0), spacing=3)
        # The longest name goes last, to the row that has fewer.
        kinds = sorted(filter(is_model, ANALYSES), key=lambda kind: kind is Multinomial)
        for place, kind in enumerate(kinds):
            choice = Button(kind.title.split()[0], partial(editor.choose_kind, kind), "kind")
            choice.setCheckable(True)
            choice.setChecked(kind is type(editor.analysis))
            choice.setToolTip(tooltip(kind.summary))
            group.addButton(choice)
            if choice.isChecked():
                self.chosen = choice
            rows[place >= _IN_FIRST_ROW].addWidget(choice)
