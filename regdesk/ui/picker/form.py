"""The fields of one kind of analysis, in the order and the groups that it declares."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from math import inf

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from regdesk.analyses import option
from regdesk.analyses.analysis import options_of
from regdesk.analyses.modelling.options import (
    CHECKS,
    ERRORS,
    MISSING,
    MODEL,
    PLOTS,
    PREDICTION,
    WRITE_UP,
)
from regdesk.analyses.option import STATISTICS
from regdesk.analyses.regression import BOOTSTRAP, CUT_OFFS
from regdesk.models.terms import in_order
from regdesk.ui.picker.category_fields import CategoryField, OrderField
from regdesk.ui.picker.editor import Editor, is_model
from regdesk.ui.picker.hypotheses_link import HypothesesLink
from regdesk.ui.picker.kinds import KindButtons
from regdesk.ui.picker.scope_field import ScopeField
from regdesk.ui.picker.slots import Slot
from regdesk.ui.picker.value_fields import (
    AmountField,
    ChoiceField,
    FlagField,
    ProseField,
    RowsField,
    ValueField,
)
from regdesk.ui.picker.variable_fields import BlocksField, BoxField
from regdesk.ui.widgets.controls import Button, label, literal
from regdesk.ui.widgets.icons import icon
from regdesk.ui.widgets.layouts import vbox
from regdesk.ui.widgets.scrolling import lay_out_now, reveal

Field = BoxField | BlocksField | ValueField

_MOST_UNSORTED = 4
_FITTING = (MODEL, ERRORS, MISSING, BOOTSTRAP)
_SHOWING = (STATISTICS, PLOTS, CHECKS, CUT_OFFS, PREDICTION, WRITE_UP)


class OptionsForm(QWidget):
    def __init__(self, editor: Editor) -> None:
        super().__init__()
        self.kind = type(editor.analysis)
        self._editor = editor
        self._fields: dict[Field, option.Option] = {}
        self._scope = ScopeField(editor, self)
        self._hypotheses = HypothesesLink(editor, self)
        always = vbox(margins=(0, 0, 0, 6), spacing=6)
        layout = vbox(always, on=self, margins=(10, 4, 10, 10), spacing=0)
        if is_model(self.kind):
            always.addWidget(KindButtons(editor))
        self._fill("", always)
        always.addWidget(self._scope)
        always.addWidget(self._hypotheses)
        fieldless = option.Cases | option.Marks | option.Names
        shown = [d for d in options_of(self.kind).values() if not isinstance(d, fieldless)]
        groups = list(dict.fromkeys(declared.group for declared in shown if declared.group))
        for title, these in _sections(groups).items():
            if title:
                heading = label(title, "muted")
                heading.setContentsMargins(0, 10, 0, 4)
                layout.addWidget(heading)
            for group in these:
                _add_fold(layout, group, partial(self._fill, group))
        layout.addStretch(1)

    def _fill(self, group: str, layout: QVBoxLayout) -> None:
        if group == ERRORS:
            layout.addWidget(Button("Study design…", self._editor.design_wanted.emit, "link"))
        for name, declared in _in_order(options_of(self.kind)):
            is_here = declared.group == group and not declared.hidden
            if is_here and (field := _field_for(self._editor, name, declared)):
                layout.addWidget(field)
                self._fields[field] = declared
        self.refresh()

    def refresh(self) -> None:
        self._scope.refresh()
        self._hypotheses.refresh()
        for field, declared in self._fields.items():
            field.setVisible(is_shown := declared.shown_if(self._editor.analysis))
            if is_shown:  # Some fields show or hide themselves as they refresh.
                field.refresh()


def _sections(groups: Sequence[str]) -> dict[str, Sequence[str]]:
    """Many groups are sorted into those that change the answer and those that only show more."""
    if len(groups) <= _MOST_UNSORTED:
        return {"": groups}
    fitting = [group for group in _FITTING if group in groups]
    showing = in_order([group for group in groups if group not in fitting], _SHOWING)
    return {"How it is fitted": fitting, "What is shown": showing}


def _in_order(options: Mapping[str, option.Option]) -> list[tuple[str, option.Option]]:
    """As declared, but a choice among a variable's categories stands right under its box.

    The box of predictors grows, so a box that must be filled stands above it, and stays in view.
    """
    names = list(options)
    growing = next((i for i, d in enumerate(options.values()) if isinstance(d, option.Blocks)), inf)

    def place(pair: tuple[str, option.Option]) -> float:
        name = pair[1].of if isinstance(pair[1], option.Category) else pair[0]
        is_needed = isinstance(box := options[name], option.Variable) and box.required
        return min(names.index(name), growing - 0.5) if is_needed else names.index(name)

    return sorted(options.items(), key=place)


def _field_for(editor: Editor, name: str, declared: option.Option) -> Field | None:
    match declared:
        case option.Variable() | option.Variables():
            return BoxField(editor, Slot(name), declared, declared.label)
        case option.Blocks():
            return BlocksField(editor, name, declared)
        case option.Category():
            return CategoryField(editor, name, declared)
        case option.Order():
            return OrderField(editor, name, declared)
        case option.Flag():
            return FlagField(editor, name, declared)
        case option.Choice():
            return ChoiceField(editor, name, declared)
        case option.Amount():
            return AmountField(editor, name, declared)
        case option.Prose():
            return ProseField(editor, name, declared)
        case option.RowSet():
            return RowsField(editor, name, declared)
    return None


def _add_fold(layout: QVBoxLayout, title: str, fill: Callable[[QVBoxLayout], None]) -> None:
    """Add a heading that unfolds a group. Its fields are made when they are first wanted."""
    heading = QPushButton(icon("folded"), literal(title))
    heading.setProperty("role", "fold")
    heading.setCheckable(True)
    body = QWidget()
    body.hide()
    inside = vbox(on=body, margins=(4, 0, 0, 10), spacing=5)

    def unfold(shown: bool) -> None:
        if not inside.count():
            fill(inside)
        body.setVisible(shown)
        heading.setIcon(icon("unfolded" if shown else "folded"))
        QTimer.singleShot(0, body, partial(_bring_up, heading, body))

    heading.toggled.connect(unfold)
    layout.addWidget(heading)
    layout.addWidget(body)


def _bring_up(heading: QWidget, body: QWidget) -> None:
    """Show as much of a group that has been unfolded as fits beneath its heading."""
    if body.isVisible():
        lay_out_now()
        reveal(body)
        reveal(heading)
