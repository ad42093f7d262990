"""Whatever the user has done is in what is saved, asked about, reloaded and recovered."""

import threading

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from regdesk.project.file import open_project
from regdesk.project.recovery import Recovery
from regdesk.ui.state.worker import Lane
from tests.contents import entries

TABLE = "Score,Hours\n" + "".join(f"{50 + 3 * h + h % 3},{h}\n" for h in range(1, 13))


@pytest.fixture
def marks(user, tmp_path):
    (tmp_path / "marks.csv").write_text(TABLE)
    user.open(tmp_path / "marks.csv")
    return user


@pytest.fixture
def saved(marks, tmp_path):
    with marks.answering(tmp_path / "work.regdesk"):
        marks.click("Save")
    return tmp_path / "work.regdesk"


def paste(user, text, line=0, place=0, then=()):
    """The keys follow at once, while a large paste is still being read."""
    view = user.desk.grid.view
    user.desk.enter(0)
    view.go_to(line, place)
    QApplication.clipboard().setText(text)
    for keys in ("Ctrl+V", *then):
        QTest.keySequence(view, keys)
    user.settle()


MANY_ROWS = "1\t2\n" * 6000


def test_save_holds_a_paste_that_was_still_under_way(marks, saved):
    paste(marks, MANY_ROWS, 12, then=["Ctrl+S"])
    assert open_project(saved).data.row_count == 6012
    assert not marks.window.isWindowModified()


def test_quitting_asks_about_a_paste_that_was_still_under_way(marks, saved):
    with marks.answering("Save"):
        paste(marks, MANY_ROWS, 12, then=["Ctrl+Q"])
    assert open_project(saved).data.row_count == 6012
    assert not marks.window.isVisible()


def test_undo_takes_back_a_paste_that_was_still_under_way(marks):
    paste(marks, "99")
    paste(marks, MANY_ROWS, 12, then=["Ctrl+Z"])
    assert (marks.session.data.row_count, marks.session.data[0].values[0]) == (12, 99)


def test_edits_and_saving_never_wait_for_an_analysis(marks, saved, qtbot):
    ended = threading.Event()
    for lane in (Lane.RESULTS, Lane.SLOW):
        marks.window.worker.submit("Long", lambda _: ended.wait(30), bool, print, lane=lane)
    marks.desk.enter(0)
    QApplication.clipboard().setText(MANY_ROWS)
    for keys in ("Ctrl+V", "Ctrl+S"):
        QTest.keySequence(marks.desk.grid.view, keys)
    qtbot.waitUntil(lambda: marks.session.is_settled, timeout=20_000)
    assert len(marks.window.worker.jobs) >= 2
    ended.set()
    assert open_project(saved).data.row_count == 6000


def test_the_open_data_file_is_never_written_over(marks, tmp_path):
    paste(marks, "99")
    with marks.answering(tmp_path / "marks.csv", "Yes"):
        marks.menu("File", "Save the data")
    assert "marks.csv holds your data" in marks.said(marks.window.banner)
    assert (tmp_path / "marks.csv").read_text() == TABLE


def test_a_project_changed_in_another_window_is_not_saved_over(marks, saved, start, tmp_path):
    other = start()
    other.open(saved)
    paste(other, "77", then=["Ctrl+S"])
    other.window.hide()
    marks.window.activateWindow()
    marks.settle()
    paste(marks, "88")
    with marks.answering("Save a copy…", tmp_path / "copy.regdesk"):
        marks.click("Save")
    firsts = [open_project(path).data[0].values[0] for path in (saved, tmp_path / "copy.regdesk")]
    assert firsts == [77, 88]


def test_a_reopened_project_reloads_and_keeps_what_was_typed(marks, saved, start, tmp_path):
    paste(marks, "a\nb\n", place=2)
    marks.session.select([3])
    with marks.answering("OK"):
        marks.menu("Data", "Exclude")
    marks.click("Save")
    (tmp_path / "marks.csv").write_text(TABLE.replace("54,1", "45,1"))
    tomorrow = start()
    tomorrow.open(saved)
    tomorrow.menu("File", "Reload")
    data = tomorrow.session.data
    assert (data[0].values[0], data.excluded, entries(data[2])[:2]) == (45, {3: ""}, ["a", "b"])


def test_reload_tells_apart_two_files_of_one_name(marks, tmp_path):
    (tmp_path / "b").mkdir()
    (tmp_path / "b" / "marks.csv").write_text(TABLE + "70,8\n")
    with marks.answering(tmp_path / "b" / "marks.csv"):
        marks.menu("File", "Use other data")
    marks.menu("Edit", "Undo")
    marks.menu("File", "Reload")
    assert marks.session.data.row_count == 12


def test_undo_takes_back_a_sort_before_the_typing(marks):
    paste(marks, "3\n1\n2\n", place=2)
    marks.menu("Data", "Sort ascending")
    sheet = marks.desk.grid.view.sheet
    assert sheet.row_at(0) == 1
    marks.menu("Edit", "Undo Sort")
    assert (sheet.row_at(0), len(marks.session.data.columns)) == (0, 3)


def test_pasted_dates_are_read_in_the_order_that_they_show(marks):
    paste(marks, "03/04/2024\n25/04/2024\n", place=2)
    assert marks.session.data[2].text(0) == "2024-04-03"
    paste(marks, "05/05/2024\n03/04/2024\n", place=2)
    assert not marks.session.data[2].missing[:2].any()


def test_the_sheets_keys_are_withdrawn_while_a_text_box_has_the_keyboard(marks):
    cut = marks.desk.data_commands.edit_actions[0]
    marks.desk.enter(0)
    assert cut.shortcuts()
    marks.desk.find_variable()
    assert not cut.shortcuts()


def test_work_from_an_absent_file_is_recovered_only_with_that_file(marks, start, tmp_path):
    crashed = Recovery(tmp_path / "settings" / "recovery")
    crashed.keep(marks.session.project, None)
    crashed._own.release()
    (tmp_path / "marks.csv").rename(tmp_path / "moved.csv")
    (tmp_path / "else").mkdir()
    (tmp_path / "else" / "marks.csv").write_text("Score\n1\n")

    user = start()
    with user.answering(tmp_path / "else" / "marks.csv"):
        user.click("Find the file…")
    assert "not the marks.csv" in user.said(user.window.banner)
    assert user.session.data.row_count == 0
    user.window.banner.dismiss("last step")
    with user.answering(tmp_path / "moved.csv"):
        user.click("Find the file…")
    assert user.session.data.row_count == 12
    assert user.session.project.data_file == tmp_path / "moved.csv"


class SignOut:
    """Stands in for Qt's session manager, which only the system can make."""

    def __init__(self, may_ask):
        self.allowsInteraction, self.cancelled = lambda: may_ask, False

    def cancel(self):
        self.cancelled = True


def test_signing_out_asks_about_unsaved_work(marks, saved, tmp_path):
    paste(marks, "99")
    marks.window.before_signing_out(SignOut(may_ask=False))
    [copy] = tmp_path.glob("settings/recovery/*/work.regdesk")
    assert open_project(copy).data[0].values[0] == 99
    for answer in ("Cancel", "Save"):
        with marks.answering(answer):
            marks.window.before_signing_out(system := SignOut(may_ask=True))
        assert system.cancelled == (answer == "Cancel")
    assert open_project(saved).data[0].values[0] == 99
    assert not copy.exists()
