"""Sentences that were true as far as they went, and left a reader with the wrong idea."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from scipy import stats

from regdesk.analyses.compare import Compare
from regdesk.analyses.regression import Regression
from regdesk.claims import Estimate
from regdesk.render.numbers import in_sentence
from regdesk.render.style import Style
from regdesk.results.model_set import shown
from tests.analyses.generalized.studies import model
from tests.analyses.hypotheses.marking import stating
from tests.analyses.shown import Shown
from tests.analyses.survival.studies import follow, study, survival
from tests.project.chapters import Read, project_of
from tests.tables import dataset, designed


def read(analysis, data):
    return Read(project_of(analysis, data=data))


def three_arms():
    random = np.random.default_rng(2)
    arm, before = np.resize(["Control", "Diet", "Drug"], 60), random.normal(80, 5, 60)
    after = before + 6 * (arm == "Drug") + 0.5 * (arm == "Diet") + random.normal(0, 3, 60)
    return arm, after - before, dataset(Arm=arm.tolist(), Before=before, After=after)


def test_two_arms_that_a_hypothesis_names_are_compared_first():
    arm, change, data = three_arms()
    mixed = Compare(repeated=(1, 2), group=(0,))
    stated = stating(mixed, data, "Time × Arm", ("Diet", "Control"))
    diet, control = change[arm == "Diet"], change[arm == "Control"]
    welch = stats.ttest_ind(diet, control, equal_var=False)
    chapter = read(stated, data)
    said = next(each for each in chapter.paragraphs if each.startswith("In a planned comparison"))
    said = " ".join(said.split()).replace("−", "-")
    assert f"was {diet.mean():.2f} in the Diet group and {control.mean():.2f} in the" in said
    assert "These did not differ significantly" in said
    assert f"= {abs(welch.statistic):.2f}, p = {f'{welch.pvalue:.3f}'[1:]}" in said
    assert "other hypotheses" not in chapter.note(3)


def test_the_p_of_three_arms_does_not_pass_for_that_of_two():
    said = Shown(Compare(repeated=(1, 2), group=(0,)), three_arms()[2]).says("reading")
    assert "group (for the whole interaction, p < .001)." in said


def test_a_marked_difference_is_given_once():
    a, b = np.resize(["High", "Low"], 40), np.repeat(["Beef", "Cereal"], 20)
    y = 3 * (a == "High") + np.random.default_rng(1).normal(size=40)
    data = dataset(y=y, Amount=a.tolist(), Source=b.tolist())
    stated = stating(Compare(dependent=(0,), group=(1, 2)), data, "Amount", None)
    said = Shown(stated, data).says("reading")
    assert said.count(f"{y[a == 'High'].mean() - y[a == 'Low'].mean():.2f}") == 1
    assert "group (95% CI [" in said


def test_observed_medians_have_no_modelled_chances_beside_them():
    data = dataset(study())
    alone = read(survival(data, ["g"]), data).prose
    assert "Kaplan-Meier median" in alone and "predicted probability" not in alone
    assert "predicted probability" in read(survival(data, ["g", "x"]), data).prose


def test_every_effect_that_changes_over_time_is_named():
    random = np.random.default_rng(4)
    a, b, x = *random.integers(2, size=(2, 600)), random.normal(size=600)
    data = dataset(follow(random, 0.3 * x, shape=1 + 1.5 * a + b), a=a, b=b, x=x)
    said = read(survival(data, ["x", "a", "b"]), data).prose
    assert "The effect of a changed over time" in said and "The same held for b." in said


def test_groups_of_one_in_a_regression_are_open_and_counted():
    gender = [*np.resize(["Female", "Male"], 55), "Nonbinary", "Nonbinary", "Non-binary", "?", "NB"]
    data = dataset(y=np.random.default_rng(1).normal(size=60), Gender=list(map(str, gender)))
    analysis = model(Regression, data, "y", ["Gender"])
    assert "In Gender, three groups had a single case each" in read(analysis, data).prose
    assert "Only one case has “NB” for Gender (row 60)" in Shown(analysis, data).messages


def test_one_group_of_one_is_raised_only_if_its_row_is_significant():
    gender, y = ["Female", "Male"] * 30 + ["Other"], np.random.default_rng(1).normal(size=60)
    for last, is_raised in ((0, False), (4, True)):
        data = dataset(y=np.append(y, last), Gender=gender)
        said = Shown(model(Regression, data, "y", ["Gender"]), data).messages
        assert ("Only one case has “Other”" in said) == is_raised


def test_two_comparisons_named_of_many_do_not_pass_for_all():
    group = np.repeat(list("ABCDEF"), 20)
    y = np.repeat([0, 0, 0, 2, 3, 4], 20) + np.random.default_rng(1).normal(size=120)
    ols = smf.ols("y ~ g", pd.DataFrame({"y": y, "g": group})).fit()
    assert (ols.pvalues[1:] < 0.05).sum() == 3
    data = designed(dataset(y=y, g=group.tolist()), is_whole=True)
    said = read(model(Regression, data, "y", ["g"]), data).prose
    assert "One further comparison was significant." in said


def test_a_curve_along_possible_codes_first_offers_categories():
    cell = np.resize([1, 2, 3, 4], 200)
    y = np.array([0, 0, 2, 2, 0])[cell] + np.random.default_rng(1).normal(size=200)
    data = designed(dataset(y=y, cell=cell), is_whole=True)
    blocks = Shown(model(Regression, data, "y", ["cell"]), data).blocks
    first, second, *_ = next(block for block in blocks if block.key.endswith("shape")).actions
    assert (first.label, second.label) == ("Treat as categories", "Add cell²")
    assert first.apply(data).named("cell").is_category


def test_a_measure_of_fit_does_not_stand_under_the_heading_of_a_coefficient():
    data = dataset(study())
    chapter = read(survival(data, ["g", "x"]), data)
    assert "Concordance" not in chapter.cells
    assert "Concordance = ." in chapter.note(len(chapter.titles))


@pytest.mark.parametrize(("b", "written"), [(0.0003, "0.0003"), (-0.0003, "−0.0003"), (0, "0.000")])
def test_only_a_b_of_zero_is_written_as_zero(b, written):
    assert in_sentence(shown(Estimate(b, se=0.02), b), Style()) == written
