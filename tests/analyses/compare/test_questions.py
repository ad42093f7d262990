from dataclasses import replace

import pandas as pd
import pytest

from regdesk.analyses.analysis import converted
from regdesk.analyses.catalogue import BY_NAME
from regdesk.bundled import resource
from tests.analyses.compare.experiments import claims, compare, offer, wide
from tests.analyses.shown import Shown

TRIAL = pd.read_csv(resource("samples", "survival.csv"))


@pytest.mark.parametrize(
    "boxes",
    [
        {"dependent": "Months", "group": "Drug"},
        {"dependent": "Months", "group": "Drug Surgery", "covariates": "Age"},
        {"dependent": "Age Months", "group": "Drug"},
    ],
)
def test_censored_times_get_a_question_and_no_finding(boxes):
    shown = compare(TRIAL, **boxes)
    assert "Does Status say who had the event?" in shown.says("open question")
    assert not any(each["claimed"] for each in claims(shown).values())
    yes, *_, no = shown["open question"].actions
    survival = replace(converted(shown.analysis, BY_NAME[yes.name]), **yes.changes)
    assert "hazard" in Shown(survival, yes.repair(shown.data)).says("headline")
    assert "reading" in Shown(shown.analysis, no.apply(shown.data))


def test_an_id_among_the_covariates_can_be_taken_out():
    shown = compare(
        wide().assign(ID=range(1, 73)), dependent="Mood", group="Sex", covariates="ID Age"
    )
    after = shown.after(offer(shown, "open question", "Yes, take it out"))
    assert after.analysis.covariates == (shown.data.named("Age").id,)
