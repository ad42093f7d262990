"""Prepare my survey: names, screening and new variables on one page, applied as one step."""

from dataclasses import replace
from functools import partial
from itertools import takewhile

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QDialog,
    QFrame,
    QScrollArea,
    QWidget,
)

from regdesk.data.cells import Rows
from regdesk.data.column import ColumnId
from regdesk.data.dataset import Dataset
from regdesk.data.phrases import counted, listed, plural, shortened
from regdesk.data.rules import Rule
from regdesk.data.screening import screening_account, tally
from regdesk.data.survey.preparation import Preparation, Proposals
from regdesk.ui.data.jobs import DataJobs, effort_to_read
from regdesk.ui.data.survey.addition_list import AdditionList
from regdesk.ui.data.survey.name_table import NameTable, Part
from regdesk.ui.data.survey.own_rule import OwnRuleDialog
from regdesk.ui.data.survey.rule_rows import OwnRow
from regdesk.ui.data.survey.screening_list import ScreeningList
from regdesk.ui.state.worker import Task
from regdesk.ui.widgets.asking import Buttons, ask, ok_and_cancel
from regdesk.ui.widgets.controls import label
from regdesk.ui.widgets.keys import is_enter
from regdesk.ui.widgets.layouts import SPACE, Grow, hbox, vbox
from regdesk.ui.widgets.scrolling import scrolled
from regdesk.work import Refusal

TITLE = "Prepare my survey"
_HINT = (
    "Type a name and press Enter, or paste a list. A name for a block, or for several selected "
    "lines, numbers them."
)


def open_page(jobs: DataJobs, parent: QWidget) -> None:
    data = jobs.session.data

    def show(proposals: Proposals) -> None:
        if jobs.session.data is data:
            SurveyPage(jobs, proposals, parent).open()
        else:
            open_page(jobs, parent)

    jobs.run("Read the survey", 10 * _effort(data), partial(Proposals, data), show)


