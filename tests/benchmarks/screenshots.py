"""Works through the tutorial in the real window, and saves the manual's screenshots.

xvfb-run -s "-screen 0 1366x768x24" python -m tests.benchmarks.screenshots
"""

import tempfile
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from regdesk.bundled import resource
from regdesk.ui.app import open_window
from tests.journeys.driver import Clock, Driver
from tests.plots.places import place_of


def shoot(user, name, key=None):
    """With the block of this key at the top of the page, if one is given."""
    if key:
        user.desk.page.scroll_to(user.session.current, key)
    user.settle()
    user.qtbot.wait(300)
    user.window.grab().save(str(resource("manual", "images", f"window-{name}.png")))


def tutorial(user):
    user.open(resource("samples", "study.xlsx"))
    shoot(user, "data")
    user.pick("Wellbeing", "Age", "Sleep (hours)")
    user.click("Block")
    user.pick("Stress", "Therapy")
    user.desk.picker.variables.clearSelection()
    shoot(user, "results")
    plot = user.plot("Cook")
    panel = next(key for key, view in user.views.items() if view.isAncestorOf(plot))
    user.click_at(plot, place_of(plot, 41))
    shoot(user, "plots", panel)
    user.click("Compare without these cases")
    shoot(user, "compare")
    user.click("Clear the selection")
    user.click("Predict…")
    for name, value in (("Age", "30"), ("Sleep (hours)", "7"), ("Stress", "20")):
        user.type_into(name, value, within=user.desk.page)
    user.choose_from("Therapy", "CBT")
    shoot(user, "prediction", "prediction form")


def main():
    app = QApplication([])
    app.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    with tempfile.TemporaryDirectory() as folder:
        window = open_window(app, Path(folder))
        window.show()
        tutorial(Driver(Clock(), window))
        window.close_without_asking()


if __name__ == "__main__":
    main()
