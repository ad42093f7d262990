import docx
import pytest
from PySide6.QtGui import QTextLayout

from regdesk.export.saving import save_report
from regdesk.render.direction import isolated, unmarked
from regdesk.render.json import report_json
from regdesk.render.style import Style
from regdesk.render.words import plain
from regdesk.results.blocks import Report, Section, Text
from regdesk.results.wording import Number, say


def left_to_right(text, pieces):
    """The pieces in the order in which Qt's own bidirectional layout puts them on a line."""
    layout = QTextLayout(text)
    layout.beginLayout()
    line = layout.createLine()
    layout.endLayout()
    return sorted(pieces, key=lambda piece: line.cursorToX(text.index(piece) + 1)[0])


def equation(first, second):
    return say(
        "{a} = {b} × {x} + {c} × {z}", a="דירוג", b=Number(2), x=first, c=Number(3), z=second
    )


@pytest.mark.parametrize("names", [("גיל", "גובה"), ("العمر", "الطول الكلي"), ("שאלה_1", "שנה2")])
def test_coefficients_stay_beside_their_variables(qapp, names):
    pieces = ["דירוג", "2.00", names[0], "3.00", names[1]]
    written = plain(equation(*names), Style())
    assert left_to_right(written, pieces) == pieces
    assert left_to_right(unmarked(written), pieces) != pieces


def test_a_name_of_several_words_still_reads_from_the_right(qapp):
    written = isolated("Effect of שעות שינה, 3.50")
    assert left_to_right(written, ["שעות", "שינה", "3.50"]) == ["שינה", "שעות", "3.50"]
    assert isolated("שעות שינה") == "שעות שינה"


def test_word_is_told_the_direction_and_programs_get_no_marks(qapp, tmp_path):
    report = Report((Section("", (Text("equation", equation("גיל", "גובה")),)),))
    assert report_json(report)["text"][0]["text"] == "דירוג = 2.00 × גיל + 3.00 × גובה"
    save_report(report, tmp_path / "r.docx", Style())
    runs = docx.Document(tmp_path / "r.docx").paragraphs[0].runs
    assert [run.text for run in runs if run.font.rtl] == ["דירוג", "גיל", "גובה"]