class SurveyPage(QDialog):
    def __init__(self, jobs: DataJobs, proposals: Proposals, parent: QWidget) -> None:
        super().__init__(parent)
        self._jobs, self._proposals, self._data = jobs, proposals, proposals.export.data
        self._trial: Task | None = None
        self.setWindowTitle(TITLE)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.table = NameTable(proposals)
        self.privacy = QCheckBox("&Leave them out of saved projects and data files")
        self._identifying = [column.id for column in proposals.export.identifying]
        self.screening = ScreeningList(proposals)
        self.additions = AdditionList(proposals, self.table)
        self.account, self.fault = label(wrap=True), label(role="error", wrap=True)
        self.buttons = ok_and_cancel(self, "&Apply")
        self.ok = self.buttons.button(Buttons.Ok)
        self._lay_out()
        self._connect()
        room = parent.window().size()
        self.resize(min(room.width() - 30, 1400), min(room.height() - 40, 900))
        self.table.go_to_first()
        self.table.setFocus()
        self._refresh()

    def preparation(self) -> Preparation:
        folded, private = map(self.table.ticked, (Part.FOLDED, Part.PRIVATE))
        rules, declined = self.screening.ticked, self.additions.declined
        return Preparation(self.table.names, folded, private, rules, declined)

    def accept(self) -> None:
        self.ok.setFocus()  # A name that is half typed is entered.
        if not self._names_will_do():
            return
        preparation, draft, session = self.preparation(), self._proposals.draft, self._jobs.session
        super().accept()
        self._jobs.edit_data(
            TITLE,
            _effort(draft),
            lambda data, _: preparation.applied_to(draft, data),
            lambda: session.remarked.emit(f"Prepared. {_what_is_left(session.data)}"),
        )

    def reject(self) -> None:
        question = "The names that you have typed have not been applied."
        if not self.table.has_typed_names or ask(self, question, ["Discard them"]):
            super().reject()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter goes from name to name, so one too many must not close the page."""
        if not is_enter(event):
            super().keyPressEvent(event)

    def _lay_out(self) -> None:
        names = vbox(label("Names", "caption"), label(_HINT, "muted", wrap=True), Grow(self.table))
        sides = hbox(Grow(names, 5), Grow(self._choices(), 3), spacing=16)
        foot = hbox(Grow(self.account), spacing=16)
        foot.addWidget(self.buttons, 0, Qt.AlignmentFlag.AlignBottom)
        self.account.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        rule = QFrame()
        rule.setProperty("role", "strip")
        rule.setFixedHeight(3)
        vbox(Grow(sides), rule, self.fault, foot, on=self)

    def _privacy_section(self) -> QWidget:
        columns = (self._data[column] for column in self._identifying)
        filled = [shortened(c.name, 40) for c in columns if not c.cells.empty.all()]
        said = [f"{listed(filled, 6)} could identify people."] if filled else []
        if self._identifying and not filled:
            said.append("The columns for names and addresses are empty so far.")
        if self._data.withheld:
            said.append("Private columns were left out of this project. Reload brings them back.")
        section = QWidget()
        words = label("Privacy", "caption"), label(" ".join(said), wrap=True)
        vbox(*words, self.privacy, on=section, margins=(0, 0, 0, 6), spacing=3)
        if not self._identifying:
            self.privacy.hide()
        if not said:
            section.hide()
        return section

    def _choices(self) -> QScrollArea:
        sheet = QWidget()
        vbox(
            label("Exclude, in this order", "caption"),
            self.screening,
            self._privacy_section(),
            label("New variables", "caption"),
            self.additions,
            SPACE,
            on=sheet,
            margins=(0, 0, 4, 0),
        )
        scroller = scrolled(sheet)
        scroller.setMinimumWidth(sheet.minimumSizeHint().width() + 16)
        return scroller

    def _connect(self) -> None:
        for part in (self.table, self.screening, self.additions):
            part.changed.connect(self._refresh)
        self.table.remarked.connect(self._object)
        self.additions.refused.connect(self._object)
        self.screening.questions_changed.connect(self._fold_checks)
        self.screening.own_rule_wanted.connect(self._ask_for_own_rule)
        self.privacy.clicked.connect(self._keep_private)
        self.finished.connect(self._stop_trial)

    def _fold_checks(self, new: set[ColumnId], former: set[ColumnId]) -> None:
        self.table.tick(Part.FOLDED, new)
        self.table.tick(Part.FOLDED, former, False)

    def _keep_private(self, on: bool) -> None:
        self.table.tick(Part.PRIVATE, self._identifying, on)
        self._refresh()

    def _ask_for_own_rule(self, row: OwnRow | None) -> None:
        own, rows = row.rule if row else None, self.screening.rows
        before = takewhile(lambda other: other is not row, rows)
        earlier = [other.rule for other in before if other.rule and other.tick.isChecked()]
        taken = [rule.reason for rule in self.screening.offered if rule is not own]
        so_far = replace(self.preparation(), rules=earlier)

        def show(data: Dataset) -> None:
            dialog = OwnRuleDialog(self._jobs, data, own, taken, self)
            dialog.made.connect(partial(self.screening.take_own, row))
            dialog.open()

        draft = self._proposals.draft
        self._jobs.run(
            "Screen",
            _effort(draft),
            lambda _: so_far.applied_to(draft, self._data),
            show,
            self._object,
        )

    def _refresh(self) -> None:
        self._stop_trial()
        preparation, draft = self.preparation(), self._proposals.draft
        with QSignalBlocker(self.privacy):
            self.privacy.setChecked(set(self._identifying) <= set(preparation.private))
        self._names_will_do()
        offered = self.screening.offered

        def tried(_checkpoint: object) -> tuple[Dataset, dict[Rule, Rows]]:
            screened = preparation.screened(draft)
            return screened, tally(screened, offered)

        self._trial = self._jobs.run("Screen", _effort(draft), tried, self._show, self._object)

    def _names_will_do(self) -> bool:
        """Return whether the names can be applied. If not, show why."""
        self.fault.hide()
        try:
            self.preparation().check_names(self._proposals.draft)
        except Refusal as refusal:
            self._object(str(refusal))
        return self.fault.isHidden()

    def _show(self, outcome: tuple[Dataset, dict[Rule, Rows]]) -> None:
        screened, caught = outcome
        self.screening.show_caught(caught)
        said, left = screening_account(screened), _what_is_left(screened)
        self.account.setText(f"{left} The chapter will say: “{said}”" if said else left)

    def _object(self, why: str) -> None:
        self.fault.setText(why)
        self.fault.show()

    def _stop_trial(self) -> None:
        if self._trial:
            self._trial.cancel()


def _effort(data: Dataset) -> int:
    return 2 * effort_to_read(data, (column.id for column in data.columns))


def _what_is_left(data: Dataset) -> str:
    left = int(data.unexcluded.sum())
    if left == data.row_count:
        return "No response is excluded."
    return f"{counted(left, 'response')} {plural(left, 'is', 'are')} left."
