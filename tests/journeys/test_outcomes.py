"""One Regression button for every kind of outcome, by real clicks."""

import docx
import pytest

from regdesk.bundled import resource
from regdesk.ui.picker.box import Box


@pytest.fixture
def course(user):
    user.open(resource("samples", "course.csv"))
    return user


def analysis_of(user):
    return user.desk.picker.editor.analysis


def test_a_yes_or_no_gets_adjusted_odds_ratios_into_word(course, tmp_path):
    course.pick("Passed", "Entry mark", "Job hours", "Tutoring")
    label = "1|Tutoring: Yes (vs No)"
    assert course.cell("Variables in the Equation", label, "Exp(B)") == pytest.approx(
        2.49, abs=0.01
    )
    course.export(tmp_path / "chapter.docx")
    tables = docx.Document(tmp_path / "chapter.docx").tables
    rows = [[cell.text for cell in row.cells] for table in tables for row in table.rows]
    assert any(row[0] == "Tutoring: Yes (vs No)" and "2.49" in row for row in rows)

    course.choose_from("Chance of", "No")
    flipped = course.cell("Variables in the Equation", label, "Exp(B)")
    assert flipped == pytest.approx(1 / 2.49, abs=0.01)


def test_the_kind_follows_the_outcome_until_one_is_chosen(course):
    course.pick("Satisfaction", "Tutoring")
    assert analysis_of(course).name == "ordinal"
    course.click("Reverse")
    assert "runs from 5 (lowest)" in course.text
    course.pick("Next step", into="Outcome")
    assert "rather than Work are" in " ".join(course.text.split())
    course.pick("Days absent", into="Outcome")
    assert analysis_of(course).name == "regression"
    course.click("Count")
    course.pick("Weeks enrolled", into="Exposure")
    assert course.cell("Parameter Estimates", "Tutoring: Yes (vs No)", "Exp(B)") < 1
    assert "negative binomial" in course.text


def test_a_log_is_one_click_on_a_predictor_but_not_on_a_zero_or_one(user, tmp_path):
    lines = (f"{int(i % 3 == 0)},{i + 1},{i % 2}" for i in range(40))
    (tmp_path / "doses.csv").write_text("\n".join(["Ill,Dose,Smoker", *lines]))
    user.open(tmp_path / "doses.csv")
    user.pick("Ill", "Dose", "Smoker")
    box = user.find("Predictors", Box)
    assert [entry.mark for entry in box.entries] == ["log", ""]
    user.click_at(box.viewport(), box.switch_of(0).center())
    assert "times as high for each 10% more of Dose" in " ".join(user.text.split())
