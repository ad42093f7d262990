"""Running an analysis for each group, or on some cases only."""

from dataclasses import replace

import pytest
from PySide6.QtWidgets import QApplication

from regdesk.project.meaning import with_labels
from regdesk.project.report import title_of
from tests.analyses.invariants.study import study


@pytest.fixture
def researcher(user, tmp_path):
    study()[["Dosed", "Fan", "Luck", "Arm"]].to_csv(path := tmp_path / "trial.csv", index=False)
    user.open(path)
    user.use_laptop()
    user.pick("Fan", "Luck")
    return user


def title(user):
    return title_of(user.session.current_item, user.session.data)


def test_a_split_shows_in_the_title_is_saved_and_ends_with_one_click(researcher, start, tmp_path):
    researcher.click("For each group ▾")
    researcher.choose("Arm")
    assert title(researcher) == "Linear regression: Fan, for each Arm"
    assert "control (120) and treated (120)" in researcher.text
    with researcher.answering(path := tmp_path / "split.regdesk"):
        researcher.menu("File", "Save")
    researcher.click("Do not split")
    assert "240 cases used" in researcher.text
    later = start()
    later.open(path)
    assert "clearly differs by Arm" in later.text


def test_a_condition_holds_in_its_own_analysis_alone(researcher):
    researcher.click("Only these cases…")
    researcher.type_into("Value", "1", QApplication.activeModalWidget())
    assert title(researcher) == "Linear regression: Fan, where Dosed ≥ 1"
    assert f"{study().Dosed.sum()} of 240 cases used" in researcher.text
    assert researcher.session.data.filter is None
    researcher.add("Descriptives")
    researcher.pick("Fan")
    assert "240 cases used" in researcher.text


def test_a_condition_follows_a_category_that_is_labelled_anew(researcher):
    def label(name):
        def change(data):
            return with_labels(data, replace(data[0], value_labels={0.0: "no", 1.0: name}))

        researcher.session.edit_data("Label", change)

    label("yes")
    researcher.session.edit_scope("Only these cases", where='[#0] <> "yes"')
    label("taken")
    researcher.settle()
    assert f"{240 - study().Dosed.sum()} of 240 cases used" in researcher.text


def test_an_analysis_that_follows_another_up_is_about_the_same_cases(user, tmp_path):
    study()[["Dose", "Bowl", "Dosed"]].to_csv(path := tmp_path / "trial.csv", index=False)
    user.open(path)
    user.add("Two variables")
    user.pick("Bowl", "Dose")
    user.session.edit_scope("Only these cases", where="[#2] = 1")
    user.settle()
    user.click("Fit the curve in Regression")
    assert title(user) == "Linear regression: Bowl, where Dosed is 1"
