"""The main window: it makes the parts, and shows the start screen or the desk."""

from pathlib import Path

from PySide6.QtCore import QEventLoop, QRect, QSize, Qt, Signal
from PySide6.QtGui import (
    QCloseEvent,
    QDragEnterEvent,
    QDropEvent,
    QKeyEvent,
    QKeySequence,
    QSessionManager,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QMainWindow,
    QStackedWidget,
    QWidget,
)

from regdesk.project.recovery import Recovery
from regdesk.results.blocks import Level
from regdesk.ui.filing.document import Document
from regdesk.ui.filing.exercise import Exercise
from regdesk.ui.filing.exporting import Exporting
from regdesk.ui.filing.opening import Opening
from regdesk.ui.filing.recovering import Recovering
from regdesk.ui.help.manual import Manual
from regdesk.ui.help.methods import MethodOpener
from regdesk.ui.output.items import ItemCommands
from regdesk.ui.shell.banner import Banner
from regdesk.ui.shell.menus import Menus
from regdesk.ui.shell.shortcuts import ShortcutKeeper
from regdesk.ui.shell.start_screen import StartScreen
from regdesk.ui.shell.status import StatusBar
from regdesk.ui.shell.tab_order import pass_focus
from regdesk.ui.state.preferences import Preferences
from regdesk.ui.state.results import Results
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Worker
from regdesk.ui.widgets.icons import icon
from regdesk.ui.widgets.keys import ENTER_KEYS
from regdesk.ui.widgets.layouts import Grow, vbox

_LAPTOP, _LARGEST = QSize(1366, 740), QSize(1900, 1200)
_SHARE_OF_SCREEN = 0.9


class Window(QMainWindow):
    system_theme_changed = Signal()

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.preferences = preferences
        self.session = session = Session(self)
        self.worker = worker = Worker(self)
        self.banner = banner = Banner(session)
        self.document = document = Document(session, worker, preferences, self)
        self.opening = Opening(session, worker, preferences, document, banner, self)
        self._results = results = Results(session, worker, preferences)
        self._items = ItemCommands(session, preferences, self)
        self.methods = MethodOpener(
            session, results, self._items, banner, self.opening.plan_study, self
        )
        self.manual = Manual(session, self, self.methods)
        self.exporting = Exporting(session, worker, preferences, results, document, banner, self)
        recovery = Recovery(preferences.folder / "recovery")
        self.recovering = Recovering(recovery, session, document, self.opening, banner)
        self.start_screen = StartScreen(self.opening, preferences, self.manual.tutorial)
        self._may_close = False
        self._lay_out()
        self.menus = Menus(self, session, preferences, self._items, self.manual, self.methods)
        self.exercise = exercise = Exercise(session, worker, preferences, document, self)
        self.menus.fill(document, self.opening, self.exporting, exercise)
        document.changed.connect(self._show_title)
        ShortcutKeeper(self)
        self._look_for_course_data()

    def add_desk(self) -> None:
        """Call this before any work is opened. It comes late so that the window paints sooner."""
        from regdesk.ui.desk import Desk

        self.desk = desk = Desk(
            self.session,
            self.worker,
            self.preferences,
            self._results,
            self._items,
            self.manual.explain,
        )
        self._screens.addWidget(desk)
        self.menus.add_desk(desk)
        self._status.filter_clicked.connect(desk.data_commands.cases.edit_filter)
        self._status.weight_clicked.connect(desk.data_commands.cases.weight.trigger)
        self._status.design_clicked.connect(desk.data_commands.design.trigger)
        self.session.opened.connect(self._show_desk)
        self.exporting.offered.connect(desk.perform)
        self.methods.box_wanted.connect(desk.picker.editor.aim_at)
        desk.grid.table_pasted.connect(self.opening.paste)
        desk.headings.taken.connect(lambda news: self.banner.tell("headings", news, Level.INFO))
        self.session.opened.connect(lambda: self.banner.dismiss("headings"))

    def suit_screen(self, room: QRect) -> None:
        """Fill a laptop's screen, and take the middle of a larger one."""
        place = QRect(room.topLeft(), (room.size() * _SHARE_OF_SCREEN).boundedTo(_LARGEST))
        place.moveCenter(room.center())
        self.setGeometry(place)
        if place.size().boundedTo(_LAPTOP) != _LAPTOP:
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def _look_for_course_data(self) -> None:
        # On the worker, since the folder is usually on a network share that may be slow.
        if folder := self.preferences.site.course_folder:
            offer, refused = self.start_screen.offer_course_data, self.session.refused.emit
            self.worker.submit("", lambda _: list(folder.glob("*")), offer, refused)

    def _lay_out(self) -> None:
        self.setWindowTitle("RegDesk")
        self.setWindowIcon(icon("regdesk"))
        self.setAcceptDrops(True)
        self._status = StatusBar(self.session, self.worker)
        self.setStatusBar(self._status)
        self._screens = QStackedWidget()
        self._screens.addWidget(self.start_screen)
        self.setCentralWidget(middle := QWidget())
        vbox(Grow(self._screens), self.banner, on=middle, margins=0, spacing=0)
        self.resize(_LAPTOP)

    def _show_desk(self) -> None:
        self._screens.setCurrentWidget(self.desk)
        self.desk.picker.search.setFocus()

    def _show_title(self) -> None:
        # Qt puts the unsaved mark where [*] stands, and reads [*][*] as the text itself.
        name = self.document.name.replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] – RegDesk")
        self.setWindowModified(self.document.is_unsaved)

    def focusNextPrevChild(self, forward: bool) -> bool:
        return pass_focus(self, forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in ENTER_KEYS
        if event.matches(QKeySequence.StandardKey.Paste) and self.start_screen.isVisible():
            self.opening.paste()
        elif event.matches(QKeySequence.StandardKey.Cancel):
            self.session.select([])
        elif is_enter and isinstance(button := self.focusWidget(), QAbstractButton):
            button.click()
        else:
            super().keyPressEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(any(url.isLocalFile() for url in event.mimeData().urls()))

    def dropEvent(self, event: QDropEvent) -> None:
        files = [url.toLocalFile() for url in event.mimeData().urls() if url.isLocalFile()]
        self.opening.open(Path(files[0]))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self._may_close:
            self.document.when_safe(self.close_without_asking)
        event.setAccepted(self._may_close)
        if self._may_close:
            self.worker.shut_down()
            self.recovering.finish()

    def before_signing_out(self, manager: QSessionManager) -> None:
        """The system ends the program once this returns, so it waits for any saving."""
        safe: list[bool] = []
        may_ask = manager.allowsInteraction()
        self._wait_until_settled()
        if may_ask:
            self.document.when_safe(lambda: safe.append(True))
            self._wait_until_settled()
        if safe:
            self.recovering.forget()
        elif may_ask:
            manager.cancel()
        else:
            self.recovering.keep_now()

    def _wait_until_settled(self) -> None:
        self.session.typing_must_end.emit()
        while not self.session.is_settled:
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)

    def close_without_asking(self) -> None:
        self._may_close = True
        self.close()
