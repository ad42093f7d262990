"""Finding the case behind a result, across plots, the case table and the grid."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from regdesk.project.samples import SAMPLES
from regdesk.ui.output.enlarged import EnlargedFigure
from regdesk.ui.output.plot_editor.window import PlotEditor
from tests.plots.places import place_of

P042 = 41


@pytest.fixture
def worked(user):
    user.click(SAMPLES[0].title)
    return user


def click_case(user, title, row):
    plot = user.plot(title)
    user.click_at(plot, place_of(plot, row))


def test_told_of_a_case_the_user_clicks_it_lands_on_its_row_and_sees_what_it_does(worked):
    assert "P042 (row 42)" in worked.said()
    assert "1.32" in worked.text
    plot = worked.plot("Cook")
    QTest.mouseMove(plot, place_of(plot, P042))
    worked.settle()
    assert "P042" in plot.hovered

    click_case(worked, "Cook", P042)
    assert worked.said(worked.desk.selection_bar) == "1 case selected: P042 (row 42)"
    worked.click("Compare without this case")
    assert worked.cell("With and Without", "Model|R Square", "Without|Estimate") == pytest.approx(
        0.4749, abs=5e-5
    )
    worked.click("Show in the data")
    assert worked.desk.grid.isVisible()
    assert "row 42" in worked.said(worked.desk.grid)


def test_excluding_is_footnoted_with_its_reason_and_can_be_undone(worked):
    def give_reason(dialog):
        QTest.keyClicks(dialog.findChild(QLineEdit), "misread the scale\r")

    click_case(worked, "Residuals by predicted", P042)
    with worked.answering(give_reason):
        worked.click("Exclude…")
    assert worked.cell("Model Summary", "2", "R Square") == pytest.approx(0.4749, abs=5e-5)
    assert "row 42 (misread the scale)" in worked.text
    assert worked.session.data.row_count == 120
    worked.menu("Edit", "Undo Exclude 1 case")
    assert worked.cell("Model Summary", "2", "R Square") == pytest.approx(0.2814, abs=5e-5)


def test_selecting_never_refits(worked):
    before = worked.desk.results.blocks_of(worked.session.current)
    click_case(worked, "Normal Q-Q", P042)
    assert worked.session.selected_rows().tolist() == [P042]
    assert worked.desk.results.blocks_of(worked.session.current) is before
    worked.press("Esc")
    assert not worked.session.selection.any()


def test_an_enlarged_plot_follows_the_model_and_keeps_the_users_titles(worked):
    figure = worked.plot("Residuals by predicted").parentWidget().parentWidget()
    worked.click("Copy, save or add*", within=figure)
    worked.choose("Edit for print")
    editor = worked.window.findChild(PlotEditor)
    worked.type_into("Horizontal axis", "Expected wellbeing", within=editor)
    worked.click("Close", within=editor)
    worked.click("Enlarge", within=figure)
    canvas = worked.window.findChild(EnlargedFigure).view.canvas
    before = canvas.plot
    assert before.x.title == "Expected wellbeing"
    worked.click("Remove block 2")
    assert canvas.is_current
    assert canvas.plot is not before


def test_case_statistics_are_saved_on_the_right_rows_in_one_step(worked):
    worked.click("Save*", within=worked.desk.page)
    worked.choose("Save predictions")
    data = worked.session.data
    assert data.named("RES_1").missing.tolist() == data.named("Stress").missing.tolist()
    assert data.named("COO_1").values[P042] == pytest.approx(1.32, abs=0.005)
    QTest.keyClick(worked.window, Qt.Key.Key_Z, Qt.KeyboardModifier.ControlModifier)
    assert len(worked.session.data.columns) == 6


def test_cases_go_by_their_rows_until_a_variable_is_chosen_to_name_them(study):
    study.pick("Wellbeing", "Age", "Stress")
    assert "P042" not in study.text
    click_case(study, "Cook", P042)
    with study.answering("OK"):
        study.click("Name cases by…")
    assert "P042 (row 42)" in study.text
    study.click("Undo*")
    assert "P042" not in study.text
