"""The whole job of a first assignment, counted in steps: a click, a drag or a typed entry."""

import docx
import pytest

from regdesk.bundled import resource

MOST_STEPS = 20


def test_from_a_spreadsheet_to_a_word_report_in_twenty_steps(user, tmp_path):
    user.open(resource("samples", "study.xlsx"))
    user.pick("Wellbeing", "Age", "Sleep (hours)")
    user.click("Block")
    user.pick("Stress", "Therapy")
    assert user.box("Predictors, block 2") == ["Stress", "Therapy (vs Control)"]
    assert user.cell("Model Summary", "2", "R Square") == pytest.approx(0.2814, abs=5e-5)
    assert user.cell("Assumption Checks", "Influence", "Verdict") == "Problem"

    user.click("Compare without P042")
    assert ".475" in user.text

    user.click("Predict a new case")
    for name, value in (("Age", "30"), ("Sleep (hours)", "7"), ("Stress", "20")):
        user.type_into(name, value, within=user.desk.page)
    user.choose_from("Therapy", "CBT")

    user.export(tmp_path / "report.docx", "Full output")
    tables = docx.Document(tmp_path / "report.docx").tables
    cells = {cell.text for table in tables for row in table.rows for cell in row.cells}
    assert {"57.137", "43.086", "71.188", ".281", ".475"} <= cells
    assert user.steps <= MOST_STEPS
