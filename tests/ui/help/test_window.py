import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage, QTextCursor
from PySide6.QtWidgets import QToolTip

from regdesk.ui.help.pages import Place
from regdesk.ui.help.window import HelpWindow

LEFT = Qt.MouseButton.LeftButton
FILLER = "More words.\n\n" * 80
PAGES = {
    "index": "# Help\n\n## Tasks\n\n- [Open](opening.md)\n- [Plots](plots.md#funnels)\n\n"
    "[Elsewhere](https://example.org/plots.md) [Above](../secret.md)\n",
    "opening": "# Opening a file\n\nA column named <b>x</b> has a funnel.\n\n![Window](wide.png)\n",
    "plots": f"# Plots\n\n{FILLER}## Funnels\n\nStandardized residuals fan out.\n\n{FILLER}",
}


@pytest.fixture
def window(qtbot, tmp_path):
    for name, text in PAGES.items():
        (tmp_path / f"{name}.md").write_text(text, encoding="utf-8")
    picture = QImage(2000, 1000, QImage.Format.Format_RGB32)
    picture.fill(0)
    picture.save(str(tmp_path / "wide.png"))
    window = HelpWindow(folder=tmp_path)
    qtbot.addWidget(window)
    window.show_page("index")
    return window


def topics(window):
    return [window.topics.item(row).text() for row in range(window.topics.count())]


def top_line(window):
    return window.browser.cursorForPosition(QPoint(40, 18)).block().text()


def click_link(qtbot, window, text):
    cursor = window.browser.document().find(text)
    cursor.movePosition(QTextCursor.MoveOperation.Left)
    cursor.movePosition(QTextCursor.MoveOperation.Right, n=2)
    qtbot.mouseClick(
        window.browser.viewport(), LEFT, pos=window.browser.cursorRect(cursor).center()
    )


def test_the_contents_come_from_the_index_and_a_click_opens_the_page(window, qtbot):
    assert topics(window) == ["Help", "Tasks", "Opening a file", "Plots"]
    box = window.topics.visualItemRect(window.topics.item(2))
    qtbot.mouseClick(window.topics.viewport(), LEFT, pos=box.center())
    assert "A column named <b>x</b>" in window.browser.toPlainText()


def test_a_link_goes_to_its_heading_and_back_returns(window, qtbot):
    click_link(qtbot, window, "Plots")
    assert top_line(window) == "Funnels"
    qtbot.mouseClick(window.back, LEFT)
    assert (window.place, window.back.isEnabled()) == (Place("index"), False)


@pytest.mark.parametrize("link", ["Elsewhere", "Above"])
def test_no_link_leads_out_of_the_manual(window, qtbot, link):
    click_link(qtbot, window, link)
    assert window.place == Place("index")
    assert "outside the manual" in QToolTip.text()
    QToolTip.hideText()


def test_search_puts_headings_first_and_takes_either_spelling(window, qtbot):
    qtbot.keyClicks(window.search, "funnel")
    assert topics(window) == ["Funnels  ·  Plots", "Opening a file"]
    window.search.clear()
    qtbot.keyClicks(window.search, "standardised resid")
    qtbot.keyClick(window.search, Qt.Key.Key_Return)
    assert top_line(window) == "Funnels"
    qtbot.keyClicks(window.search, " (zebra*")
    assert topics(window) == []


def test_a_picture_shrinks_to_fit(window, qtbot):
    window.show_page("opening")
    for width in (1000, 700):
        window.resize(width, 600)
        qtbot.waitUntil(lambda: window.browser.horizontalScrollBar().maximum() == 0)
        picture = QTextCursor(window.browser.document().lastBlock()).charFormat().toImageFormat()
        assert 0.8 < picture.width() / window.browser.viewport().width() < 1


def test_a_page_that_does_not_exist_gives_the_index(window):
    window.show_page("nowhere")
    assert window.place == Place("index")


def test_a_heading_opens_the_glossary_at_its_own_tables_entry(qtbot):
    window = HelpWindow()
    qtbot.addWidget(window)
    window.show_heading("Coefficients ▸ B")
    assert window.browser.textCursor().block().text().startswith("B: the change in the predicted")
    assert window.browser.viewport().rect().contains(window.browser.cursorRect().center())
