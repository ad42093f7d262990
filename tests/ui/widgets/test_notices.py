from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton, QVBoxLayout, QWidget

from regdesk.render.style import Style
from regdesk.ui.widgets.notices import OfferRow, Sentence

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


def test_a_sentence_that_may_not_fill_its_layout_still_gets_the_height_of_its_lines(qtbot):
    qtbot.addWidget(holder := QWidget())
    QVBoxLayout(holder).addWidget(sentence := Sentence())
    sentence.say("A long caption. " * 12, Style())
    wanted = sentence.heightForWidth(200)
    sentence.setMaximumWidth(200)
    assert holder.layout().totalHeightForWidth(900) >= wanted
