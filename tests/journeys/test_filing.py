"""Opening, reloading, saving and exporting, from the File menu."""

import json

import docx
import pytest
from pypdf import PdfReader
from PySide6.QtWidgets import QApplication

from regdesk.cli import main
from regdesk.files.reading import read_file
from regdesk.ui.filing.printing import PrintPreview

TABLE = "Score,Hours\n" + "".join(f"{50 + 3 * h + h % 3},{h}\n" for h in range(1, 13))


@pytest.fixture
def marks(user, tmp_path):
    (tmp_path / "marks & more.csv").write_text(TABLE)
    user.open(tmp_path / "marks & more.csv")
    user.pick("Score", "Hours")
    return user


def test_a_clean_file_opens_without_a_word(marks):
    assert not marks.window.banner.isVisible()
    assert not marks.desk.findings.isVisibleTo(marks.desk.findings.parentWidget())


def test_reload_reads_the_changed_file_and_keeps_the_analysis(marks, tmp_path):
    (tmp_path / "marks & more.csv").write_text(TABLE + "90,13\n")
    marks.menu("File", "Reload")
    assert "13 cases used" in marks.text
    marks.menu("Edit", "Undo Reload")
    assert "12 cases used" in marks.text


def test_other_data_are_matched_by_name_and_absences_are_named(marks, tmp_path):
    (tmp_path / "other.csv").write_text("Score\n61\n58\n")
    with marks.answering(tmp_path / "other.csv", "Read the file"):
        marks.menu("File", "Use other data")
    assert "Hours" in marks.said(marks.window.banner)


def test_reload_reads_the_earlier_file_once_other_data_are_undone(marks, tmp_path):
    (tmp_path / "other.csv").write_text(TABLE + "70,8\n")
    with marks.answering(tmp_path / "other.csv"):
        marks.menu("File", "Use other data")
    marks.click("Undo*")
    marks.menu("File", "Reload")
    assert "12 cases used" in marks.text


def test_a_table_on_the_clipboard_opens_from_the_start_screen(user):
    QApplication.clipboard().setText(TABLE.replace(",", "\t"))
    user.click("Paste a table from Excel")
    assert [column.name for column in user.session.data.columns] == ["Score", "Hours"]
    assert user.window.isWindowModified()


def test_saving_makes_a_project_and_leaves_the_spreadsheet_alone(marks, tmp_path, start, capsys):
    assert marks.window.isWindowModified()
    with marks.answering(tmp_path / "my work"):
        marks.click("Save")
    assert not marks.window.isWindowModified()
    assert (tmp_path / "marks & more.csv").read_text() == TABLE

    tomorrow = start()
    tomorrow.click("my work.regdesk")
    assert tomorrow.text == marks.text
    main(["run", str(tmp_path / "my work.regdesk"), "--format", "json"])
    assert json.loads(capsys.readouterr().out)["n"] == 12


def test_closing_asks_about_unsaved_work(marks, tmp_path):
    with marks.answering("Cancel"):
        marks.menu("File", "Quit")
    assert marks.window.isVisible()
    with marks.answering("Save", tmp_path / "kept.regdesk"):
        marks.menu("File", "Quit")
    assert not marks.window.isVisible()
    assert (tmp_path / "kept.regdesk").exists()


def test_a_failed_save_says_so_and_the_work_stays_unsaved(marks, tmp_path):
    (stick := tmp_path / "stick").mkdir()
    with marks.answering(stick / "work.regdesk"):
        marks.click("Save")
    stick.rename(tmp_path / "pulled out")
    marks.click("Block")
    marks.click("Save")
    assert "could not be saved" in marks.said(marks.window.banner)
    assert marks.window.isWindowModified()


def test_a_report_follows_the_view_menu_and_holds_the_users_notes(marks, tmp_path):
    def paragraphs(name):
        marks.export(tmp_path / name, "Full output")
        return " ".join(p.text for p in docx.Document(tmp_path / f"{name}.docx").paragraphs)

    marks.click("Note")
    marks.find("Text").setPlainText("Marks rose <i>a lot</i>.")
    assert "Marks rose <i>a lot</i>." in paragraphs("with")
    assert "In plain words" in paragraphs("again")
    marks.menu("View", "Verdicts")
    assert "In plain words" not in paragraphs("without")
    assert "In plain words" not in marks.said()


def test_a_doubtful_date_order_is_asked_and_the_answer_keeps_the_analysis(user, tmp_path):
    rows = (f"{row % 5},0{row % 3 + 1}/0{row % 7 + 1}/2024\n" for row in range(1, 13))
    (tmp_path / "dated.csv").write_text("Score,Day\n" + "".join(rows))
    user.open(tmp_path / "dated.csv")
    user.pick("Score", "Day")
    user.click("Month first*")
    assert user.session.data.named("Day").text(3) == "2024-02-05"
    assert "12 cases used" in user.text


def test_import_settings_open_from_the_line_on_what_was_assumed(user, tmp_path):
    (tmp_path / "titled.csv").write_text("Class of 2024\n\n" + TABLE)
    user.open(tmp_path / "titled.csv")
    assert "row 3" in user.said(user.window.banner)
    with user.answering("Cancel"):
        user.click("Import settings…")
    assert user.session.data.row_count == 12


@pytest.mark.parametrize("suffix", [".xlsx", ".csv", ".sav"])
def test_saved_data_open_again(marks, tmp_path, suffix):
    with marks.answering(tmp_path / f"copy{suffix}"):
        marks.menu("File", "Save the data")
    copy = read_file(tmp_path / f"copy{suffix}").data
    assert copy.named("Score").values.tolist() == marks.session.data.named("Score").values.tolist()


def test_a_plot_is_saved_and_copied_from_its_menu(marks, tmp_path):
    figure = marks.plot("Cook").parentWidget().parentWidget()
    with marks.answering(tmp_path / "cook.svg"):
        marks.click("Copy, save or add*", within=figure)
        marks.choose("Save as SVG")
    assert "<svg" in (tmp_path / "cook.svg").read_text(encoding="utf-8")
    marks.click("Copy, save or add*", within=figure)
    marks.choose("Copy")
    assert QApplication.clipboard().image().width() > 1000


def test_what_is_printed_is_what_the_preview_shows(marks, tmp_path):
    marks.menu("File", "Print")
    dialog = marks.window.findChild(PrintPreview)
    upright = len(dialog.preview.pages)
    marks.click("Turn the paper sideways", within=dialog)
    sideways = len(dialog.preview.pages)
    assert 1 < upright < sideways

    dialog.printer.setOutputFileName(str(tmp_path / "printed.pdf"))
    with marks.answering(lambda _preview: None, lambda choosing: choosing.accept()):
        marks.qtbot.wait(30)
        marks.click("Print…", within=dialog)
    pages = PdfReader(tmp_path / "printed.pdf").pages
    assert len(pages) == sideways
    assert pages[0].mediabox.width > pages[0].mediabox.height
