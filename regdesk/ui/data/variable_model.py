"""The Variables view's table: a row for each variable, a column for each setting."""

from enum import IntEnum
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary, WeakSet

from PySide6.QtCore import QAbstractTableModel, QObject, Qt, Signal

from regdesk.data.column import Column
from regdesk.data.formula import names
from regdesk.data.overview import Overview, overview_of
from regdesk.data.phrases import LONGEST_NAME, shortened
from regdesk.ui.data.entering import as_typed
from regdesk.ui.data.jobs import AT_ONCE, DataJobs, effort_to_read
from regdesk.ui.data.sheet_model import EDITABLE, ROOT, Role
from regdesk.ui.data.typed_lists import missing_codes_text
from regdesk.ui.widgets.controls import Index, tooltip
from regdesk.ui.widgets.icons import kind_icon


class Setting(IntEnum):
    NAME = 0
    TYPE = 1
    DISTRIBUTION = 2
    MISSING = 3
    LABEL = 4
    VALUES = 5
    CODES = 6
    DECIMALS = 7
    FORMULA = 8


HEADINGS = {
    Setting.NAME: ("Name", "What the variable is called everywhere."),
    Setting.TYPE: (
        "Type",
        "Scale: amounts. Ordinal: ranks or ratings. Nominal: groups. Text: names and comments.",
    ),
    Setting.DISTRIBUTION: ("Distribution", "Of all rows, whether filtered or not."),
    Setting.MISSING: ("Missing", "How many rows an analysis cannot use."),
    Setting.LABEL: ("Label", "A longer description, such as the question that was asked."),
    Setting.VALUES: ("Value labels", "Names for codes, and the order of the categories."),
    Setting.CODES: ("Missing codes", "Entries that mean no answer, as in: -999; 97 to 99; refused"),
    Setting.DECIMALS: ("Decimals", "How many are shown. Calculations always use every digit."),
    Setting.FORMULA: ("Formula", "What a computed variable is made from."),
}
TYPED = (Setting.NAME, Setting.TYPE, Setting.LABEL, Setting.CODES, Setting.DECIMALS)


class VariableModel(QAbstractTableModel):
    typed = Signal(object, object, str)
    """The column, the Setting, and the text."""

    def __init__(self, jobs: DataJobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self.dataset = jobs.session.data
        self._overviews: WeakKeyDictionary[Column, Overview] = WeakKeyDictionary()
        self._asked: WeakSet[Column] = WeakSet()
        jobs.session.changed.connect(self._follow)

    def overview(self, column: Column) -> Overview | None:
        """Worked out when it is first in view; None while that takes time."""
        if column not in self._overviews and column not in self._asked:
            if (effort := 40 * effort_to_read(self.dataset, [column.id])) <= AT_ONCE:
                self._overviews[column] = overview_of(column)
            else:
                self._asked.add(column)
                done = partial(self._keep_overview, column)
                self._jobs.run(
                    "Summarise", effort, lambda _: overview_of(column), done, self._unasked
                )
        return self._overviews.get(column)

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.dataset.columns)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(Setting)

    def flags(self, index: Index) -> Qt.ItemFlag:
        return EDITABLE if index.column() in TYPED else EDITABLE & ~Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return section + 1 if role == Role.DisplayRole else None
        heading, meaning = HEADINGS[Setting(section)]
        return {int(Role.DisplayRole): heading, int(Role.ToolTipRole): tooltip(meaning)}.get(role)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column, setting = self.dataset.columns[index.row()], Setting(index.column())
        if role == Role.DisplayRole:
            return shortened(self._text(column, setting), LONGEST_NAME)
        if role == Role.EditRole:
            return self._text(column, setting)
        if role == Role.ToolTipRole:
            notes = column.formula_notes if setting in (Setting.MISSING, Setting.FORMULA) else ()
            return tooltip("\n".join([self._text(column, setting), *notes]).strip())
        if role == Role.DecorationRole and setting is Setting.TYPE:
            return kind_icon(column.kind)
        if role == Role.TextAlignmentRole and setting in (Setting.MISSING, Setting.DECIMALS):
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        column, setting = self.dataset.columns[index.row()], Setting(index.column())
        if value != self._text(column, setting):
            self.typed.emit(column, setting, str(value))
        return True

    def _text(self, column: Column, setting: Setting) -> str:
        match setting:
            case Setting.DISTRIBUTION | Setting.MISSING:
                if not (overview := self.overview(column)):
                    return "…"
                return f"{overview.missing:,}" if setting is Setting.MISSING else overview.caption
            case Setting.VALUES:
                labelled = list(column.value_labels.items())[:20]
                pairs = [f"{as_typed(code, column)} = {name}" for code, name in labelled]
                return "; ".join(pairs or column.order[:20])
            case Setting.CODES:
                return missing_codes_text(column)
            case Setting.DECIMALS:
                return "Auto" if column.decimals is None else str(column.decimals)
            case Setting.FORMULA:
                return column.formula and names.shown(column.formula, self.dataset)
            case Setting.NAME:
                return column.name
            case Setting.TYPE:
                return column.kind.capitalize()
            case Setting.LABEL:
                return column.label

    def _follow(self) -> None:
        data = self._jobs.session.data
        if [c.id for c in data.columns] == [c.id for c in self.dataset.columns]:
            self.dataset = data
            self._repaint()
        else:
            self.beginResetModel()
            self.dataset = data
            self.endResetModel()

    def _keep_overview(self, column: Column, overview: Overview) -> None:
        self._overviews[column] = overview
        self._repaint(Setting.DISTRIBUTION, Setting.MISSING)

    def _unasked(self, _why: str) -> None:
        self._asked.clear()

    def _repaint(self, first: Setting = Setting.NAME, last: Setting = Setting.FORMULA) -> None:
        if rows := self.rowCount():
            self.dataChanged.emit(self.index(0, first), self.index(rows - 1, last))
