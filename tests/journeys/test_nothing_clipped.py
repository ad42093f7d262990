"""Every picker, page and dialog on a laptop, in a wide font, where names are whole questions.

With REGDESK_PICTURES set to a folder, it runs every variant of each analysis, and keeps pictures.
"""

import importlib
import os
import pkgutil
import re
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QFont, QFontDatabase
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QDialog,
    QFileDialog,
    QLabel,
    QListWidget,
    QPushButton,
    QRadioButton,
    QTabWidget,
    QWidget,
)

import regdesk.ui
from regdesk.analyses.catalogue import ANALYSES
from regdesk.analyses.compare import Compare
from regdesk.analyses.regression import Regression
from regdesk.analyses.scope import Scope
from regdesk.analyses.validation import least_variables
from regdesk.data.cells import Cells
from regdesk.data.edits import add_computed
from regdesk.project.project import Item, Project
from regdesk.results.blocks import Fold
from regdesk.ui.output.contents import MORE_NOTICES
from regdesk.ui.output.figure_views import FigureView
from regdesk.ui.output.presentation import Presentation
from regdesk.ui.output.veil import Veil
from regdesk.ui.picker.box import Box
from tests.journeys.clipping import LAPTOP, faults_in
from tests.journeys.driver import is_in_view, unmarked
from tests.render.test_glossary import GROUP, RUNS, SEX, A, B, Y, block, study

WIDE_FONT = "DejaVu Sans"
PICTURES = os.environ.get("REGDESK_PICTURES")
QUESTION = (
    "Thinking back over the last twelve months at work, how far would you say that {} counts?"
)
ANSWER = "Mostly {}, on the days of an ordinary working week"
AGREEMENT = [
    "Strongly disagree",
    "Disagree",
    "Neither agree nor disagree",
    "Agree",
    "Strongly agree",
]
OTHER_WINDOWS = ("About", "Manual", "Present", "Enlarge", "Edit for print")
"""Commands that open a window, though their names do not end in …"""


def wordy_study():
    def wordy(column):
        named = replace(column, name=QUESTION.format(column.name.lower()))
        if not 0 < len(column.cells.words) < 5:
            return named
        entries = map(column.cells.at, range(len(column.cells)))
        return replace(named, cells=Cells.of([e and ANSWER.format(e) for e in entries]))

    return replace(data := study(), columns=tuple(map(wordy, data.columns)))


def pages():
    """The last run of each analysis, and the pages that differ most from those."""
    runs = RUNS if PICTURES else {type(run): run for run in RUNS}.values()
    model = Regression(Y, (block(A, GROUP),), predict=True)
    yield from (Item(1, run) for run in (*runs, Compare(repeated=(A, B)), model))
    yield Item(1, model, scope=Scope(by=SEX))
    yield from (Item(1, kind()) for kind in ANALYSES if kind not in set(map(type, runs)))


class Inspector:
    def __init__(self, user):
        self.user, self.faults, self.seen = user, {}, set()
        self._plotted, self._pictures, self._met = set(), 0, [user.window]

    def look_at(self, widget, where):
        self.seen.add(type(widget))
        for fault in faults_in(widget):
            self.faults.setdefault(fault, where)
        if PICTURES:
            self._pictures += 1
            name = re.sub(r"\W+", "-", where)[:40]
            widget.grab().save(str(Path(PICTURES, f"{name}-{self._pictures}.png")))

    def report(self):
        return "\n".join(f"{where}: {fault}" for fault, where in self.faults.items())

    def read_page(self, item):
        """With every section unfolded, and each kind of plot drawn once."""
        user, where = self.user, item.analysis.title
        folds = {b.key for b in user.desk.results.blocks_of(item.id) if isinstance(b, Fold)}
        user.session.set_view(item.id, unfolded=frozenset({*folds, MORE_NOTICES}))
        user.settle()
        section = user.desk.page.sections[item.id]
        for view in section.findChildren(FigureView):
            if PICTURES or (kind := tuple(view.figure.key.split()[:2])) not in self._plotted:
                self._plotted.add(PICTURES or kind)
                view.canvas.findChild(Veil).seen.emit()
        user.settle()
        self.look_at(user.desk.page.viewport() if not PICTURES else section, where)

    def read_picker(self, kind):
        """Empty, it must show every box that it asks for. Then with every group unfolded."""
        user, picker = self.user, self.user.desk.picker
        user.desk.items.add(kind())
        user.settle()
        if PICTURES:
            self.look_at(user.window, f"Empty {kind.title}")
        for box in filter(QWidget.isVisible, picker.findChildren(Box)):
            if least_variables(box.slot.declared(kind())) and not is_in_view(box):
                self.faults[f"it asks for “{box.accessibleName()}”, out of sight"] = kind.title
        for heading in picker.findChildren(QPushButton):
            if heading.property("role") == "fold" and heading.isVisible():
                heading.setChecked(True)

    def open_each(self, commands, path):
        """Carry out each command, and look over every window that comes of it."""
        meet = partial(self._meet_new_window, path)
        # A dialog runs its own event loop, so only a timer can act inside it.
        watch = QTimer(interval=5)
        watch.timeout.connect(lambda: QTimer.singleShot(0, watch, meet))
        watch.start()
        for command in commands:
            command()
            self.user.settle()
            meet()
        watch.stop()

    def _meet_new_window(self, path):
        window = next((w for w in windows_on_show() if w not in self._met), None)
        if window is None:
            return
        self._met.append(window)
        if not isinstance(window, QFileDialog):
            self._look_over(window, path)
            window.close()
        elif window.acceptMode() is QFileDialog.AcceptMode.AcceptOpen:
            self.user.answer(window, path)
        else:
            window.reject()

    def _look_over(self, window, path):
        if window.isFullScreen():  # The screen of the tests is not a laptop's.
            window.showNormal()
            window.resize(LAPTOP)
        for turn in [lambda: None, *page_turns(window)]:
            turn()
            self.user.settle()
            self.look_at(window, window.windowTitle())
        self.open_each(openers_in(window), path)


