from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QHBoxLayout, QLineEdit, QWidget

from regdesk.project.project import Project
from regdesk.ui.data.commands import DataCommands
from regdesk.ui.data.grid import DataGrid
from regdesk.ui.data.variables import VariablesView
from regdesk.ui.state.session import Session
from regdesk.ui.state.worker import Worker
from tests.contents import table
from tests.journeys.driver import unmarked

LEFT = Qt.MouseButton.LeftButton
PLAIN = Qt.KeyboardModifier.NoModifier


class Sheet(QWidget):
    """The Data and Variables views in a window of their own, with a hand to work them."""

    def __init__(self, qtbot):
        super().__init__()
        self.qtbot, self.messages = qtbot, []
        self.session, self.worker = Session(self), Worker(self)
        self.grid = DataGrid(self.session, self.worker)
        self.variables = VariablesView(self.session, self.worker)
        self.commands = DataCommands(self.session, self.worker, self.grid, self, self.variables)
        self.view, self.elsewhere = self.grid.view, QLineEdit()
        layout = QHBoxLayout(self)
        for widget in (self.grid, self.variables, self.elsewhere):
            layout.addWidget(widget, widget is not self.elsewhere)
        self.variables.hide()
        self.session.refused.connect(self.messages.append)
        self.session.informed.connect(self.messages.append)
        self.resize(1200, 600)

    @property
    def table(self):
        return table(self.session.data)

    def start(self, data, *items):
        self.session.start(Project(data, items))

    def settle(self):
        self.qtbot.waitUntil(lambda: not self.worker.jobs, timeout=60_000)
        QApplication.processEvents()

    def click(self, line, place, keys=PLAIN):
        point = self.view.visualRect(self.view.sheet.index(line, place)).center()
        QTest.mouseClick(self.view.viewport(), LEFT, keys, point)

    def click_header(self, header, section, keys=PLAIN):
        point, along = header.rect().center(), header.sectionViewportPosition(section) + 10
        (point.setX if header is self.view.headings else point.setY)(along)
        QTest.mouseClick(header.viewport(), LEFT, keys, point)

    def type(self, text):
        keys = {"\t": Qt.Key.Key_Tab, "\n": Qt.Key.Key_Return}
        for character in text:
            QTest.keyClick(QApplication.focusWidget(), keys.get(character, character))

    def press(self, *keys):
        for each in keys:
            QTest.keySequence(QApplication.focusWidget(), each)

    def command(self, name):
        actions = filter(None, (*self.commands.edit_actions, *self.commands.data_actions))
        action = next(action for action in actions if unmarked(action.text()).startswith(name))
        assert action.isEnabled()
        action.trigger()
        self.settle()

    def dialog(self):
        [dialog] = [each for each in self.findChildren(QDialog) if each.isVisible()]
        dialog.activateWindow()
        self.qtbot.waitUntil(dialog.isActiveWindow)
        return dialog
