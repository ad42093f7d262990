from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, Qt

from regdesk.data.column import Kind
from regdesk.data.import_settings import AUTOMATIC, ImportSettings
from regdesk.ui.filing.import_dialog import ImportDialog
from regdesk.ui.state.worker import Worker

CASES = Path(__file__).parents[2] / "files" / "cases"
LEFT = Qt.MouseButton.LeftButton


class Sitting:
    def __init__(self, qtbot, worker, source):
        self.qtbot, self.worker = qtbot, worker
        self.dialog = ImportDialog(source, AUTOMATIC, worker)
        qtbot.addWidget(self.dialog)
        self.dialog.show()

    def shown(self):
        """The names and then the rows of the preview."""
        self.qtbot.waitUntil(lambda: not self.worker.jobs)
        model = self.dialog.table.model()
        columns = range(model.columnCount())
        names = [model.headerData(c, Qt.Orientation.Horizontal) for c in columns]
        return [
            names,
            *([model.index(r, c).data() for c in columns] for r in range(model.rowCount())),
        ]

    def pick(self, choice, start):
        self.shown()
        choice.showPopup()
        view = choice.view()
        index = view.model().index(choice.findText(start, Qt.MatchFlag.MatchStartsWith), 0)
        view.setCurrentIndex(index)
        self.qtbot.keyClick(view, Qt.Key.Key_Return)


@pytest.fixture
def sit(qtbot):
    worker = Worker()
    yield lambda source: Sitting(qtbot, worker, source)
    worker.shut_down()


def test_it_says_what_was_found_and_hides_what_does_not_apply(sit):
    sitting = sit(CASES / "i01_decimal_comma.csv")
    dialog = sitting.dialog
    assert sitting.shown()[1] == ["1", "1.299", "767.14", "3.847"]
    assert dialog.separator.currentText() == "Automatic (Semicolon)"
    assert (dialog.size_line.text(), dialog.sheet.isVisible()) == ("22 rows, 4 variables", False)


def test_the_preview_follows_each_setting(sit, qtbot):
    sitting = sit("a;b\n1.234;02/01/2020\n5.678;03/01/2020\n")
    dialog = sitting.dialog
    sitting.pick(dialog.decimal_mark, "Point")
    sitting.pick(dialog.day_first, "Month")
    assert sitting.shown()[1] == ["1.234", "2020-02-01"]
    qtbot.keyClick(dialog.header_row, Qt.Key.Key_Up)
    assert sitting.shown()[0] == ["1.234", "02/01/2020"]
    qtbot.mouseClick(dialog.ok, LEFT)
    assert dialog.result()
    assert dialog.settings == ImportSettings(header_row=2, decimal_mark=".", day_first=False)


def test_a_click_on_a_column_picks_the_variable_whose_type_to_change(sit, qtbot):
    sitting = sit(CASES / "i14_leading_zeros.csv")
    dialog, header = sitting.dialog, sitting.dialog.table.horizontalHeader()
    assert sitting.shown()[1][1] == "01460"
    qtbot.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(1) + 30, 5))
    sitting.pick(dialog.kind, "Scale")
    assert (sitting.shown()[1][1], dialog.settings.kinds) == ("1460", {"Postcode": Kind.SCALE})
    qtbot.mouseClick(dialog.reset, LEFT)
    assert (sitting.shown()[1][1], dialog.settings) == ("01460", AUTOMATIC)


def test_a_sheet_that_cannot_be_read_says_why_and_cannot_be_accepted(sit):
    sitting = sit(CASES / "i17_second_sheet.ods")
    dialog = sitting.dialog
    sitting.pick(dialog.sheet, "Sheet3")
    assert (sitting.shown(), dialog.ok.isEnabled()) == ([[]], False)
    assert "is empty" in dialog.fault.text()
    sitting.pick(dialog.sheet, "Data")
    assert (sitting.shown()[0][0], dialog.ok.isEnabled()) == ("Light", True)


def test_another_encoding(sit, tmp_path):
    (tmp_path / "a.csv").write_bytes("Возраст,n\n1,2\n".encode("cp1251"))
    sitting = sit(tmp_path / "a.csv")
    sitting.pick(sitting.dialog.encoding, "Cyrillic")
    assert sitting.shown()[0] == ["Возраст", "n"]
