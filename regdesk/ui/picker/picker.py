"""The panel itself: the variables above, the current analysis's form below."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QLineEdit,
    QSplitter,
    QWidget,
)

from regdesk.data.column import Column
from regdesk.data.phrases import brief
from regdesk.models.terms import Term
from regdesk.render.shortening import bare_names
from regdesk.results.blocks import CaseCount
from regdesk.ui.picker.editor import Editor
from regdesk.ui.picker.form import OptionsForm
from regdesk.ui.picker.kinds import KindButtons
from regdesk.ui.picker.lists import ListedTerm, VariableList
from regdesk.ui.picker.slots import slots_of
from regdesk.ui.state.results import Results
from regdesk.ui.state.session import Session
from regdesk.ui.widgets.controls import Button, label
from regdesk.ui.widgets.icons import icon
from regdesk.ui.widgets.layouts import Grow, discard, hbox, vbox
from regdesk.ui.widgets.scrolling import scrolled

_ARROWS = (Qt.Key.Key_Up, Qt.Key.Key_Down)
_UNDO_KEYS = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)


class Picker(QSplitter):
    method_wanted = Signal(str)
    """A method's name was typed into the only search box in sight."""

    def __init__(self, session: Session, results: Results) -> None:
        super().__init__(Qt.Orientation.Vertical)
        self._session, self._results = session, results
        self.variables = VariableList()
        self.editor = Editor(session, self.variables.chosen, self)
        self.search = QLineEdit(placeholderText="Find a variable", clearButtonEnabled=True)
        self.search.setAccessibleName("Find a variable")
        self.search.addAction(icon("search"), QLineEdit.ActionPosition.LeadingPosition)
        self._title = label(role="caption")
        self._folded = Button("", self._toggle_folded, "link")
        self._sizes = [232, 420]
        self._forms = scrolled(QWidget())
        self._forms.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._lay_out()

        self.search.textChanged.connect(self.variables.narrow_to)
        self.search.installEventFilter(self)
        self.search.returnPressed.connect(self._send_found)
        self.variables.sent.connect(self._send)
        session.opened.connect(self._start_afresh)
        session.changed.connect(self._refresh)
        session.current_changed.connect(self._turn_to_current)
        results.changed.connect(self._refresh_references)

    def take_keyboard(self) -> None:
        """Where the current analysis begins: with its variables, or else with its first field."""
        self.search.setFocus()
        if self.search.isHidden():
            self._forms.setFocus()
            self._forms.focusNextChild()

    def eventFilter(self, _search: QObject, event: QEvent) -> bool:
        """The arrows move among the variables found, and Undo is the work's, not the search's."""
        if not isinstance(event, QKeyEvent):
            return False
        if event.type() == QEvent.Type.ShortcutOverride:
            return any(map(event.matches, _UNDO_KEYS))
        if event.type() == QEvent.Type.KeyPress and event.key() in _ARROWS:
            self.variables.keyPressEvent(event)
            return True
        return False

    def _lay_out(self) -> None:
        top = QWidget()
        layout = vbox(on=top, margins=(10, 8, 10, 8), spacing=5)
        finding = hbox(Grow(self.search), self._folded)
        layout.addWidget(self._title)
        layout.addLayout(finding)
        layout.addWidget(self.variables)
        self.addWidget(top)
        self.addWidget(self._forms)
        self.setChildrenCollapsible(False)
        self.setHandleWidth(1)
        self.setStretchFactor(1, 1)
        self.setSizes(self._sizes)
        self.setMinimumWidth(self.fontMetrics().horizontalAdvance("x" * 39))

    def _start_afresh(self) -> None:
        """With no search or unfolded group left from other work, and a list that suits the data."""
        self.search.clear()
        self._replace_form(QWidget())
        wanted = 84 + (len(self._session.data.columns) + 1) * self.variables.row_height
        top = min(max(wanted, 200), round(0.4 * self.window().height()))
        self._sizes = [top, max(self.height() - top, 1)]
        if not self.search.isHidden():
            self.setSizes(self._sizes)

    def _send(self) -> None:
        if self._session.current_item:
            self.editor.send(self.variables.chosen())

    def _send_found(self) -> None:
        if self.variables.chosen():
            self._send()
            self.search.clear()
        elif method := self.variables.method:
            self.search.clear()
            self.method_wanted.emit(method)

    def _turn_to_current(self) -> None:
        self.search.clear()
        self._refresh()
        if self._session.current_item:
            self.editor.aim_at(None)

    def _refresh(self) -> None:
        names = {column: brief(column.name) for column in self._session.data.columns}
        bare = self.editor.bare_names = bare_names(names.values())
        entries = [_listed(column, name, bare.get(name, "")) for column, name in names.items()]
        if entries != self.variables.entries:
            self.variables.show_entries(entries)
            self.variables.narrow_to(self.search.text())
        item, form = self._session.current_item, self._forms.widget()
        self._title.setText(item.analysis.title if item else "Variables")
        self._offer_variables(item is None or bool(slots_of(item.analysis)))
        self._show_folded()
        if item is None:
            hint = label("Choose an analysis from the bar above.", "muted", wrap=True)
            hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
            self._replace_form(hint)
            return
        if not (isinstance(form, OptionsForm) and form.kind is type(item.analysis)):
            form = OptionsForm(self.editor)
            self._replace_form(form)
        self.editor.references = self._references()
        form.refresh()

    def _toggle_folded(self) -> None:
        self.variables.shows_folded = not self.variables.shows_folded
        self.variables.narrow_to(self.search.text())
        self._show_folded()

    def _show_folded(self) -> None:
        count = sum(entry.is_folded for entry in self.variables.entries)
        are_shown = self.variables.shows_folded
        self._folded.setText(f"Fold {count:,}" if are_shown else f"{count:,} folded")
        self._folded.setVisible(count > 0 and not self.search.isHidden())

    def _offer_variables(self, wanted: bool) -> None:
        if wanted == self.search.isHidden():
            self._sizes = self._sizes if wanted else self.sizes()
            self.search.setVisible(wanted)
            self.variables.setVisible(wanted)
            self.setSizes(self._sizes if wanted else [1, self.height()])

    def _replace_form(self, form: QWidget) -> None:
        was_choosing = isinstance((self.window().focusWidget() or self).parentWidget(), KindButtons)
        # The old form may be in the middle of the very signal that replaced it.
        if old := self._forms.takeWidget():
            old.setParent(self._forms)
            discard(old)
        self._forms.setWidget(form)
        if was_choosing and (kinds := form.findChild(KindButtons)):
            kinds.chosen.setFocus()

    def _references(self) -> dict[int, str]:
        blocks = self._results.blocks_of(self._session.current)
        return next((dict(b.references) for b in blocks if isinstance(b, CaseCount)), {})

    def _refresh_references(self) -> None:
        if self._references() != self.editor.references:
            self._refresh()


def _listed(column: Column, name: str, bare: str) -> ListedTerm:
    term, tip = Term((column.id,)), brief(column.label)
    return ListedTerm(term, name, column.kind, tip, is_folded=column.folded, bare=bare)