def windows_on_show():
    return [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()]


def page_turns(window):
    for tabs in window.findChildren(QTabWidget):
        yield from (lambda t=tabs, i=i: t.setCurrentIndex(i) for i in range(1, tabs.count()))
    for kinds in window.findChildren(QListWidget):
        if kinds.accessibleName() == "How to make it":
            yield from (lambda k=kinds, i=i: k.setCurrentRow(i) for i in range(1, kinds.count()))
    if isinstance(window, Presentation):
        yield from [partial(QTest.keyClick, window, Qt.Key.Key_Space)] * 5
    radios = [radio for radio in window.findChildren(QRadioButton) if radio.isVisible()]
    yield from (radio.click for radio in radios[1:2])


def opens_a_window(text):
    return text.endswith("…") or text.startswith(OTHER_WINDOWS)


def openers_in(widget):
    buttons = (b for b in widget.findChildren(QAbstractButton) if b.isVisible() and b.isEnabled())
    named = {unmarked(button.text()) or button.accessibleName(): button for button in buttons}
    return [button.click for text, button in named.items() if opens_a_window(text)]


def openers_of(menu):
    for action in menu.actions():
        if action.menu():
            yield from openers_of(action.menu())
        elif opens_a_window(unmarked(action.text())):
            yield action.trigger


def every_dialog():
    for module in pkgutil.walk_packages(regdesk.ui.__path__, "regdesk.ui."):
        for kind in vars(importlib.import_module(module.name)).values():
            is_dialog = isinstance(kind, type) and issubclass(kind, QDialog)
            if is_dialog and kind.__module__ == module.name:
                yield kind


@pytest.fixture
def inspector(qapp, start):
    if WIDE_FONT not in QFontDatabase.families():
        pytest.skip(f"{WIDE_FONT} is not installed")
    usual, wide = qapp.font(), QFont(qapp.font())
    wide.setFamily(WIDE_FONT)
    wide.setPointSizeF(9.5)
    qapp.setFont(wide)
    user = start()
    user.use_laptop()
    yield Inspector(user)
    qapp.setFont(usual)


def test_no_picker_or_page_is_cut_off(inspector):
    user, data, unfolded = inspector.user, wordy_study(), set()
    inspector.look_at(user.window, "Start")
    for item in pages():
        if (kind := type(item.analysis)) not in unfolded:
            unfolded.add(kind)
            user.session.start(Project(data))
            inspector.read_picker(kind)
        user.session.edit("Fill in", lambda _, item=item: Project(data, (item,)))
        user.session.make_current(item.id)
        user.settle()
        inspector.look_at(user.desk.picker, f"{kind.title} picker")
        inspector.read_page(item)
    assert unfolded == set(ANALYSES)
    assert not inspector.faults, inspector.report()


def test_no_view_or_dialog_is_cut_off(inspector, tmp_path):
    user, data, path = inspector.user, wordy_study(), tmp_path / f"{ANSWER.format('files')}.csv"
    answers = {QUESTION.format("pay"): AGREEMENT * 12}
    cells = {c.name: [c.text(row) for row in range(data.row_count)] for c in data.columns}
    pd.DataFrame(answers | cells).to_csv(path, index=False)
    user.open(path)
    reworded = {name.replace("acid", "acidity"): entries for name, entries in cells.items()}
    path = path.with_stem(ANSWER.format("other files"))
    pd.DataFrame(answers | reworded).to_csv(path, index=False)
    user.pick(*(entry.text for entry in user.desk.picker.variables.entries[1:3]))
    for view in ("Variables", "Output", "Data"):
        user.menu("View", view)
        inspector.look_at(user.window, view)
    user.session.edit_data("Compute", lambda data: add_computed(data, QUESTION, "1 + 1"))
    user.session.select([1])
    formula = partial(user.desk.variables.commands.edit_formula, user.session.data.columns[-1])
    inspector.open_each([formula], path)
    inspector.open_each(openers_of(user.window.menuBar()), path)
    user.menu("View", "Output")
    inspector.open_each(openers_in(user.desk), path)
    inspector.look_at(user.window, "The forms that open among the results")
    user.menu("View", "Side by side")
    inspector.look_at(user.window, "Side by side")
    unseen = [k for k in every_dialog() if not any(issubclass(s, k) for s in inspector.seen)]
    assert not inspector.faults, inspector.report()
    assert not unseen, f"No command or button that ends in … opens {unseen}."


def test_the_inspector_sees_what_is_cut_off(inspector):
    """So that the tests above cannot pass by being blind."""
    user = inspector.user
    user.click("Wellbeing study*")
    user.find("Multinomial", QPushButton).setFixedWidth(40)
    canvas = user.plot("Residuals by leverage")
    canvas.setMinimumSize(1, 1)
    canvas.parentWidget().setFixedHeight(50)
    stray = QLabel("Astray", user.desk.picker.search.parentWidget())
    stray.move(20, 60)
    stray.show()
    user.settle()
    inspector.look_at(user.window, "Spoilt")
    for fault in ("“Multinomial” shortens", "over QLabel “Astray”", "leverage” cuts off"):
        assert fault in inspector.report()
