"""The Variables view, as in SPSS: each variable's settings, with an overview of its values."""

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QObject,
    QPoint,
    QRect,
    Qt,
    QTimer,
)
from PySide6.QtGui import QPainter, QResizeEvent, QShowEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QFrame,
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from regdesk.data.column import Column, ColumnId, Kind
from regdesk.data.overview import Overview
from regdesk.ui.data.jobs import DataJobs
from regdesk.ui.data.painting import LEFT, MARGIN
from regdesk.ui.data.variable_commands import VariableCommands
from regdesk.ui.data.variable_model import Setting, VariableModel
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Worker
from regdesk.ui.widgets.commands import drop_menu
from regdesk.ui.widgets.controls import Index, command_button, label
from regdesk.ui.widgets.icons import kind_icon
from regdesk.ui.widgets.keys import is_enter
from regdesk.ui.widgets.layouts import Grow, hbox, vbox

Trigger = QAbstractItemView.EditTrigger

_WIDTHS = (14, 11, 25, 8, 7, 12, 13, 9, 8)
"""The least of each setting's column, in digits."""
_LOOKED_AT, _ENOUGH_TO_TELL, _FIRST_LABELS = 200, 32, 18
_PICTURE = 64


class VariablesView(QWidget):
    def __init__(self, session: Session, worker: Worker, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        jobs = DataJobs.of(session, worker)
        self.model = VariableModel(jobs, self)
        self.commands = VariableCommands(jobs, self.chosen_columns, self)
        self.table = table = QTableView()
        table.setModel(self.model)
        table.setItemDelegate(_SettingEditor(self.model, table))
        table.setAccessibleName("Variables")
        table.setFrameShape(QFrame.Shape.NoFrame)
        table.setTabKeyNavigation(False)
        table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        table.setEditTriggers(
            Trigger.DoubleClicked | Trigger.EditKeyPressed | Trigger.AnyKeyPressed
        )
        table.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        headings = table.horizontalHeader()
        headings.setStretchLastSection(True)
        headings.setHighlightSections(False)
        headings.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self._fitted: list[int] = []
        table.installEventFilter(self)
        table.clicked.connect(self._open_types)
        table.doubleClicked.connect(self._open)
        table.customContextMenuRequested.connect(self._show_menu)
        self.model.typed.connect(self._change)
        self.model.modelAboutToBeReset.connect(self._note_cursor)
        self.model.modelReset.connect(self._restore_cursor)
        self.model.modelReset.connect(self._fit_columns)
        self.model.dataChanged.connect(self._fit_columns)
        session.typing_must_end.connect(self._finish_editing)
        self._cursor: tuple[ColumnId | None, int] = (None, 0)
        self.setFocusProxy(table)
        self._lay_out()

    def _lay_out(self) -> None:
        strip = QFrame()
        strip.setProperty("role", "strip")
        line = hbox(
            Grow(label("Double-click a setting to change it.", "muted", wrap=True)),
            on=strip,
            margins=(10, 2, 6, 2),
        )
        for action in (self.commands.new_variable, self.commands.compute):
            line.addWidget(command_button(action))
        vbox(strip, Grow(self.table), on=self, margins=0, spacing=0)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._fit_columns()

    def _fit_columns(self) -> None:
        """Names and labels share the spare room by need, until the user drags an edge."""
        settings, metrics = list(Setting)[:-1], self.fontMetrics()
        is_dragged = self._fitted not in ([], list(map(self.table.columnWidth, settings)))
        if is_dragged or not self.isVisible():
            return
        digit, columns = metrics.horizontalAdvance("0"), self.model.dataset.columns[:_LOOKED_AT]
        widths = [digits * digit for digits in _WIDTHS]
        texts = {
            Setting.NAME: [column.name for column in columns],
            Setting.LABEL: [column.label for column in columns],
        }
        needs = {
            setting: metrics.horizontalAdvance(max(own, key=len, default="")[:200]) + 2 * digit
            for setting, own in texts.items()
        }
        for setting, need in needs.items():  # The last settings can be scrolled to.
            widths[setting] = max(widths[setting], min(need, _ENOUGH_TO_TELL * digit))
        if any(column.value_labels for column in columns):
            widths[Setting.VALUES] = _FIRST_LABELS * digit
        spare = self.width() - self.table.verticalHeader().sizeHint().width() - sum(widths) - 16
        for setting, need in needs.items():
            more = max(min(need - widths[setting], spare), 0)
            widths[setting], spare = widths[setting] + more, spare - more
        widths[Setting.LABEL] += max(spare, 0) // 2
        for setting in Setting:
            self.table.setColumnWidth(setting, widths[setting])
        self._fitted = widths[:-1]
        wraps = any(need > widths[setting] for setting, need in needs.items())
        self.table.setWordWrap(wraps)
        height = 2 * metrics.lineSpacing() + 8 if wraps else metrics.height() + 14
        self.table.verticalHeader().setDefaultSectionSize(height)

    def chosen_columns(self) -> list[Column]:
        selection = self.table.selectionModel().selection()
        parts = (selection.at(n) for n in range(selection.count()))
        rows = {row for part in parts for row in range(part.top(), part.bottom() + 1)}
        return [self.model.dataset.columns[row] for row in sorted(rows)]

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if is_enter(event) and self.table.state() != QAbstractItemView.State.EditingState:
            self._open(self.table.currentIndex())
            return True
        return False

    def _finish_editing(self) -> None:
        if editor := self.table.indexWidget(self.table.currentIndex()):
            self.table.itemDelegate().commitData.emit(editor)
            self.table.itemDelegate().closeEditor.emit(editor)

    def _note_cursor(self) -> None:
        chosen = self.chosen_columns()
        self._cursor = (chosen[0].id if chosen else None, self.table.currentIndex().column())

    def _restore_cursor(self) -> None:
        """It stays with its variable, so that one can be moved several places."""
        for row, column in enumerate(self.model.dataset.columns):
            if column.id == self._cursor[0]:
                self.table.setCurrentIndex(self.model.index(row, self._cursor[1]))

    def _open_types(self, index: QModelIndex) -> None:
        if index.column() == Setting.TYPE and len(self.chosen_columns()) == 1:
            self._open(index)

    def _open(self, index: QModelIndex) -> None:
        if not index.isValid() or self.table.state() == QAbstractItemView.State.EditingState:
            return
        column = self.model.dataset.columns[index.row()]
        if index.column() == Setting.VALUES:
            self.commands.edit_labels(column)
        elif index.column() == Setting.FORMULA:
            self.commands.edit_formula(column)
        elif Qt.ItemFlag.ItemIsEditable in self.model.flags(index):
            self.table.edit(index)

    def _change(self, column: Column, setting: Setting, text: str) -> None:
        """As in SPSS, a setting other than the name or label goes to every selected variable."""
        chosen = self.chosen_columns()
        columns = chosen if column in chosen else [column]
        match setting:
            case Setting.NAME:
                self.commands.set_name(column, text)
            case Setting.LABEL:
                self.commands.set_label(column, text)
            case Setting.TYPE:
                self.commands.set_kind(columns, Kind(text.lower()))
            case Setting.CODES:
                self.commands.set_missing_codes(columns, text)
            case Setting.DECIMALS:
                self.commands.set_decimals(columns, text)

    def _show_menu(self, point: QPoint) -> None:
        drop_menu(self, self.commands.for_menu(), self.table.viewport().mapToGlobal(point))


class _SettingEditor(QStyledItemDelegate):
    def __init__(self, model: VariableModel, parent: QObject) -> None:
        super().__init__(parent)
        self._model = model

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        if index.column() in (Setting.NAME, Setting.LABEL):
            # The items of a survey begin alike and differ at the end.
            option.textElideMode = middle = Qt.TextElideMode.ElideMiddle
            if option.features & QStyleOptionViewItem.ViewItemFeature.WrapText:
                # Of wrapped text, Qt would drop the end. Wrapping leaves part of a line unused.
                room = round(1.65 * option.rect.width())
                option.text = option.fontMetrics.elidedText(option.text, middle, room)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        if index.column() != Setting.TYPE:
            hint = "-999; 97 to 99" if index.column() == Setting.CODES else ""
            return QLineEdit(parent, placeholderText=hint)
        kinds = QComboBox(parent)
        for kind in Kind:
            kinds.addItem(kind_icon(kind), kind.capitalize())
        kinds.activated.connect(lambda: self._finish(kinds))
        QTimer.singleShot(0, kinds, kinds.showPopup)
        return kinds

    def _finish(self, editor: QWidget) -> None:
        self.commitData.emit(editor)
        self.closeEditor.emit(editor)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if index.column() != Setting.DISTRIBUTION:
            super().paint(painter, option, index)
            return
        selected = QStyle.StateFlag.State_Selected in option.state
        palette, room = option.palette, option.rect.adjusted(MARGIN, 5, -MARGIN, -5)
        if selected:
            painter.fillRect(option.rect, palette.highlight())
        if overview := self._model.overview(self._model.dataset.columns[index.row()]):
            for bar in _bars(overview, room):
                painter.fillRect(bar, palette.highlightedText() if selected else palette.link())
        room.adjust(_PICTURE + MARGIN, -5, 0, 5)
        text = option.fontMetrics.elidedText(
            index.data(), Qt.TextElideMode.ElideRight, room.width()
        )
        painter.setPen(
            (palette.highlightedText() if selected else palette.placeholderText()).color()
        )
        painter.drawText(room, LEFT, text)


def _bars(overview: Overview, room: QRect) -> list[QRect]:
    bars = []
    for place, count in enumerate(overview.bars):
        step = min(_PICTURE // len(overview.bars), 16)
        # A bar of one case in a million still shows: it is the outlier that one is looking for.
        height = count and max(round(room.height() * count / max(overview.bars)), 1)
        gap = 2 if overview.apart else int(step > 4)
        bars.append(
            QRect(room.left() + place * step, room.bottom() + 1 - height, step - gap, height)
        )
    return bars
