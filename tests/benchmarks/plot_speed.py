"""Times a plot of a million points: python -m tests.benchmarks.plot_speed"""

from statistics import median
from time import process_time

import numpy as np
from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from regdesk.plots.prepared import prepare
from regdesk.plots.view import PlotView
from regdesk.results.figure import Axis, Line, Plot, Points, Rule

N = 1_000_000


def mouse(view, kind, x, y, button=Qt.MouseButton.NoButton):
    at = QPointF(x, y)
    event = QMouseEvent(kind, at, at, button, button, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(view, event)


def report(name, target, step):
    """Processor time for the step and the repaint that follows it."""
    times = []
    for turn in range(30):
        started = process_time()
        step(turn)
        QApplication.processEvents()
        times.append(1000 * (process_time() - started))
    print(f"{name:8} median {median(times):5.1f} ms, slowest {max(times):5.1f} ms, target {target}")


def main():
    _app = QApplication([])
    x, y = np.random.default_rng(0).normal(size=(2, N))
    cloud = Points(x, y, np.arange(N), abs(y) > 3, tuple(np.argsort(-abs(y))[:3].tolist()))
    plot = Plot(Axis("Predicted"), Axis("Residual"), (cloud,))
    prepare(plot)
    view = PlotView(zoomable=True)
    view.show()
    QTest.qWaitForWindowExposed(view)
    report("draw", 100, lambda _: view.show_plot(plot))
    report("hover", 5, lambda turn: mouse(view, QEvent.Type.MouseMove, 200 + 8 * turn, 180))
    half = x > 0
    report("select", 100, lambda _: view.set_selection(half))
    QTest.keyClicks(view, "++")
    mouse(view, QEvent.Type.MouseButtonPress, 200, 180, Qt.MouseButton.MiddleButton)
    report("pan", 16, lambda turn: mouse(view, QEvent.Type.MouseMove, 210 + 5 * turn, 180))

    mouse(view, QEvent.Type.MouseButtonRelease, 200, 180, Qt.MouseButton.MiddleButton)
    view.set_selection(half[:0])
    few = Points(x[:1000], y[:1000], np.arange(1000), abs(y[:1000]) > 3, (0, 1, 2))
    rules = (Rule(at, dashed=True, name=f"±{abs(at)}") for at in (-3, -2.5, 2.5, 3))
    trend = Line(np.linspace(-3, 3), np.sin(np.linspace(-3, 3)) / 9, name="Trend")
    small = Plot(Axis("Fitted"), Axis("Residual"), (*rules, few, trend))
    view.resize(290, 200)
    report("1,000", 20, lambda _: view.show_plot(small))


if __name__ == "__main__":
    main()
