"""No analysis claims an effect that a group of one case makes."""

import numpy as np
import pytest

from regdesk.analyses.compare import Compare
from regdesk.analyses.counts import Counts
from regdesk.analyses.logistic import Logistic
from regdesk.analyses.mediation import Mediation
from regdesk.analyses.mixed import Mixed
from regdesk.analyses.regression import Regression
from regdesk.analyses.survival import Survival
from regdesk.models.terms import Term, TermBlock
from tests.analyses.hypotheses.marking import stating
from tests.analyses.shown import Shown
from tests.project.chapters import Read, project_of
from tests.tables import dataset

GENDER, SITE, FLAG, ARM, SCHOOL, SCORE, REAL, VISITS, TIME, DEAD, MOOD = range(11)


def study():
    """Only the last case differs from the others, but in Real men and women differ too."""
    random = np.random.default_rng(1)
    return dataset(
        Gender=["Female", "Male"] * 30 + ["Other"],
        Site=["A"] * 60 + ["B"],
        Flag=np.append(np.zeros(60), 1),
        Arm=["a", "a", "b", "b"] * 15 + ["a"],
        School=[f"s{row // 6}" for row in range(60)] + ["s1"],
        Score=np.append(random.normal(size=60), 6),
        Real=np.append(random.normal(size=60) + [0, 2] * 30, 7),
        Visits=np.append(np.repeat(random.poisson(2, 30), 2), 14),
        Time=np.append(random.exponential(10, 60) + 0.5, 0.3),
        Dead=np.append(random.random(60) < 0.8, 1),
        Mood=np.append(random.normal(size=60), 5),
    )


DATA = study()


def on(column, reference=None):
    return (TermBlock((Term((column,), reference),)),)


def claimed(analysis):
    return [each["term"] for each in Shown(analysis, DATA).json["conclusions"] if each["claimed"]]


@pytest.mark.parametrize(
    "analysis",
    [
        Regression(SCORE, on(GENDER)),
        Regression(SCORE, on(GENDER, "Other")),
        Regression(SCORE, on(FLAG)),
        Counts(VISITS, on(GENDER)),
        Survival(TIME, on(SITE), status=DEAD, event="1"),
        Mixed(SCORE, on(GENDER), group=SCHOOL),
        Mediation(SCORE, GENDER, (MOOD,), resamples=1000),
        Compare(SCORE, GENDER),
        Compare(SCORE, SITE, ranks=True),
        Compare(SCORE, (GENDER, ARM), planned="control"),
    ],
    ids=lambda analysis: analysis.name,
)
def test_nothing_is_claimed_and_the_chapter_says_why_once(analysis):
    assert claimed(analysis) == []
    assert "Only one case has" in Shown(analysis, DATA).messages
    prose = Read(project_of(analysis, data=DATA)).prose
    assert prose.count("a group of one case") + prose.count("had a single case") == 1
    assert "p < .001" not in prose


@pytest.mark.parametrize(
    "analysis",
    [Regression(REAL, on(GENDER)), Compare(REAL, GENDER), Compare(REAL, (GENDER, ARM))],
    ids=["regression", "one way", "factorial"],
)
def test_a_difference_between_the_other_groups_is_still_found(analysis):
    terms = claimed(analysis)
    assert any("Male" in term for term in terms)
    assert not any("Other" in term for term in terms)
    assert "Other" not in " ".join(Read(project_of(analysis, data=DATA)).paragraphs[1:2])


def test_spss_s_tables_still_test_the_group():
    row = Shown(Regression(SCORE, on(SITE)), DATA).cells("Coefficients", "1|Site: B (vs A)")
    assert row["Sig."] < 0.001


@pytest.mark.parametrize("analysis", [Regression(SCORE, on(GENDER)), Compare(SCORE, GENDER)])
def test_a_hypothesis_on_it_is_not_tested(analysis):
    stated = stating(analysis, DATA, "Gender", ("Other", "Female"))
    assert [each["verdict"] for each in Shown(stated, DATA).json["hypotheses"]] == ["Not tested"]


def test_one_row_of_many_trials_is_no_single_case():
    data = dataset(Dose=["none", "none", "high"], Died=[2, 3, 18], Total=[20, 20, 20])
    shown = Shown(Logistic(1, on(0), trials=2), data)
    assert "Only one case" not in shown.messages and "one case" not in shown.says("headline")
