"""A second wave is joined, and a second site appended, by clicks."""

import pytest
from docx import Document
from PySide6.QtWidgets import QApplication

from tests.contents import table

CODES = [f"{'KWSMFB'[n % 6]}{'PLQ'[n % 3]}T{100 + 37 * n}" for n in range(20)]
FIRST = "Code,Age,Sex\n" + "".join(
    f"{code},{20 + n},{('Male', 'Female')[n % 2]}\n" for n, code in enumerate(CODES)
)
TYPED = [*(code.lower() for code in CODES[:15]), CODES[15] + "X", "ZZZ999", CODES[0]]
LATER = "Your code,Mood\n" + "".join(f"{code},{n * n % 7}.5\n" for n, code in enumerate(TYPED))


@pytest.fixture
def opened(user, tmp_path):
    (tmp_path / "first.csv").write_text(FIRST)
    user.open(tmp_path / "first.csv")
    return user


def add(user, path, text):
    """Return the dialog, once it has read the file."""
    path.write_text(text)
    with user.answering(path, lambda _dialog: None):
        user.menu("Data", "Add a file")
    return QApplication.activeModalWidget()


def test_a_second_wave_is_joined_undone_reported_and_reloaded(opened, tmp_path):
    user, later = opened, tmp_path / "later.csv"
    dialog = add(user, later, LATER)
    assert "15 matched (15 ignoring capitals" in user.said(dialog)
    assert "1 with a key that is not unique, left out: “KPT100”" in user.said(dialog)
    user.click("Tick all", dialog)
    assert "4 of your 20 cases have no row in the file" in user.said(dialog)
    user.click("Join", dialog)
    assert "Joined 1 variable from later.csv, for 16 of your 20" in user.said(user.window.banner)
    user.click("Undo")
    assert list(table(user.session.data)) == ["Code", "Age", "Sex"]
    user.click("Redo")

    user.pick("Mood", "Age")
    user.export(tmp_path / "chapter.docx")
    text = " ".join(p.text for p in Document(tmp_path / "chapter.docx").paragraphs)
    assert "(later) were matched by Code to 16 of the 20 cases." in text

    (moved := tmp_path / "moved.csv").write_text(LATER + f"{CODES[19]},9.5\n")
    later.unlink()
    with user.answering("Find it…", moved):
        user.menu("File", "Reload")
    assert table(user.session.data)["Mood"][15:] == [1.5, None, None, None, 9.5]
    assert "17 of 19 rows matched" in user.said(user.window.banner)

    moved.unlink()
    with user.answering("Keep its values as they are"):
        user.menu("File", "Reload")
    assert table(user.session.data)["Mood"][19] == 9.5 and not user.session.data.added


def test_a_key_that_is_not_unique_waits_for_a_choice(opened, tmp_path):
    rows = "".join(f"{code},{week},{week}.5\n" for code in CODES for week in (1, 2))
    dialog = add(opened, tmp_path / "diary.csv", "Code,Week,Mood\n" + rows)
    assert "The file has several rows for the same Code" in opened.said(dialog)
    assert not opened.find("Join", within=dialog).isEnabled()
    opened.choose_from("Where a key repeats", "use its last row")
    opened.click("Join", dialog)
    assert table(opened.session.data)["Mood"] == [2.5] * 20


def test_a_second_site_is_appended_in_the_first_one_s_categories(opened, tmp_path):
    dialog = add(opened, tmp_path / "york.csv", "Code,Years,Sex\nYYY1,50,F\nYYY2,51,male\n")
    assert "20 rows will become 22. The file has categories that yours" in opened.said(dialog)
    opened.choose_from("F in Sex", "Female")
    opened.choose_from("Years", "Age")
    opened.click("Append", dialog)
    cells = {name: entries[20:] for name, entries in table(opened.session.data).items()}
    assert cells == {
        "Code": ["YYY1", "YYY2"],
        "Age": [50, 51],
        "Sex": ["Female", "Male"],
        "File": ["york", "york"],
    }


def test_a_file_that_cannot_be_read_gets_a_message(opened, tmp_path):
    dialog = add(opened, tmp_path / "empty.csv", "")
    assert "empty.csv could not be opened. It is empty." in opened.said(dialog)
    assert not opened.find("Join", within=dialog).isEnabled()
    opened.click("Cancel", dialog)
