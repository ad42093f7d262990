from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from regdesk.ui.widgets.notices import OfferRow

LEFT = Qt.MouseButton.LeftButton


def test_a_click_on_a_withdrawn_offer_does_not_take_up_the_next(qtbot):
    taken, row = [], OfferRow()
    qtbot.addWidget(row)
    row.offer([("Compare", lambda: taken.append("Compare"))])
    withdrawn = row.findChild(QPushButton)
    QTest.mouseClick(withdrawn, LEFT)
    assert taken == ["Compare"]

    row.offer([("Exclude", lambda: taken.append("Exclude"))])
    QTest.mouseClick(withdrawn, LEFT)
    assert taken == ["Compare"]
