import gc
import logging

import pytest
from PySide6.QtCore import QEvent, Qt

from regdesk.bundled import resource
from regdesk.ui.app import open_window
from tests.journeys.driver import Driver


@pytest.fixture
def start(qapp, qtbot, tmp_path, caplog):
    """Starts the program, as often as a test likes, and fails the test on any logged error."""
    qapp.setAttribute(Qt.ApplicationAttribute.AA_DontUseNativeDialogs)
    windows = []

    def started():
        windows.append(window := open_window(qapp, tmp_path / "settings"))
        window.show()
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow)
        return Driver(qtbot, window)

    yield started
    for window in windows:
        window.close_without_asking()
        window.deleteLater()
    qapp.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    assert not [r for r in caplog.get_records("call") if r.levelno >= logging.ERROR]


@pytest.fixture
def user(start):
    """Somebody at the start screen."""
    return start()


@pytest.fixture
def study(user):
    """Somebody who has just opened the wellbeing study."""
    user.open(resource("samples", "study.xlsx"))
    return user
