"""Times the real window: xvfb-run python -m tests.benchmarks.window_speed [PART...]

A stall is the longest gap between the ticks of a 2 ms timer on the window's thread. It is given
by the clock, and in that thread's processor time, which a busy machine does not lengthen.
"""

import gc
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QAction
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from shiboken6 import isValid

from regdesk.analyses.regression import Regression
from regdesk.data.edits import exclude_rows
from regdesk.files.reading import read_file
from regdesk.models.terms import Term, TermBlock
from regdesk.project.project import Item, Project
from regdesk.results.actions import ExtendFile, SaveColumns
from regdesk.ui.app import open_window, warm_up
from regdesk.ui.desk import DATA, OUTPUT, VARIABLES
from regdesk.ui.output.offers import Offers
from tests.benchmarks.big_files import big_file, names
from tests.benchmarks.sweep import JOBS, project_for
from tests.benchmarks.untidy_study import Shape, study_file
from tests.journeys.driver import Clock, Driver, unmarked
from tests.journeys.test_nothing_clipped import opens_a_window, windows_on_show

FIRST_PAINT = """
import os, sys
from PySide6.QtWidgets import QMainWindow
QMainWindow.paintEvent = lambda *_: os._exit(0)
from regdesk.cli import main
main([])
"""


@contextmanager
def watched(user, name):
    ticks = [(time.perf_counter(), time.thread_time())]
    timer = QTimer(interval=2)
    timer.timeout.connect(lambda: ticks.append((time.perf_counter(), time.thread_time())))
    timer.start()
    yield
    user.settle()
    timer.stop()
    wall, cpu = 1000 * np.diff(ticks, axis=0).max(axis=0)
    took = ticks[-1][0] - ticks[0][0]
    print(f"{name:44} {took:6.2f} s, longest stall {wall:4.0f} ms ({cpu:.0f} of CPU)", flush=True)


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

    def until_shown(turn):
        fit(user, names(19 + turn % 2))
        while user.window._results.is_stale(user.session.current):
            QApplication.processEvents()
            time.sleep(0.001)

    repeated(user, name, until_shown)
    repeated(
        user,
        "  with its advice and plots",
        lambda turn: fit(user, names(20 - turn % 2)),
        settle=True,
    )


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


def many(user, _folder):
    """Until the analysis in view is on the page. The others follow unseen."""
    data = read_file(big_file(1000)).data
    ids = [data.named(name).id for name in names()]

    def current_is_shown():
        current, page = user.session.current, user.desk.page
        return not (user.desk.results.is_stale(current) or current in page.unfinished)

    def timed(name, step):
        with watched(user, f"  all of them, after: {name}"):
            started = time.perf_counter()
            step()
            user.qtbot.waitUntil(current_is_shown)
            print(f"{name:44} {1000 * (time.perf_counter() - started):6.0f} ms", flush=True)

    for count in (5, 50):
        blocks = ((TermBlock(tuple(Term((c,)) for c in ids[n % 15 :][:5])),) for n in range(count))
        items = (Item(n, Regression(data.named("y").id, b)) for n, b in enumerate(blocks, 1))
        project, bar = Project(data, tuple(items)), user.desk.page.verticalScrollBar()
        timed(f"Open {count} analyses", partial(user.window.document.begin, project))
        exclude = partial(exclude_rows, rows=[3])
        timed("Exclude a case", partial(user.session.edit_data, "Exclude", exclude))
        repeated(user, "Scroll a page", lambda turn, bar=bar: bar.setValue(600 * (turn + 1)))


def cancelling(user, folder):
    """From the press of Cancel until the worker has stopped."""
    load(user, file := big_file(1_000_000))
    fit(user, names(), predict=True)
    user.settle()
    jobs, offered = user.window.worker.jobs, user.desk.findChild(Offers)

    def cancel(name, share):
        user.qtbot.waitUntil(lambda: jobs[0].share >= share)
        started = time.perf_counter()
        user.window.worker.cancel_all()
        user.qtbot.waitUntil(lambda: not jobs)
        print(f"{f'Cancel {name} at {share:.0%}':44} {time.perf_counter() - started:6.2f} s")

    blocks = user.desk.results.blocks_of(user.session.current)
    offers = [action for block in blocks for action in getattr(block, "actions", ())]
    saving = [action for action in offers if isinstance(action, SaveColumns)][-1]
    extending = next(action for action in offers if isinstance(action, ExtendFile))
    for share in (0.05, 0.4, 0.8):
        offered.perform(user.session.current, saving)
        cancel("saving columns", share)
    for number, share in enumerate((0.1, 0.29, 0.35, 0.49, 0.7)):
        with user.answering(file, folder / f"predicted {number}.csv"):
            offered.perform(user.session.current, extending)
            cancel("predicting a file", share)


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


