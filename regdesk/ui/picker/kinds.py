"""The kinds of regression, each one click away."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup, QGridLayout, QWidget

from regdesk.analyses.catalogue import ANALYSES
from regdesk.ui.picker.editor import Editor, is_model
from regdesk.ui.widgets.controls import button, tooltip

_ACROSS = 3


class KindButtons(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.setAccessibleName("Kind of model")
        layout, group = QGridLayout(self), QButtonGroup(self)
        layout.setContentsMargins(0, 2, 0, 0)
        layout.setSpacing(3)
        for place, kind in enumerate(filter(is_model, ANALYSES)):
            choice = button(kind.title.split()[0], partial(editor.choose_kind, kind), "kind")
            choice.setCheckable(True)
            choice.setChecked(kind is type(editor.analysis))
            choice.setToolTip(tooltip(kind.summary))
            group.addButton(choice)
            layout.addWidget(choice, *divmod(place, _ACROSS))
