"""Export: what is still open, and then the pages of the chapter or the full output."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QLineEdit,
    QRadioButton,
    QTabWidget,
    QWidget,
)

from regdesk.data.column import Column
from regdesk.data.phrases import counted
from regdesk.export.pages import Page
from regdesk.export.pdf import page_layout, pages_for
from regdesk.project.drafting import Draft, Drafter
from regdesk.project.open_matters import OpenMatter
from regdesk.project.project import Edition, ItemId, Project
from regdesk.render.contents import style_of
from regdesk.render.style import Style
from regdesk.results.actions import Action, AddAnalysis, ReviewSentence, ShowFigure, ShowRows
from regdesk.ui.filing.export_choices import Contents, ShortNames
from regdesk.ui.filing.export_matters import MatterList, Perform
from regdesk.ui.filing.sentence_editor import SentenceEditor
from regdesk.ui.filing.sentence_preview import SentencePreview
from regdesk.ui.shell.tab_order import pass_focus
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Lane, Task, Worker
from regdesk.ui.widgets.controls import label
from regdesk.ui.widgets.keys import ENTER_KEYS
from regdesk.ui.widgets.layouts import Grow, hbox, vbox
from regdesk.work import Checkpoint, Refusal, stage

_EDITIONS = {
    Edition.CHAPTER: ("&Chapter", "APA style, to hand in"),
    Edition.FULL: ("&Full output", "Every table, plot and check"),
}
_SIDE_WIDTH = 400
_SEEN_IN_THE_WINDOW = ShowRows | ShowFigure | AddAnalysis


class ExportDialog(QDialog):
    """Each choice is an edit of the project, so it is saved with it and can be undone."""

    SAVE_AS = 2
    """What `exec` gives if the user wants to name the file."""

    def __init__(
        self,
        session: Session,
        worker: Worker,
        new_drafter: Callable[[], Drafter],
        perform: Perform,
        variables: Sequence[Column],
        style: Style,
        parent: QWidget,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export")
        self._session, self._worker, self._style = session, worker, style
        self._new_drafter, self._perform = new_drafter, perform
        self.drafter, self._drafted = new_drafter(), session.project
        self._job: Task | None = None
        self.edition = Edition.CHAPTER
        self._status = label(role="muted", wrap=True)
        self._contents = Contents(session.project, self._edit)
        self.ticks = self._contents.ticks
        self._choices = QTabWidget()
        self._choices.addTab(self._contents, "Con&tents")
        self._choices.addTab(ShortNames(variables, session.project, self._edit), "&Names")
        self.preview = SentencePreview(worker, self._status.setText)
        self.editor = SentenceEditor(session, self.preview)
        self._views = QTabWidget(tabBarAutoHide=True)
        self._views.addTab(self.editor, "&Preview")
        go_on = partial(self._views.setCurrentWidget, self.editor)
        self.matters = MatterList(self._take_up, go_on, style, self)
        self._lay_out()
        self.resize(parent.window().size() * 0.92)
        session.changed.connect(self._redraft)
        session.refused.connect(self._status.setText)
        session.remarked.connect(self._status.setText)
        self.finished.connect(self._finish, Qt.ConnectionType.SingleShotConnection)
        self._redraft()

    def _lay_out(self) -> None:
        side = QWidget(self)
        side.setFixedWidth(_SIDE_WIDTH)
        column = vbox(editions := QFormLayout(), on=side, margins=0)
        for edition, (name, meaning) in _EDITIONS.items():
            choice = QRadioButton(name)
            choice.setChecked(edition is self.edition)
            choice.toggled.connect(partial(self._choose, edition))
            editions.addRow(choice, label(meaning, "muted"))
            if choice.isChecked():
                choice.setFocus()
        column.addWidget(self._choices, 1)
        column.addWidget(self._status)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self._save = buttons.addButton("Save for &Word", QDialogButtonBox.ButtonRole.AcceptRole)
        self._save.setToolTip("Beside your data, under a name that is free")
        self._save_as = buttons.addButton("&Save as…", QDialogButtonBox.ButtonRole.ActionRole)
        self._save_as.setToolTip("Choose the name, and Word, PDF, a web page or Excel")
        self._save_as.clicked.connect(lambda: self.done(self.SAVE_AS))
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        column.addWidget(buttons)
        hbox(side, Grow(self._views), on=self)
        self._save.setDefault(True)  # Only now is it in the dialog, which must remember it.
        self._allow_saving(False)  # Until it is known what is still open.

    def focusNextPrevChild(self, forward: bool) -> bool:
        return pass_focus(self, forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter in a name's box takes the name, and does not save."""
        is_enter = event.key() in ENTER_KEYS
        if not (is_enter and isinstance(self.focusWidget(), QLineEdit)):
            super().keyPressEvent(event)

    def _choose(self, edition: Edition, is_chosen: bool) -> None:
        if is_chosen:
            self.edition = edition
            self._choices.setTabVisible(1, edition is Edition.CHAPTER)
            self.preview.verticalScrollBar().setValue(0)
            self._redraft()

    def _edit(self, name: str, change: Callable[[Project], Project]) -> bool:
        try:
            project = change(self._session.project)
        except Refusal as refusal:
            self._status.setText(str(refusal))
            return False
        if not project.is_same_work(self._session.project):
            self._session.edit(name, lambda _: project)
        return True

    def _take_up(self, item: ItemId | None, action: Action) -> None:
        if isinstance(action, ReviewSentence):
            self._views.setCurrentWidget(self.editor)
            self.editor.open(action.number)
            return
        if isinstance(action, _SEEN_IN_THE_WINDOW):
            self.reject()
        self._perform(item, action)

    def _redraft(self) -> None:
        project, edition, chosen = self._session.project, self.edition, self._style
        if _sources(project) != _sources(self._drafted):
            self.drafter, self._drafted = self._new_drafter(), project
            self.matters.set_current(False)
        drafter = self.drafter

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
        self.preview.stop()
        if self._job:
            self._job.cancel()

    def _finish(self) -> None:
        self._session.changed.disconnect(self._redraft)
        self.editor.keep()
        self._stop()
        self.preview.pages = []  # Left to the garbage collector, they would stall the window.

    def _show(self, draft: Draft, pages: list[Page]) -> None:
        self._contents.show_draft(draft, self._session.project)
        self._show_matters(draft.matters)
        style = style_of(draft.report, self._style)
        self.preview.show_pages(pages, page_layout(style))
        self.editor.show_wording(draft.wording, style)
        self._allow_saving(bool(draft.report.sections))
        self._status.setText(f"{counted(len(pages), 'page')}.")

    def _show_matters(self, matters: Sequence[OpenMatter]) -> None:
        """They come before the preview, and their tab goes once all are settled."""
        is_listed = self._views.indexOf(self.matters) >= 0
        self.matters.show_matters(matters)
        if matters:
            if not is_listed:
                self._views.setCurrentIndex(self._views.insertTab(0, self.matters, ""))
            self._views.setTabText(0, f"Still &open ({len(matters)})")
        elif is_listed:
            self._views.removeTab(0)

    def _allow_saving(self, may_save: bool) -> None:
        for button in (self._save, self._save_as):
            button.setEnabled(may_save)


def _sources(project: Project) -> list[object]:
    """What the results depend on. A tick or a short name changes none of it."""
    return [project.data, *((item.id, item.analysis, item.scope) for item in project.items)]
