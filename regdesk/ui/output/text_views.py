"""Paragraphs, notices and tables on the page."""

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QEnterEvent, QKeySequence, QResizeEvent
from PySide6.QtWidgets import QFrame, QPushButton

from regdesk.data.labels import label_of
from regdesk.data.phrases import counted
from regdesk.project.open_matters import is_question
from regdesk.project.project import ItemId
from regdesk.render.equations import breaking_between_terms
from regdesk.results.actions import SaveColumns
from regdesk.results.blocks import Notice, Pending, Role, Text
from regdesk.results.table import Table
from regdesk.ui.output.clipboard import copy_block
from regdesk.ui.output.contents import MORE_NOTICES, mark_of, opening_notices
from regdesk.ui.output.table_view import TableView
from regdesk.ui.output.viewing import Viewing
from regdesk.ui.widgets.commands import command, drop_choices, local
from regdesk.ui.widgets.controls import Button, icon_button, label
from regdesk.ui.widgets.layouts import Grow, hbox, vbox
from regdesk.ui.widgets.notices import NoticeCard, OfferedWords, OfferRow, Sentence, offers_of

_SAVE = "Save to the data ▾"
_EDGES = 60


class _Copyable(QFrame):
    """A block with a Copy button in its margin, which shows when the pointer is over it."""

    def __init__(self, viewing: Viewing) -> None:
        super().__init__()
        self.viewing = viewing
        self.block: Text | Table | None = None
        self.body = vbox(spacing=5)
        self.copy_button = icon_button("copy", "Copy, to paste into Word or Excel", self._copy)
        self.copy_button.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.copy_button.setFixedHeight(20)  # or it would space out paragraphs of one line
        keeps_room = self.copy_button.sizePolicy()
        keeps_room.setRetainSizeWhenHidden(True)
        self.copy_button.setSizePolicy(keeps_room)
        self.copy_button.hide()
        self.row = hbox(Grow(self.body), on=self, margins=0, spacing=2)
        self.row.addWidget(self.copy_button, 0, Qt.AlignmentFlag.AlignTop)
        self.addAction(local(command(self, "Copy", self._copy, QKeySequence.StandardKey.Copy)))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)

    def enterEvent(self, _event: QEnterEvent) -> None:
        self.copy_button.show()

    def leaveEvent(self, _event: QEvent) -> None:
        self.copy_button.hide()

    def _copy(self) -> None:
        if self.block:
            copy_block(self.block, self.viewing.style)
            self.viewing.session.remarked.emit("Copied. Paste it into Word or Excel.")


class TextView(_Copyable):
    def __init__(self, viewing: Viewing, first: Text) -> None:
        super().__init__(viewing)
        self._title = label(role="caption")
        self.sentence = Sentence()
        self._offers = OfferRow()
        self._saving: list[SaveColumns] = []
        self.body.addWidget(self._title)
        self._is_equation = first.role is Role.EQUATION
        if self._is_equation:
            self.body.addWidget(OfferedWords(self.sentence, self._offers))
        else:
            self.body.addWidget(self.sentence)
            self.body.addWidget(self._offers)
        self.sentence.linkActivated.connect(self._follow)
        if first.role is Role.HEADING:
            self.sentence.setProperty("role", "heading")
            self.row.setContentsMargins(0, 8, 0, 0)
        elif first.role is Role.ASIDE:
            self.sentence.setProperty("role", "muted")
        elif first.role is Role.EQUATION:
            self.setProperty("role", "reading")
            self.row.setContentsMargins(12, 4, 4, 4)
        if first.role in (Role.READING, Role.BODY):
            self.setProperty("role", "paragraph")
            self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_block(self, text: Text) -> None:
        self.block = text
        self._title.setText(text.title)
        self._title.setVisible(bool(text.title))
        # An aside is one quiet line, so what it offers stands in that line.
        links = text.actions if text.role is Role.ASIDE and text.words else ()
        if not self._is_equation:
            self.sentence.say(text.words, self.viewing.style, [action.label for action in links])
        self.sentence.setVisible(bool(text.words))
        offered = text.actions[len(links) :]
        self._saving = [action for action in offered if isinstance(action, SaveColumns)]
        if len(self._saving) > 1:
            others = (action for action in offered if action not in self._saving)
            offers = [*offers_of(others, self.viewing.perform), (_SAVE, self._offer_saving)]
        else:
            offers = offers_of(offered, self.viewing.perform)
        self._offers.offer(offers)
        self._set_equation()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width() and self._is_equation:
            # Not at once: a layout that is under way would miss the change of height.
            QTimer.singleShot(0, self, self._set_equation)

    def _set_equation(self) -> None:
        """A term is kept whole only if it fits the line that the buttons may leave."""
        if isinstance(self.block, Text) and self._is_equation:
            room = max(self.width() - self._offers.width_in_one_line(), self.width() / 3) - _EDGES
            letters = int(room / self.sentence.fontMetrics().horizontalAdvance("n"))
            style = self.viewing.style
            self.sentence.say(breaking_between_terms(self.block.words, style, letters), style)

    def _offer_saving(self) -> None:
        offers = offers_of(self._saving, self.viewing.perform)
        below = self._offers.findChildren(QPushButton)[-1]
        drop_choices(below, offers)

    def _follow(self, link: str) -> None:
        if self.block:
            self.viewing.perform(self.block.actions[int(link)])


