"""The page shows what the user has just asked for, and keeps their place otherwise."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QToolButton

from regdesk.bundled import resource
from regdesk.data.edits import add_computed


@pytest.fixture
def reader(user):
    user.click("Wellbeing study*")
    return user


def is_at_top(user, widget):
    return 0 <= widget.mapTo(user.desk.page, QPoint()).y() <= 10


def test_a_new_analysis_is_at_the_top_while_empty_and_once_it_has_results(reader):
    reader.add("Correlation")
    assert is_at_top(reader, reader.desk.page.sections[reader.session.current])
    reader.pick("Age", "Stress")
    assert is_at_top(reader, reader.desk.page.sections[reader.session.current])


def test_a_new_message_about_the_headline_is_shown_with_the_headline(user):
    user.open(resource("samples", "trial.csv"))
    user.pick("Week8", "Therapy", "Week0")
    for offer in ("Impute the missing values", "Use complete cases"):
        user.click(offer)
        assert is_at_top(user, user.desk.page.sections[user.session.current])


def test_so_is_a_message_that_has_changed(user, tmp_path):
    lines = (
        f"C{row // 10},{row // 10 % 2},{row * 7 % 11 + row // 10 if row % 5 else ''},{row % 7}"
        for row in range(120)
    )
    (path := tmp_path / "pupils.csv").write_text("\n".join(["Class,New,Score,Age", *lines]))
    user.open(path)
    user.pick("Score", "New", "Age")
    user.click("Yes")
    assert "clustered errors" in user.text
    user.click("Impute the missing values")
    assert is_at_top(user, user.desk.page.sections[user.session.current])


def test_a_form_stays_still_while_the_reading_above_it_grows(reader):
    reader.add("Mediation")
    reader.pick("Wellbeing", "Stress", "Age")
    reader.click("Your hypothesis…")
    page, form = reader.desk.page, reader.views["hypothesis 0 form"]
    page.verticalScrollBar().setValue(page.verticalScrollBar().value() - 200)
    reader.settle()
    on_screen, on_page = form.mapTo(page, QPoint()), form.y()
    reader.press("End")
    assert form.y() > on_page
    assert form.mapTo(page, QPoint()) == on_screen


def test_a_moved_analysis_stays_in_view(reader):
    reader.menu("Analyse", "Duplicate")
    reader.menu("Analyse", "Move up")
    assert is_at_top(reader, reader.desk.page.sections[reader.session.current])


@pytest.mark.parametrize(("rows", "which"), [([41], "this case"), ([3, 4], "these cases")])
def test_compare_without_shows_a_comparison_that_is_already_there(reader, rows, which):
    reader.click("Compare without P042")
    reader.view("casewise")
    reader.session.select(rows)
    reader.click(f"Compare without {which}")
    assert is_at_top(reader, reader.views["comparison words"])


@pytest.mark.parametrize("command", ["Side by side", "Results only", "Zoom in", "Verdicts"])
def test_the_place_survives_a_change_of_view(reader, command):
    page = reader.desk.page
    page.verticalScrollBar().setValue(reader.views["summary"].mapTo(page, QPoint()).y())
    reader.menu("View", command)
    assert is_at_top(reader, reader.views["summary"])


def test_side_by_side_needs_no_scrolling_sideways(reader):
    reader.click("Predict…")
    reader.click("Side by side")
    assert reader.desk.page.horizontalScrollBar().maximum() == 0


def test_zoom_enlarges_sentences_and_buttons_and_keeps_plots_on_the_screen(reader):
    def sizes():
        offer = reader.find("Compare without P042", QAbstractButton)
        return [each.font().pointSizeF() for each in (reader.views["headline"].sentence, offer)]

    before = sizes()
    reader.add("Two variables")
    reader.pick("Wellbeing", "Age")
    for _step in range(5):
        reader.press("Ctrl+=")
    assert reader.plot("Wellbeing by Age").height() < reader.desk.page.height()
    reader.session.make_current(reader.session.project.items[0].id)
    assert sizes() == pytest.approx([2 * size for size in before])


def test_results_only_gives_the_picker_back_when_it_is_needed(reader):
    reader.click("Results only")
    assert not reader.desk.picker.isVisible()
    reader.add("Descriptives")
    assert reader.desk.picker.isVisible()


def test_an_unfolded_group_comes_into_view_and_is_folded_for_other_work(reader):
    reader.click("Write-up", within=reader.desk.picker)
    assert not reader.find("APA 7 table", QCheckBox).visibleRegion().isEmpty()
    reader.menu("File", "Open an example", "Anscombe")
    assert not reader.find("Outcome").visibleRegion().isEmpty()
    assert not reader.find("Write-up", QAbstractButton, reader.desk.picker).isChecked()


def test_a_small_window_keeps_the_whole_toolbar_and_gives_tables_room(reader):
    reader.window.resize(1024, 640)
    reader.settle()
    toolbar = reader.window.menus.toolbar
    assert all(toolbar.widgetForAction(action).isVisible() for action in toolbar.actions())
    assert reader.find("Export", QToolButton).geometry().right() < 1024
    assert reader.desk.page.width() > 680


def test_a_notice_puts_its_buttons_beneath_only_when_narrow(reader):
    def is_beside():
        card = reader.views["strays"]
        offer = reader.find("Compare without P042", QAbstractButton, card)
        return offer.mapTo(card, QPoint()).x() > card.sentence.geometry().right()

    reader.click("Results only")
    assert is_beside()
    reader.window.resize(700, 640)
    reader.settle()
    assert not is_beside()


def test_an_excluded_case_is_offered_its_way_back(reader):
    reader.session.select([41])
    with reader.answering("OK"):
        reader.click("Exclude…")
    reader.click("Include again")
    assert not reader.session.data.excluded


def test_a_slider_that_is_let_go_stands_at_the_value_used(reader):
    reader.add("Two variables")
    reader.pick("Wellbeing", "Age")
    reader.unfold("6. Prediction")
    lower, upper = (reader.find(f"{end} value slider") for end in ("Lower", "Upper"))
    was_upper = upper.value()
    lower.setSliderDown(True)
    lower.setValue(lower.maximum())
    reader.settle()
    lower.setSliderDown(False)
    assert (lower.value(), upper.value()) == (was_upper, upper.maximum())


def test_a_click_on_a_slider_moves_it_there_and_typing_leaves_the_page_still(reader):
    reader.click("Predict…")
    slider, bar = reader.find("Age slider"), reader.desk.page.verticalScrollBar()
    place = bar.value()
    reader.click_at(slider, QPoint(slider.width() - 2, 2))
    assert slider.value() == slider.maximum()
    reader.type_into("Age", "30")
    assert bar.value() == place


def test_a_passing_remark_does_not_hide_what_is_set_aside(reader):
    reader.session.remarked.emit("Copied.")
    said = reader.said(reader.window.statusBar())
    assert "120 rows" in said
    assert "Copied." in said


def test_hints_on_the_data_wait_to_be_asked_for_and_a_scale_gets_none(user, tmp_path):
    path = tmp_path / "survey.csv"
    rows = (
        f"{'lost' if i == 4 else 20 + i * 7 % 31},{i % 5 + 1},{i * 3 % 4 + 1}" for i in range(60)
    )
    path.write_text("\n".join(["Age,Q1,Q2", *rows]))
    user.open(path)
    assert "Q1 holds only" not in user.said()
    user.click("3 things to check in these data")
    assert "Q1 holds only" in user.said()
    user.click("3 things to check in these data")
    user.click("Treat as missing")
    assert "Q1 holds only" not in user.said()
    user.session.edit_data("Compute", lambda data: add_computed(data, "Scale", "MEAN(Q1, Q2)"))
    user.pick("Age", "Scale")
    assert "Model Summary" in user.text
    assert "holds only" not in user.text
