from dataclasses import replace

import numpy as np
import pytest

from regdesk.analyses.descriptives import Descriptives
from regdesk.data.study_design import StudyDesign
from tests.analyses.shown import Shown
from tests.tables import dataset

TITLE = "Tests of Normality"
WEIGHTS = [148, 154, 158, 160, 161, 162, 166, 170, 182, 195, 236]


def shown(data, *variables, **options):
    return Shown(Descriptives(variables, normality=True, apa=True, **options), data)


def test_the_figures_are_those_of_r():
    page = shown(dataset(Weight=WEIGHTS), 0)
    assert list(page.cells(TITLE, "Weight").values()) == pytest.approx(
        [0.78881, 11, 0.006704], 1e-3
    )
    assert page.says("normality reading").startswith("Weight departs from a normal curve.")
    assert "Weight (W = .789, p = .007)" in page.says("apa")


def test_counts_stand_for_cases():
    counts = np.arange(11) % 3 + 1
    weighted = shown(dataset(Weight=WEIGHTS, People=counts), 0, frequency=1)
    single = shown(dataset(Weight=np.repeat(WEIGHTS, counts)), 0)
    assert weighted.cells(TITLE, "Weight") == pytest.approx(single.cells(TITLE, "Weight"))


def test_each_group_is_tested_and_the_sentence_allows_for_their_number():
    values = np.random.default_rng(1).normal(size=(9, 11))
    data = dataset(
        Weight=np.append(WEIGHTS, values), Club=np.repeat(list("abcdefghij"), 11).tolist()
    )
    page = shown(data, 0, group=1)
    assert page.cells(TITLE, "Weight|a")["Shapiro-Wilk|Sig."] < 0.01
    assert "no clear departure" in page.says("normality reading")


@pytest.mark.parametrize("values", [[1.5, 2.5], [4.5] * 9, np.arange(5001.0) / 2])
def test_there_is_no_test_outside_its_limits(values):
    page = shown(dataset(X=values), 0)
    assert page.cells(TITLE, "X")["Shapiro-Wilk|Sig."] is None and "normality reading" not in page


def test_cases_that_are_not_separate_get_no_test():
    data = dataset(Weight=WEIGHTS * 2, Man=list(range(11)) * 2)
    page = shown(replace(data, design=StudyDesign().stating((1,))), 0)
    assert "needs separate cases" in page.says("normality") and "Shapiro" not in page.says("apa")
