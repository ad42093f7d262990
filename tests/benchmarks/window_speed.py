"""Times the real window: xvfb-run python -m tests.benchmarks.window_speed [PART...]

A stall is the longest gap between the ticks of a 2 ms timer on the window's thread.
"""

import gc
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from statistics import median

from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from regdesk.analyses.option import Term, TermBlock
from regdesk.analyses.regression import Regression
from regdesk.ui.app import open_window, warm_up
from regdesk.ui.desk import DATA, OUTPUT
from tests.benchmarks.big_files import big_file, names
from tests.journeys.driver import Clock, Driver

FIRST_PAINT = """
import os, sys
from PySide6.QtWidgets import QMainWindow
QMainWindow.paintEvent = lambda *_: os._exit(0)
from regdesk.cli import main
main([])
"""


@contextmanager
def watched(user, name):
    ticks = [time.perf_counter()]
    timer = QTimer(interval=2)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    yield
    user.settle()
    timer.stop()
    stall = max(later - earlier for earlier, later in pairwise(ticks))
    print(
        f"{name:44} {ticks[-1] - ticks[0]:6.2f} s, longest stall {1000 * stall:4.0f} ms", flush=True
    )


def repeated(user, name, step, settle=False):
    times = []
    for turn in range(9):
        started = time.perf_counter()
        step(turn)
        user.settle() if settle else QApplication.processEvents()
        times.append(1000 * (time.perf_counter() - started))
        user.settle()
    print(f"{name:44} {median(times):6.0f} ms", flush=True)


def load(user, file):
    with user.answering(*["Don't save"] * user.window.document.is_unsaved):
        user.window.opening.open(file)


def fit(user, predictors, **options):
    data = user.session.data
    terms = tuple(Term((data.named(name).id,)) for name in predictors)
    model = Regression(dependent=data.named("y").id, blocks=(TermBlock(terms),), **options)
    user.session.edit_analysis("Fit", model)
    user.desk.turn_to(OUTPUT)


def change_of_model(user, name):
    fit(user, names())
    user.settle()
    repeated(user, name, lambda turn: fit(user, names(19 + turn % 2)), settle=True)


def start(_user, _folder):
    times = []
    for _ in range(5):
        started = time.perf_counter()
        subprocess.run([sys.executable, "-c", FIRST_PAINT], check=True)
        times.append(time.perf_counter() - started)
    print(f"{'Start to a painted window':44} {median(times):6.2f} s")


def small(user, _folder):
    load(user, big_file(1000))
    change_of_model(user, "Change of model, 1,000 rows")


def million(user, folder, messy=False):
    file, grid = big_file(1_000_000, messy=messy), user.desk.grid
    with watched(user, "Open a million rows" + ", messy" * messy):
        load(user, file)
    bar = grid.view.verticalScrollBar()
    repeated(user, "Grid: scroll a page", lambda turn: bar.setValue(30 * (turn + 1)))
    repeated(
        user, "Grid: select all", lambda _: (grid.view.clearSelection(), grid.view.selectAll())
    )
    grid.view.setCurrentIndex(grid.view.model().index(5, 2))
    grid.view.setFocus()

    def edit(turn):
        QTest.keyClick(grid.view, str(turn))
        QTest.keyClick(user.window.focusWidget(), Qt.Key.Key_Return)

    repeated(user, "Grid: edit a cell", edit)
    with watched(user, "Sort"):
        grid.sort(user.session.data.columns[0].id, descending=True)
    with watched(user, "Fit"):
        fit(user, names())
    change_of_model(user, "Change of model")
    with watched(user, "Draw the four plots"):
        user.plot("Cook")
    with watched(user, "Recovery save"):
        user.window.recovering.timer.start(0)
        user.qtbot.wait(10)
        user.qtbot.waitUntil(lambda: not user.window.recovering.worker.jobs)
    user.window.recovering.timer.setInterval(10_000)
    user.settle()
    with watched(user, "Save"), user.answering(folder / f"{messy}work.regdesk"):
        user.click("Save")
    with watched(user, "Export"):
        user.export(folder / f"{messy}report.docx", "Full output")
    fit(user, names(), bootstrap=True)
    user.qtbot.wait(2500)
    with watched(user, "Cancel a bootstrap"):
        user.window.worker.cancel_all()


def messy(user, folder):
    million(user, folder, messy=True)


def wide(user, _folder):
    file = big_file(1000, 2000)
    with watched(user, "Open 2,000 columns"):
        load(user, file)
    search = user.desk.picker.search
    repeated(user, "Search the picker", lambda turn: search.setText(f"x{turn}" * (turn % 2)))
    search.clear()
    fit(user, names(3))
    repeated(user, "Pick among 2,000", lambda turn: user.pick(f"x{1990 + turn}"))
    user.desk.turn_to(DATA)


def memory(user, _folder):
    load(user, big_file(10_000, 5))
    fit(user, names(5))
    user.settle()
    for change in range(501):
        if change % 100 == 0:
            gc.collect()
            pages = int(Path("/proc/self/statm").read_text().split()[1])
            print(
                f"{f'Memory after {change} changes of model':44} {pages / 256:6.0f} MiB", flush=True
            )
        fit(user, names(1 + change % 5), plot_partial=change % 7 == 0)
        user.settle()
        user.plot("Cook")


def main():
    app = QApplication([])
    app.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    parts = {part.__name__: part for part in (start, small, memory, wide, million, messy)}
    with tempfile.TemporaryDirectory() as folder:
        window = open_window(app, Path(folder))
        window.show()
        warm_up(window)
        user = Driver(Clock(), window)
        user.settle()
        for name in sys.argv[1:] or parts:
            parts[name](user, Path(folder))
        window.close_without_asking()


if __name__ == "__main__":
    main()
