"""A question comes before the finding, and one click answers it."""

import numpy as np
import pandas as pd
import pytest

from regdesk.ui.picker.box import Box
from tests.analyses.modelling.test_questions import QUESTION, censored, drawn


def opened(user, tmp_path, columns):
    pd.DataFrame(columns).to_csv(path := tmp_path / "study.csv", index=False)
    user.open(path)
    user.use_laptop()


@pytest.fixture
def asked(user, tmp_path):
    opened(user, tmp_path, columns := drawn(censored))
    user.pick("Months", "x")
    return f"Yes, the event is 1 ({columns['Died'].sum()} rows)"


def test_yes_gives_a_survival_analysis_and_undo_asks_again(user, asked):
    assert not user.views[QUESTION].put_away.isVisible()
    user.click(asked)
    assert "hazard ratio" in user.text and QUESTION not in user.views
    user.press("Ctrl+Z")
    assert "No finding yet" in user.text


def test_a_no_holds_for_compare_groups_too(user, asked):
    user.click("No")
    assert "accounts for" in user.text
    user.add("Compare groups")
    user.pick("Months", "Died")
    assert QUESTION not in user.views and "No finding" not in user.text


def test_with_a_redundant_category_the_plot_and_the_picker_agree_with_the_table(user, tmp_path):
    random = np.random.default_rng(0)
    doses = random.choice(["None", "One", "Two"], 200, p=[0.4, 0.25, 0.35])
    ill = random.uniform(size=200) < np.where(doses == "None", 0.7, 0.2)
    vaccinated, age = np.where(doses == "None", "No", "Yes"), random.integers(20, 80, 200)
    opened(user, tmp_path, {"Ill": 1 * ill, "Vaccinated": vaccinated, "Doses": doses, "Age": age})
    user.pick("Ill", "Vaccinated", "Doses", "Age")
    assert "Doses: One (vs Two)" in user.text
    assert user.find("Predictors", Box).entries[1].text == "Doses (vs Two)"
    assert user.plot("Coefficient plot")
