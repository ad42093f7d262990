from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialogButtonBox, QLabel, QWidget

from regdesk import __version__
from regdesk.ui.shell.about import About, show_about


def test_about_shows_the_version_and_the_licence_that_is_clicked(qtbot):
    qtbot.addWidget(parent := QWidget())
    show_about(parent)
    about = parent.findChild(About)
    assert f"RegDesk {__version__}" in [label.text() for label in about.findChildren(QLabel)]
    assert "Lesser General Public License" in about.terms.toPlainText()

    (pandas,) = about.components.findItems("pandas", Qt.MatchFlag.MatchStartsWith)
    place = about.components.visualItemRect(pandas).center()
    qtbot.mouseClick(about.components.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert "BSD 3-Clause" in about.terms.toPlainText()

    qtbot.mouseClick(about.findChild(QDialogButtonBox).buttons()[0], Qt.MouseButton.LeftButton)
    qtbot.waitUntil(lambda: parent.findChild(About) is None)