def chapter_of(count):
    """So many analyses of every kind, on an untidy file."""
    data = read_file(study_file(Shape())).data
    jobs = [job for job in JOBS if "imputed" not in job]
    chosen = (project_for(jobs[n * len(jobs) // count], Shape(), data) for n in range(count))
    return Project(data, tuple(replace(p.items[0], id=n) for n, p in enumerate(chosen, 1)))


def chapter(user, folder):
    """What one does around fifty analyses, before reading them all and after."""
    project, bar = chapter_of(50), user.desk.page.verticalScrollBar()
    with watched(user, "Open 50 analyses of every kind"):
        user.window.document.begin(project)
    around_the_results(user, folder / "unread.regdesk")
    with watched(user, "Scroll through them all"):
        while bar.value() < bar.maximum():
            bar.setValue(bar.value() + bar.pageStep())
            user.settle()
    with watched(user, "  Rest, while the garbage is collected"):
        user.qtbot.wait(2000)
    around_the_results(user, folder / "read.regdesk")
    with watched(user, "Open other work in their place"):
        user.window.document.begin(replace(project, items=project.items[:1]))


def around_the_results(user, path):
    preferences, exclude = user.window.preferences, partial(exclude_rows, rows=[3])
    steps = {
        "Dark theme": partial(preferences.set, "theme", "dark"),
        "Light theme": partial(preferences.set, "theme", "light"),
        "APA tables": partial(preferences.set, "look", "apa"),
        "SPSS tables": partial(preferences.set, "look", "spss"),
        "Narrow the window": partial(user.window.resize, 1100, 705),
        "Widen it": partial(user.window.resize, 1366, 705),
        "Exclude a case": partial(user.session.edit_data, "Exclude", exclude),
        "Undo": user.session.undo,
        "Turn to the data": partial(user.desk.turn_to, DATA),
        "Turn to the results": partial(user.desk.turn_to, OUTPUT),
    }
    for name, step in steps.items():
        with watched(user, f"  {name}"):
            step()
    with watched(user, "  Save as"), user.answering(path):
        user.window.document.save_as()
    with watched(user, "  Save"):
        user.window.document.save()


def dialogs(user, _folder, rows=1000):
    """Every command that opens a window, until that has settled and is closed again."""
    load(user, study_file(Shape(rows)))
    user.settle()
    user.window.document.begin(project_for("regression", Shape(rows), user.session.data))
    user.settle()

    def close():
        for window in windows_on_show():
            if window is not user.window:
                user.settle()
                window.close()

    for view in (VARIABLES, DATA, OUTPUT):
        with watched(user, f"Turn to {user.desk.tabs.tabText(view)}, {rows:,} rows"):
            user.desk.turn_to(view)
    actions = {unmarked(a.text()): a for a in reversed(user.window.findChildren(QAction))}
    for name, action in reversed(actions.items()):
        if isValid(action) and action.isEnabled() and opens_a_window(name):
            with watched(user, f"  {name}"):
                QTimer.singleShot(300, close)
                action.trigger()
                user.qtbot.wait(350)


def big_dialogs(user, folder):
    dialogs(user, folder, 1_000_000)


@contextmanager
def real_window():
    app = QApplication([])
    app.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    with tempfile.TemporaryDirectory() as folder:
        window = open_window(app, Path(folder))
        window.show()
        warm_up(window)
        user = Driver(Clock(), window)
        user.use_laptop()
        user.qtbot.wait(5000)  # The analyses load while the window is idle.
        yield user, Path(folder)
        window.close_without_asking()


def main():
    parts = (start, small, memory, wide, many, chapter, dialogs)
    parts += (cancelling, million, messy, big_dialogs)
    by_name = {part.__name__: part for part in parts}
    with real_window() as (user, folder):
        for name in sys.argv[1:] or by_name:
            by_name[name](user, folder)


if __name__ == "__main__":
    main()
