"""One trial with dropouts, by real clicks: imputed as it stands, and stacked for a mixed model."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from regdesk.bundled import resource


@pytest.fixture
def trial(user):
    user.open(resource("samples", "trial.csv"))
    return user


def test_lost_cases_are_imputed_by_one_click_and_the_sheet_stays_as_it_was(trial):
    data = trial.session.data
    trial.pick("Week8", "Therapy", "Week0")
    assert "56 of 150 cases (37%) lack Week8" in trial.text
    trial.click("Impute the missing values")
    assert "rest on 38 imputations" in trial.text
    assert 0.1 < trial.cell("Imputed and Complete Cases", "Week0", "Fraction Missing Info.") < 0.6
    assert trial.session.data is data
    trial.click("Use complete cases")
    trial.click("Show the patterns")
    assert trial.cell("Missing Value Patterns", "Complete", "N") == 94


def test_stacked_columns_lead_to_a_mixed_model_and_undo_goes_back(trial):
    def stack(dialog):
        for place in range(3, 8):
            line = dialog.columns.visualItemRect(dialog.columns.item(place))
            QTest.mouseClick(
                dialog.columns.viewport(), Qt.MouseButton.LeftButton, pos=line.center()
            )
        trial.answer(dialog, "Stack")

    def stack_columns():
        with trial.answering(stack):
            trial.menu("Data", "Stack columns")

    wide = trial.session.data
    stack_columns()
    trial.click("Undo")
    assert trial.session.data is wide
    stack_columns()
    trial.pick("Value", "Week", "Therapy")
    trial.click("Fit a mixed model")
    trial.click("Let it differ by Patient")
    assert trial.box("Let this effect differ between groups") == ["Week"]
    assert trial.cell("Model Summary", "Patient", "Groups") == 150
