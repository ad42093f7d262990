"""Data ▸ Study design: what the rows are, how they belong together, and what the weights hold."""

import re
from collections.abc import Mapping
from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QWidget,
)

from regdesk.data.nouns import group_noun, row_noun
from regdesk.data.study_design import StudyDesign, check_structure
from regdesk.project.project import Project
from regdesk.results.actions import EditDesign
from regdesk.results.blocks import Notice
from regdesk.ui.data.choosers import OptionalVariableBox
from regdesk.ui.data.design_words import design_words, short_name
from regdesk.ui.data.jobs import DataJobs
from regdesk.ui.data.weighting import WeightKindBox
from regdesk.ui.help.manual import Manual
from regdesk.ui.state.results import Results
from regdesk.ui.state.session import Session
from regdesk.ui.widgets.controls import Button, label, literal
from regdesk.ui.widgets.layouts import Grow, vbox
from regdesk.work import Refusal

Buttons = QDialogButtonBox.StandardButton

_UNITS = ("participants", "pupils", "students", "patients", "firms", "countries", "measurements")
_ROW_ORDER = "(The order of the rows)"


class DesignDialog(QDialog):
    def __init__(self, jobs: DataJobs, results: Results, parent: QWidget) -> None:
        super().__init__(parent)
        self._jobs, self._project = jobs, jobs.session.project
        self.setWindowTitle("Study design")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._make_fields(_as_proposed(jobs.session, results))
        self._summary, self._fault = label(role="caption", wrap=True), label("", "error", True)
        self._make_buttons()
        self._lay_out()
        for box in (self._units, *self._groups, self._time, *self._kinds.values()):
            box.currentTextChanged.connect(self._refresh)
        self._groups[0].currentTextChanged.connect(self._show_group_units)
        self._group_units.textChanged.connect(self._refresh)
        self._refresh()

    def _make_fields(self, proposed: Project) -> None:
        data, design = proposed.data, proposed.data.design
        self._units = QComboBox()
        self._units.setLineEdit(QLineEdit())
        self._units.addItems(_UNITS)
        self._units.setEditText(design.units)
        first, second, *_ = (*proposed.likely_groups(), None, None)
        self._groups = (
            OptionalVariableBox(data.columns, first, "(No groups)"),
            OptionalVariableBox(data.columns, second, "(Nothing else)"),
        )
        self._group_units = QLineEdit()
        self._show_group_units()
        self._time = OptionalVariableBox(data.columns, design.time, "(Not a series)", _ROW_ORDER)
        if design.time is None and design.rows_in_time_order:
            self._time.setCurrentText(_ROW_ORDER)
        self._kinds = {weight: WeightKindBox(design, weight) for weight in self._project.weights()}

    def _show_group_units(self) -> None:
        """The user's word for the groups that are chosen. A likely one shows through, if none."""
        data, chosen = self._project.data, self._groups[0].currentData()
        unnamed = replace(data, design=StudyDesign())
        likely = "" if chosen is None else group_noun(unnamed, data[chosen]).many
        self._group_units.setEnabled(chosen is not None)
        self._group_units.setPlaceholderText(likely)
        self._group_units.setText(data.design.group_units.get(chosen, ""))

    def _make_buttons(self) -> None:
        self._buttons = QDialogButtonBox(Buttons.Save | Buttons.Cancel | Buttons.Help)
        self._buttons.accepted.connect(self.accept)
        self._buttons.rejected.connect(self.reject)
        # A help window of the main window's would be blocked by this dialog.
        manual = Manual(self._jobs.session, self)
        self._buttons.helpRequested.connect(lambda: manual.open("study-design"))
        self._buttons.button(Buttons.Help).setShortcut(QKeySequence("F1"))
        forget = Button("Let RegDesk ask", self._forget)
        forget.setToolTip("Forget the design, and every answer that you have given about it")
        design = self._project.data.design
        forget.setEnabled(design != design.forgotten())
        self._buttons.addButton(forget, QDialogButtonBox.ButtonRole.ResetRole)

    def _lay_out(self) -> None:
        form = QFormLayout()
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for question, fields in self._sections().items():
            asked = label(question, "muted")
            asked.setContentsMargins(0, 8 if form.rowCount() else 0, 0, 0)
            form.addRow(asked)
            for field, name in fields.items():
                field.setAccessibleName(re.sub("&(.)", r"\1", name))
                caption = label(name)
                caption.setBuddy(field)
                form.addRow(caption, field)
        for line in (self._summary, self._fault):
            line.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        vbox(form, Grow(self._summary), Grow(self._fault), self._buttons, on=self)
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("x" * 72))

    def _sections(self) -> Mapping[str, Mapping[QWidget, str]]:
        sections: dict[str, Mapping[QWidget, str]] = {
            "Every analysis follows what you say here.": {self._units: "The &rows are called"},
            "Do several rows come from the same person, class, clinic or firm?": {
                self._groups[0]: "&Grouped by",
                self._group_units: "The groups are ca&lled",
                self._groups[1]: "&And by",
            },
            "Do the rows follow the same thing through time?": {self._time: "&Time is given by"},
        }
        if self._kinds:
            sections["How many cases does a row stand for?"] = {
                box: f"{literal(short_name(self._project.data, weight))} holds"
                for weight, box in self._kinds.items()
            }
        return sections

    def _design(self) -> StudyDesign:
        data = self._project.data
        chosen = dict.fromkeys(box.currentData() for box in self._groups)
        groups, time = tuple(c for c in chosen if c is not None), self._time.currentData()
        check_structure([data[c] for c in groups], None if time is None else data[time])
        in_order = time is None and self._time.currentText() == _ROW_ORDER
        design = data.design.stating(groups, time, in_order).calling(self._units.currentText())
        if (first := self._groups[0].currentData()) is not None:
            design = design.calling_groups(first, self._group_units.text())
        for weight, box in self._kinds.items():
            design = design.weighting(weight, box.kind())
        return design

    def _refresh(self) -> None:
        try:
            data = replace(self._project.data, design=self._design())
            self._summary.setText(design_words(self._project.with_data(data)))
            self._fault.clear()
            if field := self._units.lineEdit():
                unnamed = replace(data, design=data.design.calling(""))
                field.setPlaceholderText(row_noun(unnamed).many)
        except Refusal as refusal:
            self._fault.setText(str(refusal))
        is_sound = not self._fault.text()
        self._fault.setVisible(not is_sound)
        self._summary.setVisible(is_sound)
        self._buttons.button(Buttons.Save).setEnabled(is_sound)

    def accept(self) -> None:
        self._finish("Change the study design", self._design())

    def _forget(self) -> None:
        design = self._project.data.design.forgotten()
        self._finish("Forget the study design", design.calling(self._units.currentText()))

    def _finish(self, step: str, design: StudyDesign) -> None:
        super().accept()
        if design != self._project.data.design:
            self._jobs.edit_data(step, 0, lambda data, _: replace(data, design=design))


def _as_proposed(session: Session, results: Results) -> Project:
    """With a yes to the nearest open question, so that saving does not say no to it unseen."""
    project = session.project
    current_first = sorted(project.items, key=lambda item: item.id != session.current)
    for item in (item for item in current_first if not results.is_stale(item.id)):
        notices = (block for block in results.blocks_of(item.id) if isinstance(block, Notice))
        for action in (action for notice in notices for action in notice.actions):
            if isinstance(action, EditDesign) and action.proposed:
                return project.with_data(action.proposed(project.data))
    return project
