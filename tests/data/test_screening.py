from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from regdesk.data import edits, sheet
from regdesk.data.cells import Cells
from regdesk.data.rules import Ground, Rule
from regdesk.data.sample import complete_cases
from regdesk.data.screening import screening_account, tally
from regdesk.work import Refusal
from tests.data.survey.exports import ACCOUNT, FORM, PHONES, exported, prepared, screened_phones
from tests.tables import dataset

YOUNG = Rule(Ground.OWN, "for being under 18", "[#0] < 18")
AGAIN = Rule(Ground.REPEATED_ID, "for taking part again", "REPEATS(ROW(), [#1])")
PEOPLE = dataset(Age=[15, 30, 40, None, 50], Code=["a", " A", "a", None, None])


def screened_rows(data):
    return np.flatnonzero(data.screened).tolist()


def test_the_invented_survey_keeps_the_rows_that_pandas_keeps():
    rows = pd.read_csv(PHONES, skiprows=[1, 2]).query("Status != 'Survey Preview'")
    rows = rows[(rows.consent == "I agree") & rows.Finished].sort_values("StartDate")
    rows = rows[rows.PROLIFIC_PID.isna() | ~rows.PROLIFIC_PID.duplicated()]
    rows = rows[rows["Duration (in seconds)"] >= 120]
    rows = rows[(rows.Q12_5 == "Disagree") & (rows.Q15 == "A phone")].drop(columns="Q12_5")
    ladders = (rows.filter(regex=items) for items in (r"Q1[23]_\d", r"Q14_\d"))
    rows = rows[sum(answers.nunique(axis=1) for answers in ladders) > 2]
    data = screened_phones()
    assert np.flatnonzero(data.included).tolist() == sorted(rows.index)
    assert screening_account(data) == ACCOUNT
    assert complete_cases(data, []).left_out == "66 screened out"


def test_a_rule_sees_only_what_the_earlier_ones_leave():
    assert screened_rows(edits.set_screening(PEOPLE, [YOUNG, AGAIN])) == [0, 2]
    assert screened_rows(edits.set_screening(PEOPLE, [AGAIN, YOUNG])) == [0, 1, 2]


def test_the_earliest_response_stays_wherever_it_is_in_the_file():
    assert screened_rows(prepared(exported(FORM))) == [0]


def test_neither_a_filter_nor_an_exclusion_lets_in_a_second_response():
    data = edits.set_screening(PEOPLE, [AGAIN])
    assert screened_rows(edits.set_filter(data, "Age > 20")) == [1, 2]
    assert screened_rows(edits.exclude_rows(data, [0], "late")) == [1, 2]


def test_rules_follow_corrections_and_new_rows():
    data = edits.set_screening(PEOPLE, [YOUNG])
    data = sheet.write(data, np.array([0, 5]), [0], [sheet.Entries(Cells.of([51, 12]))])
    assert screened_rows(data) == [5]


def test_a_rule_keeps_its_rows_when_its_variable_is_deleted():
    data = edits.delete_columns(edits.set_screening(PEOPLE, [YOUNG, AGAIN]), [0])
    assert screened_rows(edits.recomputed(data)) == [0, 2]


def test_only_its_rule_brings_a_row_back():
    data = edits.exclude_rows(edits.set_screening(PEOPLE, [YOUNG]), [4], "late")
    with pytest.raises(Refusal, match="Prepare my survey"):
        edits.include_rows(data, [0])
    assert edits.set_screening(data, []).excluded == {4: "late"}


@given(st.lists(st.booleans(), min_size=3, max_size=3), st.sets(st.integers(0, 4), max_size=1))
def test_an_unticked_rule_counts_what_ticking_it_would_exclude(ticks, by_hand):
    rules = [YOUNG, AGAIN, replace(YOUNG, reason="for being old", formula="[#0] > 35")]
    data = edits.exclude_rows(PEOPLE, [row for row in by_hand if row], "late")
    ticked = [rule for rule, is_ticked in zip(rules, ticks, strict=True) if is_ticked]
    counts = tally(edits.set_screening(data, ticked), rules)
    for rule in rules:
        after = edits.set_screening(data, [r for r in rules if r in ticked or r is rule])
        assert counts[rule].tolist() == [r for r, why in after.excluded.items() if why == rule.mark]
