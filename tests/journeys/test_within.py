"""A total, fixed effects and matched sets, by real clicks."""

import docx
import pytest
from PySide6.QtWidgets import QComboBox

from regdesk.bundled import resource


def said(user):
    return " ".join(user.text.split())


def test_a_total_turns_a_refused_count_into_chances_and_doses(user):
    user.open(resource("samples", "sprays.csv"))
    user.pick("Deaths", "Dose (mg)", "Spray")
    user.click("Logistic")
    assert "needs that total too" in said(user)
    event = user.find("Chance of", QComboBox)
    user.pick("Insects", into="Outcome is out of")
    assert not event.isVisible()
    user.click("Log Dose (mg)")
    assert user.cell("Effective Dose", "New|50%", "Estimate") == pytest.approx(4.05, abs=0.005)


def test_a_slope_turns_round_within_towns(user):
    user.open(resource("samples", "towns.csv"))
    user.pick("Burglaries", "Police", "Unemployment")
    assert user.cell("Coefficients", "1|Police", "Unstandardized Coefficients|B") > 1
    user.click("Groups and standard errors")
    user.pick("Town", "Year", into="Compare within each")
    within = user.cell("Coefficients", "1|Police", "Unstandardized Coefficients|B")
    assert within == pytest.approx(-1.01, abs=0.005)


def test_matched_sets_reach_word_with_no_test_that_ignores_them(user, tmp_path):
    user.open(resource("samples", "matched.csv"))
    user.pick("Stroke", "Smoker", "Exercise (hours)", "Age")
    user.click("Groups and standard errors")
    user.pick("Set", into="Compare within each")
    assert "Age never varies within the same Set" in said(user)
    user.export(tmp_path / "chapter.docx")
    chapter = docx.Document(tmp_path / "chapter.docx")
    rows = [[cell.text for cell in row.cells] for table in chapter.tables for row in table.rows]
    assert any(row[0] == "Smoker: Yes (vs No)" and "4.15" in row for row in rows)
    assert not any("*" in cell for row in rows for cell in row)
