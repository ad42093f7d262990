"""Export: the chapter or the full output, with its pages in view and a tick box for each part."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLineEdit,
    QRadioButton,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from regdesk.data.column import Column
from regdesk.data.phrases import counted, shortened
from regdesk.export.pages import Page
from regdesk.export.pdf import page_layout, pages_for
from regdesk.project.drafting import Draft, Drafter
from regdesk.project.project import Edition, Project
from regdesk.render.contents import style_of
from regdesk.render.direction import isolated
from regdesk.render.style import Style
from regdesk.results.blocks import Level
from regdesk.ui.filing.export_choices import ShortNames, TickTree
from regdesk.ui.filing.page_preview import PagePreview
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Lane, Task, Worker
from regdesk.ui.widgets.controls import label
from regdesk.work import Checkpoint, Refusal, stage

_EDITIONS = {
    Edition.CHAPTER: ("&Chapter", "A few pages in APA style, to hand in"),
    Edition.FULL: ("&Full output", "Every table, plot and check"),
}
_SIDE_WIDTH = 400
_MOST_CAUTIONS = 2


class ExportDialog(QDialog):
    """Each choice is an edit of the project, so it is saved with it and can be undone."""

    SAVE_AS = 2
    """What `exec` gives if the user wants to name the file."""

    def __init__(
        self,
        session: Session,
        worker: Worker,
        drafter: Drafter,
        variables: Sequence[Column],
        style: Style,
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self._session, self._worker, self._drafter, self._style = session, worker, drafter, style
        self._job: Task | None = None
        self.edition = Edition.CHAPTER
        self.preview, self.ticks = PagePreview(), TickTree(self._edit)
        self._groups = QComboBox()
        self._groups.setAccessibleName("Table 1 by")
        self._groups.activated.connect(self._split_table)
        self._status = label(role="muted", wrap=True)
        self._warning, self._cautions = QFrame(), label(wrap=True)
        self._tabs = QTabWidget()
        self._tabs.addTab(self._contents_page(), "Con&tents")
        self._tabs.addTab(ShortNames(variables, session.project, self._edit), "&Names")
        self._lay_out()
        self.resize(parent.window().size() * 0.92)
        self.finished.connect(self._stop)
        self._redraft()

    def _contents_page(self) -> QWidget:
        page = QWidget()
        self._form = QFormLayout(page)
        self._form.addRow(self.ticks)
        self._form.addRow("Table 1 &by", self._groups)
        return page

    def _lay_out(self) -> None:
        side = QWidget()
        side.setFixedWidth(_SIDE_WIDTH)
        column = QVBoxLayout(side)
        column.setContentsMargins(0, 0, 0, 0)
        column.addLayout(editions := QFormLayout())
        for edition, (name, meaning) in _EDITIONS.items():
            choice = QRadioButton(name)
            choice.setChecked(edition is self.edition)
            choice.toggled.connect(partial(self._choose, edition))
            editions.addRow(choice, label(meaning, "muted"))
        column.addWidget(self._tabs, 1)
        self._warning.setProperty("role", Level.WARNING.name)
        QVBoxLayout(self._warning).addWidget(self._cautions)
        column.addWidget(self._warning)
        self._warning.hide()
        column.addWidget(self._status)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self._save = buttons.addButton("Save for &Word", QDialogButtonBox.ButtonRole.AcceptRole)
        self._save.setToolTip("Beside your data, under a name that is free")
        self._save.setDefault(True)
        self._save_as = buttons.addButton("&Save as…", QDialogButtonBox.ButtonRole.ActionRole)
        self._save_as.setToolTip("Choose the name, and Word, PDF, a web page or Excel")
        self._save_as.clicked.connect(lambda: self.done(self.SAVE_AS))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        column.addWidget(buttons)
        whole = QHBoxLayout(self)
        whole.addWidget(side)
        whole.addWidget(self.preview, 1)
        self._save.setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a name's box takes the name, and does not save."""
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (is_enter and isinstance(self.focusWidget(), QLineEdit)):
            super().keyPressEvent(event)

    def _choose(self, edition: Edition, is_chosen: bool) -> None:
        if is_chosen:
            self.edition = edition
            self._tabs.setTabVisible(1, edition is Edition.CHAPTER)
            self._form.setRowVisible(self._groups, edition is Edition.CHAPTER)
            self.preview.verticalScrollBar().setValue(0)
            self._redraft()

    def _split_table(self) -> None:
        self._edit("Table 1 by group", lambda p: p.with_chapter(group=self._groups.currentData()))

    def _edit(self, name: str, change: Callable[[Project], Project]) -> bool:
        try:
            project = change(self._session.project)
        except Refusal as refusal:
            self._status.setText(str(refusal))
            return False
        if not project.is_same_work(self._session.project):
            self._session.edit(name, lambda _: project)
            self._redraft()
        return True

    def _redraft(self) -> None:
        project, edition, drafter = self._session.project, self.edition, self._drafter
        chosen = self._style

        def set_pages(checkpoint: Checkpoint) -> tuple[Draft, list[Page]]:
            draft = drafter.draft(project, edition, stage(checkpoint, 0, 0.7))
            style, setting = style_of(draft.report, chosen), stage(checkpoint, 0.7, 1)
            return draft, pages_for(page_layout(style), draft.report, style, setting)

        self._stop()
        self._status.setText("Setting the pages…")
        self._job = self._worker.submit(
            "Setting the pages",
            set_pages,
            lambda made: self._show(*made),
            self._status.setText,
            lane=Lane.SLOW,
        )

    def _stop(self) -> None:
        if self._job:
            self._job.cancel()

    def _show(self, draft: Draft, pages: list[Page]) -> None:
        project = self._session.project
        self.preview.show_pages(pages, page_layout(style_of(draft.report, self._style)))
        self.ticks.show_boxes(draft.boxes, project)
        self._groups.clear()
        self._groups.addItem("Nothing: the whole sample", None)
        for column in draft.groupings:
            self._groups.addItem(shortened(column.name, 40), column.id)
        self._groups.setCurrentIndex(max(0, self._groups.findData(project.chapter.group)))
        for button in (self._save, self._save_as):
            button.setEnabled(bool(draft.report.sections))
        self._status.setText(f"{counted(len(pages), 'page')}.")
        cautions = list(draft.cautions)
        if len(cautions) > _MOST_CAUTIONS:
            cautions[_MOST_CAUTIONS:] = ["The results page has more."]
        self._cautions.setText(isolated("\n".join(cautions)))
        self._warning.setVisible(bool(cautions))
