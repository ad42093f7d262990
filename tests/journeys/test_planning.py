"""How many do I need: with no data file, and after an analysis."""

from docx import Document


def test_a_proposal_is_planned_from_the_start_screen(user, tmp_path):
    user.click("No data yet? How many do I need?")
    assert "You need 128 cases" in user.text
    assert "Groups" not in user.said(user.desk.picker)
    user.choose_from("What will you test?", "Several groups (ANOVA)")
    user.type_into("Groups", "4")
    user.type_into("Power (%)", "90")
    assert "You need 232 cases (58 in each group)" in user.text
    user.choose_from("Find", "The power")
    user.type_into("Cases in all", "100")
    assert "the power to detect differences of f = 0.25 (η² = .059) is 51.8%" in user.text

    user.export(tmp_path / "plan.docx")
    words = " ".join(p.text for p in Document(tmp_path / "plan.docx").paragraphs)
    assert "A power analysis for a one-way ANOVA with four groups" in words
    assert "Screening" not in words


def test_the_menu_plans_with_or_without_data(user):
    user.menu("Analyse", "How many do I need?")
    assert "You need 128 cases" in user.text
    user.menu("Analyse", "Note")
    assert [item.analysis.name for item in user.session.project.items] == ["power", "note"]


def test_a_correlation_says_what_its_cases_could_detect(study):
    study.add("Correlation")
    study.pick("Age", "Wellbeing")
    study.click("What could 120 cases detect?")
    assert "With 120 cases, you have 80% power to detect a correlation of r = .25" in study.text
