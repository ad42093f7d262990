"""What import repairs, asks and weights by, as the window shows it."""

from PySide6.QtWidgets import QComboBox

from tests.files.test_cases import FOLDER

TABLE = "Score,Hours\n" + "".join(f"{50 + 3 * h + h % 3},{h}\n" for h in range(1, 13))


def opened(user, path, text):
    path.write_text(text)
    user.open(path)
    user.pick("Score", "Hours")
    return user.window.banner


def test_a_repair_is_said_once_and_stays_taken_back_when_the_file_is_read_again(user, tmp_path):
    banner = opened(user, tmp_path / "coded.csv", TABLE + "70,-999\n71,-999\n")
    assert user.said().replace("−", "-").count("Treated as missing: -999 in Hours") == 1
    assert "12 of 14 cases used" in user.text
    user.click("Use as real values", within=banner)
    assert "14 cases used" in user.text
    (tmp_path / "coded.csv").write_text(TABLE + "72,-999\n71,-999\n")
    user.menu("File", "Reload")
    assert "14 cases used, none" in user.text
    assert "999" not in user.said()


def test_a_repair_can_be_taken_back_above_the_sheet_too(user, tmp_path):
    lines = [f"P{n},{row}" for n, row in enumerate(TABLE.splitlines()[1:])]
    text = "\n".join(["Who,Score,Hours", *lines, "Total,846,78"])
    banner = opened(user, tmp_path / "summed.csv", text)
    assert "12 of 13 cases used" in user.text
    user.click("Dismiss", within=banner)
    user.menu("View", "Data")
    user.click("1 repair made on import")
    user.click("Use it as a case")
    assert "13 cases used, none" in user.text


def test_a_doubtful_code_is_asked_about(user, tmp_path):
    opened(user, tmp_path / "coded.csv", TABLE + "70,55\n")
    assert "13 cases used" in user.text
    user.click("Treat as missing", within=user.desk.page)
    assert "12 of 13 cases used" in user.text


def test_letters_in_doubt_are_shown_each_way(user):
    user.open(FOLDER / "n10_cyrillic_1251.csv")
    user.click("“Балл”", within=user.window.banner)
    assert user.session.data.named("Балл")
    assert "encoding" not in user.said()


def test_an_encoding_that_has_no_button_is_chosen_over_a_preview(user, tmp_path):
    def choose_greek(dialog):
        user.settle()
        user.choose_from("Encoding", "Greek")
        assert dialog.table.model().columns[1].name == "Ώρες"
        user.click("Read it this way", within=dialog)

    (tmp_path / "greek.csv").write_bytes(TABLE.replace("Hours", "Ώρες").encode("cp1253"))
    user.open(tmp_path / "greek.csv")
    with user.answering(choose_greek):
        user.click("None of these*")
    assert user.session.data.columns[1].name == "Ώρες"


def test_weight_cases_shows_in_the_status_bar_and_is_switched_off_there(user):
    def switch_off(dialog):
        dialog.findChild(QComboBox).setCurrentIndex(0)
        dialog.accept()

    user.open(FOLDER / "n04_weight_cases.sav")
    with user.answering(switch_off):
        user.click("Weight On: ncases")
    assert user.session.data.weight is None
    assert not user.window.statusBar().weight.isVisible()
