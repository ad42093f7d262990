"""Time to an event, by real clicks."""

import docx
import pytest

from regdesk.bundled import resource
from tests.plots.places import place_of


@pytest.fixture
def trial(user):
    user.open(resource("samples", "survival.csv"))
    user.click("Survival")
    user.pick("Months", "Status")
    return user


def words_of(user):
    return " ".join(user.text.split())


def test_a_curve_becomes_a_comparison_and_reaches_word(trial, tmp_path):
    assert "Half had died by 17.4 months" in words_of(trial)
    trial.pick("Drug")
    assert "Half had died by 12.4 months in the Standard group, against 29.4" in words_of(trial)
    trial.export(tmp_path / "chapter.docx")
    chapter = docx.Document(tmp_path / "chapter.docx")
    assert "log-rank test" in " ".join(paragraph.text for paragraph in chapter.paragraphs)
    assert len(chapter.inline_shapes) == 1

    trial.choose_from("The event is", "Alive")
    assert trial.cell("Case Processing Summary", "Event", "N") == 130


def test_after_a_change_of_kind_the_next_variable_is_the_status(user):
    user.open(resource("samples", "survival.csv"))
    user.pick("Months", "Drug")
    user.click("Survival")
    user.pick("Status")
    assert "Half had died by 12.4 months" in words_of(user)


def test_the_regression_button_asks_and_one_click_gives_the_cox_model(user):
    user.open(resource("samples", "survival.csv"))
    user.pick("Months", "Drug")
    user.click("Yes, the event is “Died”*")
    assert "Half had died by 12.4 months" in words_of(user)


def test_an_effect_that_turns_round_is_split_in_one_click(trial):
    trial.pick("Surgery", "Drug", "Age")
    assert "The effect of Surgery changes over time" in words_of(trial)
    trial.click("Split at 6.5 months")
    assert "The effect of Surgery changes over time" not in words_of(trial)
    assert "up to 6.5 months is 0.56 times as high" in words_of(trial)
    assert "after 6.5 months is 1.65 times as high" in words_of(trial)


def test_an_influential_case_is_clicked_and_left_out_for_comparison(trial):
    trial.pick("Drug", "Age", "Surgery")
    plot = trial.plot("Cook")
    trial.click_at(plot, place_of(plot, 205))
    trial.click("Compare without this case")
    assert "fitted again without row 206" in words_of(trial)
