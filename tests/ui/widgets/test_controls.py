from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from regdesk.ui.widgets.commands import drop_choices


def test_a_menu_of_choices_does_the_one_chosen_and_leaves_nothing_behind(qtbot):
    qtbot.addWidget(window := QWidget())
    chosen = []
    drop_choices(window, [("R&D", lambda: chosen.append(1)), ("Sales", lambda: chosen.append(2))])
    menu = window.findChild(QMenu)
    assert [action.text() for action in menu.actions()] == ["R&&D", "Sales"]
    menu.setActiveAction(menu.actions()[1])
    qtbot.keyClick(menu, "\r")
    qtbot.waitUntil(lambda: not window.findChildren(QAction))
    assert chosen == [2]
