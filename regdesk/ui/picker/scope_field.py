"""“For each group” and “Only these cases”, which every analysis with variables has."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QSizePolicy, QWidget

from regdesk.analyses.analysis import columns_used
from regdesk.analyses.model_kinds import few_categories
from regdesk.data.formula.conditions import described
from regdesk.data.phrases import shortened
from regdesk.ui.picker.editor import Editor
from regdesk.ui.picker.slots import slots_of
from regdesk.ui.widgets.commands import command, drop_menu
from regdesk.ui.widgets.controls import Button, icon_button, label, literal, tooltip
from regdesk.ui.widgets.icons import kind_icon
from regdesk.ui.widgets.layouts import SPACE, Grow, hbox, vbox

_LONGEST_NAME = 50


class _Setting(QWidget):
    """A line that says what is in force, with a button that ends it."""

    def __init__(self, ending: str, end: Callable[[], None]) -> None:
        super().__init__()
        self.words, self.end = label(role="caption", wrap=True), icon_button("close", ending, end)
        hbox(Grow(self.words), self.end, on=self, margins=(4, 0, 0, 0))

    def say(self, words: str) -> None:
        self.words.setText(words)
        self.setVisible(bool(words))


class ScopeField(QWidget):
    def __init__(self, editor: Editor, parent: QWidget) -> None:
        super().__init__(parent)
        self._editor = editor
        self.each = Button("For each group ▾", self._offer_groups, "link")
        self.each.setToolTip(tooltip("Run this analysis for each category: SPSS's Split File."))
        self.only = Button("Only these cases…", editor.condition_wanted.emit, "link")
        self.only.setToolTip(tooltip("A filter for this analysis alone."))
        change = editor.session.edit_scope
        self.by = _Setting("Do not split", partial(change, "Do not split", by=None))
        self.where = _Setting("Use all cases", partial(change, "Use all cases", where=""))
        links = hbox(self.each, self.only, SPACE, spacing=0)
        vbox(links, self.by, self.where, on=self, margins=0, spacing=0)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def refresh(self) -> None:
        item, data = self._editor.session.current_item, self._editor.data
        assert item
        self.setVisible(bool(slots_of(item.analysis)))
        by, where = item.scope.by, item.scope.where
        name = data[by].name if by is not None and by in data else "(deleted)"
        self.by.say("" if by is None else f"For each {name}")
        is_whole = all(column in data for column in item.scope.columns)
        self.where.say(where and f"Where {described(where, data) if is_whole else '(deleted)'}")

    def _offer_groups(self) -> None:
        used, offers = columns_used(self._editor.analysis), []
        for column in self._editor.data.columns:
            if not (column.id in used or column.folded) and len(few_categories(column)) > 1:
                name = shortened(column.name, _LONGEST_NAME)
                choose = partial(self._editor.session.edit_scope, f"For each {name}", by=column.id)
                offers.append(command(self, literal(name), choose))
                offers[-1].setIcon(kind_icon(column.kind))
        if not offers:
            offers.append(command(self, "No other variable has a few groups", lambda: None))
            offers[0].setEnabled(False)
        drop_menu(self.each, offers)
