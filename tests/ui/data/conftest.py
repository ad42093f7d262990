import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from tests.ui.data.sheet import Sheet


@pytest.fixture
def sheet(qtbot):
    sheet = Sheet(qtbot)
    sheet.show()
    sheet.activateWindow()
    qtbot.waitUntil(sheet.isActiveWindow)
    sheet.view.setFocus()
    yield sheet
    sheet.worker.shut_down()
    sheet.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