class NoticeView(NoticeCard):
    def __init__(self, viewing: Viewing, first: Notice) -> None:
        super().__init__()
        self._viewing, self._notice = viewing, first
        self.put_away = icon_button("close", "Put this message away", self._put_away)
        self._more = Button("", self._turn_more, "link")
        for control in (self._more, self.put_away):
            self.row.addWidget(control)
            control.hide()
        viewing.session.view_changed.connect(self._offer_more)
        viewing.results.changed.connect(self._offer_more)

    def show_block(self, notice: Notice) -> None:
        self._notice = notice
        offers = offers_of(notice.actions, self._viewing.perform)
        self.tell(notice.words, notice.level, offers, self._viewing.style)
        self._offer_more(self._viewing.item)

    def _offer_more(self, changed: ItemId) -> None:
        """Offer the notices folded behind the first, and say if one of them is a question."""
        viewing = self._viewing
        if changed != viewing.item or not (item := viewing.session.project.item(changed)):
            return
        opening = opening_notices(viewing.results.blocks_of(item.id), item)
        notices = opening[1:] if opening and opening[0].key == self._notice.key else []
        is_open = MORE_NOTICES in item.unfolded
        self._more.setVisible(bool(notices))
        asks = "\nwith a question" if any(map(is_question, notices)) else ""
        self._more.setText("Fewer ▴" if is_open else f"{len(notices)} more ▾{asks}")
        self._more.setAccessibleDescription(asks.strip())
        others = counted(len(notices), "more message")
        self._more.setAccessibleName(f"Hide {others}" if is_open else f"Show {others}")

    def _turn_more(self) -> None:
        session = self._viewing.session
        if item := session.project.item(self._viewing.item):
            session.set_view(item.id, unfolded=item.unfolded ^ {MORE_NOTICES})

    def _put_away(self) -> None:
        session = self._viewing.session
        if item := session.project.item(self._viewing.item):
            session.set_view(item.id, put_away=item.put_away | {mark_of(self._notice)})


class PendingView(Sentence):
    def __init__(self, viewing: Viewing, _first: Pending) -> None:
        super().__init__()
        self._viewing = viewing
        self.setProperty("role", "muted")

    def show_block(self, pending: Pending) -> None:
        self.say(pending.words, self._viewing.style)


class TableBlockView(_Copyable):
    def __init__(self, viewing: Viewing, _first: Table) -> None:
        super().__init__(viewing)
        self.table = TableView()
        self.table.set_zoom(viewing.zoom)
        self.table.label_of = lambda name: label_of(name, viewing.session.data)
        self._offers = OfferRow()
        self.body.addWidget(self.table)
        self.body.addWidget(self._offers)
        self.row.setContentsMargins(0, 6, 0, 2)
        self.table.selected.connect(self._select)
        self.table.acted.connect(viewing.perform)
        self.table.help_wanted.connect(viewing.explain)
        viewing.session.selection_changed.connect(self._show_selection)

    def show_block(self, table: Table) -> None:
        self.block = table
        self.table.show_table(table, self.viewing.style)
        self._offers.offer(offers_of(table.actions, self.viewing.perform))
        self._show_selection()

    def _select(self, rows: list[int]) -> None:
        self.viewing.session.select(rows, self)

    def _show_selection(self) -> None:
        self.table.set_selection(self.viewing.session.selection)
