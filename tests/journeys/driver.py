"""Works the real window as a user would, and counts the steps that it takes."""

from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEventLoop, QPoint, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QFileDialog,
    QLabel,
    QLineEdit,
    QRadioButton,
    QScrollArea,
    QWidget,
)

from regdesk.render.json import report_json
from regdesk.render.style import Style
from regdesk.render.text import report_text
from regdesk.results.blocks import Report, figures_in
from regdesk.ui.output.contents import locate
from regdesk.ui.output.figure_views import FigureView
from regdesk.ui.picker.box import Box

LEFT = Qt.MouseButton.LeftButton
_LONGEST_CLOSING_MS = 60_000


def unmarked(text):
    return text.replace("&&", "\0").replace("&", "").replace("\0", "&").strip()


def is_in_view(widget):
    return widget.visibleRegion().boundingRect() == widget.rect()


class Clock:
    """Stands in for qtbot in scripts that run without pytest."""

    def wait(self, milliseconds):
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def waitUntil(self, holds, timeout=None):
        while not holds():
            self.wait(4)


class Driver:
    def __init__(self, qtbot, window):
        self.qtbot, self.window, self.steps = qtbot, window, 0
        self.desk, self.session = window.desk, window.session

    @property
    def is_busy(self):
        return bool(self.window.worker.jobs or self.desk.page.unfinished)

    def settle(self):
        """Wait until nothing is being computed, built or laid out."""
        quiet = 0
        while quiet < 3:
            self.qtbot.waitUntil(lambda: not self.is_busy, timeout=120_000)
            self.qtbot.wait(5)
            quiet = 0 if self.is_busy else quiet + 1

    def use_laptop(self):
        """What a title bar and a task bar leave of 1366 × 768."""
        self.window.resize(1366, 705)
        self.settle()

    # Finding things

    def find(self, name, kind=QWidget, within=None):
        """The first visible widget with this text or accessible name. A name may end in *."""

        def matches(text):
            return text.startswith(name[:-1]) if name.endswith("*") else text == name

        for widget in (within or self.window).findChildren(kind):
            text = unmarked(widget.text()) if isinstance(widget, QAbstractButton) else ""
            if widget.isVisible() and (matches(text) or matches(widget.accessibleName())):
                return widget
        raise AssertionError(f"nothing visible is called {name!r}")

    def reveal(self, widget):
        parent = widget.parentWidget()
        while parent:
            if isinstance(parent, QScrollArea):
                parent.ensureWidgetVisible(widget)
            parent = parent.parentWidget()
        self.settle()
        return widget

    @property
    def views(self):
        return self.desk.page.sections[self.session.current].views

    def view(self, key):
        """The widget of the current analysis's block with this key, scrolled into view."""
        self._unfold_to(key)
        return self.reveal(self.views[key])

    def _unfold_to(self, key):
        blocks = self.desk.results.blocks_of(self.session.current)
        if locate(blocks, key)[1] not in self.views:
            self.desk.page.scroll_to(self.session.current, key)
            self.settle()

    def plot(self, title):
        """The PlotView of the current analysis's figure whose title starts so."""
        every = figures_in(self.desk.results.blocks_of(self.session.current))
        self._unfold_to(next(f.key for f in every if f.title.startswith(title)))
        figures = self.desk.page.sections[self.session.current].findChildren(FigureView)
        figure = next(f for f in figures if f.isVisible() and f.figure.title.startswith(title))
        return self.reveal(figure).canvas.view

    # Steps

    def click(self, name, within=None):
        target = self.reveal(self.find(name, QAbstractButton, within))
        assert target.isEnabled(), f"{name} is disabled"
        self.click_at(target, QPoint(8, target.height() // 2))

    def click_at(self, widget, point):
        self.steps += 1
        QTest.mouseClick(widget, LEFT, pos=point)
        self.settle()

    def click_in_outline(self, text):
        outline = self.desk.outline
        if outline.is_folded:
            self.click("Unfold the outline")
        (line,) = outline.findItems(text, Qt.MatchFlag.MatchRecursive)
        self.click_at(outline.viewport(), outline.visualItemRect(line).center())

    def type_into(self, name, text, within=None):
        self.steps += 1
        entry = self.reveal(self.find(name, QLineEdit, within))
        entry.setFocus()
        entry.selectAll()
        QTest.keyClicks(entry, text)
        QTest.keyClick(entry, Qt.Key.Key_Return)
        self.settle()

    def choose_from(self, name, text):
        """From a list that drops down, or a row of radio buttons."""
        fields = self.window.findChildren(QWidget)
        rows = (f for f in fields if f.accessibleName() == name and f.findChild(QRadioButton))
        if row := next((each for each in rows if each.isVisible()), None):
            self.click(text, within=row)
            return
        box = self.reveal(self.find(name, QComboBox))
        self.click_at(box, QPoint(10, 10))
        self.qtbot.wait(500)  # a list ignores a click that comes as fast as a double-click
        line = box.view().visualRect(box.model().index(box.findText(text), 0))
        self.click_at(box.view().viewport(), line.center())

    def press(self, keys):
        self.steps += 1
        QTest.keySequence(QApplication.focusWidget() or self.window, keys)
        self.settle()

    def menu(self, *path):
        """Click down through the menu bar, as in menu("View", "Table style", "APA")."""
        self.choose(*path, menu=self.window.menuBar())

    def add(self, title):
        self.menu("Analyse", title)
        self._hand_back_keyboard()

    def unfold(self, *titles):
        for title in titles:
            self.click(title, within=self.desk.page)

    def choose(self, *path, menu=None):
        """Click down through the menu that is open. Each name is the start of an entry's text."""
        menu = menu or QApplication.activePopupWidget()
        for name in path:
            action = next(a for a in menu.actions() if unmarked(a.text()).startswith(name))
            assert action.isEnabled(), f"{name} is disabled"
            self.steps += 1
            QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
            if menu := action.menu():
                self.qtbot.waitUntil(menu.isVisible)
        self.settle()

    def pick(self, *names, into=None):
        """Double-click variables; or, given a box's title, click each and then the box's arrow."""
        variables = self.desk.picker.variables
        for name in names:
            item = variables.findItems(name, Qt.MatchFlag.MatchExactly)[0]
            variables.scrollToItem(item)
            point = variables.visualItemRect(item).center()
            self.click_at(variables.viewport(), point)
            if into:
                self.click(f"Put into {into}")
            else:
                QTest.mouseDClick(variables.viewport(), LEFT, pos=point)
                self.settle()

    @contextmanager
    def answering(self, *answers):
        """Within the block, each answer in turn is called with the next modal dialog to appear.

        A text clicks the dialog's button of that name, and a path is typed into a file dialog.
        """
        waiting, seen, failures = list(answers), [], []

        def look():
            dialog = QApplication.activeModalWidget()
            if dialog is None or dialog in seen:
                return
            seen.append(dialog)
            try:
                self.answer(dialog, waiting.pop(0))
            except Exception as failure:
                failure.add_note(f"In the dialog {dialog.windowTitle()!r}: {self.said(dialog)}")
                failures.append(failure)
                dialog.reject()
            QTimer.singleShot(_LONGEST_CLOSING_MS, timer, partial(give_up, dialog))

        def give_up(dialog):
            """A dialog that its answer did not close would hang the whole run."""
            if dialog is QApplication.activeModalWidget():
                failures.append(AssertionError(f"{dialog.windowTitle()!r} stayed open"))
                dialog.reject()

        # Each look is a timer of its own, since a timer cannot fire again while it is answering.
        timer = QTimer(interval=10)
        timer.timeout.connect(lambda: QTimer.singleShot(0, timer, look))
        timer.start()
        try:
            yield
            self.qtbot.waitUntil(lambda: not waiting, timeout=20_000)
            self.settle()
        finally:
            timer.stop()
        self._hand_back_keyboard()
        if failures:
            raise failures[0]

    def _hand_back_keyboard(self):
        """With no window manager, nothing else does."""
        self.window.activateWindow()
        self.settle()

    def answer(self, dialog, answer):
        if callable(answer):
            answer(dialog)
            return
        self.steps += 1
        if isinstance(dialog, QFileDialog) or isinstance(answer, Path):
            # Typing would let go of a file that has the proposed name, which otherwise wins.
            dialog.findChild(QAbstractItemView, "listView").clearSelection()
            entry = dialog.findChild(QLineEdit, "fileNameEdit")
            entry.setText(str(answer))
            QTest.keyClick(entry, Qt.Key.Key_Return)
        else:
            target = self.find(answer, QAbstractButton, dialog)
            if not target.isEnabled():
                self.settle()
            QTest.mouseClick(target, LEFT, pos=QPoint(8, target.height() // 2))

    def open(self, path):
        with self.answering(path):
            self.click("Open")

    def export(self, path, *choices):
        """Export, click each of the choices, such as "Full output", and save."""

        def choose(dialog):
            for name in (*choices, "Save as…"):
                self.answer(dialog, name)

        with self.answering(choose, path):
            self.click("Export")

    # Reading

    @property
    def report(self):
        """The current analysis's results, as they stand on the page."""
        return Report((self.desk.results.section(self.session.current_item),))

    @property
    def text(self):
        return " ".join(report_text(self.report, Style()).split())

    def cell(self, title, labels, heading):
        table = next(t for t in report_json(self.report)["tables"] if t["title"] == title)
        return next(r for r in table["rows"] if "|".join(r["labels"]) == labels)["cells"][heading]

    def box(self, title):
        return [entry.text for entry in self.find(title, Box).entries]

    def said(self, within=None):
        """The words of every visible label."""
        labels = (within or self.window).findChildren(QLabel)
        return " ".join(label.text() for label in labels if label.isVisible())
