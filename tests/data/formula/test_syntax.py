from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regdesk.data.formula import names
from regdesk.data.formula.evaluation import evaluate, kept_form
from regdesk.data.formula.syntax import FormulaError
from tests.tables import dataset

DATA = dataset({"Age": [1.0], "Sleep (hours)": [2.0], "Q1": [3.0], "Q2": [4.0], "#0": [5.0]})


@pytest.mark.parametrize(
    ("formula", "place", "message"),
    [
        ("Age + Agee", "Agee", "Did you mean Age?"),
        ("Slep * 2", "Slep", "Did you mean [Sleep (hours)]?"),
        ("Sleep (hours) * 2", "Sleep (hours)", "Write [Sleep (hours)]"),
        ("SQR(Age)", "SQR", "Did you mean SQRT?"),
        ("LN(Age", "(", "never closed"),
        ("Age)", ")", "never opened"),
        ("Age + * 2", "*", "is needed here"),
        ("Age +", "", "is needed here"),
        ("2 Age", "Age", "A sign such as"),
        ("Age * 0,5", ",", "with a point"),
        ('Age = "x', '"x', "no closing"),
        ("[Age + 1", "[Age + 1", "no closing ]"),
        ("Age $ 2", "$", "no meaning"),
        ("1 < Age < 5", "<", "one comparison at a time"),
        ("EXP(-Age^2)", "-Age^", "read this differently"),
        ("LN(Age, 2)", "LN", "LN(number)"),
        ("MEAN.3(Q1:Q2)", "MEAN.3", "3 answers among 2 items"),
        ("CUT(Age, Q1)", "Q1", "must be a number"),
        ("CUT(Age, 5, 1)", "CUT", "each larger"),
        ("LEFT(Age, 0)", "LEFT", "whole number"),
        ("RECODE(Age, 1, 2, 3)", "RECODE", "after each old one"),
        ("Q1:Q2 + 1", "Q1:Q2", "belongs in a function"),
        ("1e999", "1e999", "too large"),
        ("__import__('os')", "__import__", "no function"),
        ("Age.real", "Age.real", "no variable"),
    ],
)
def test_a_fault_points_at_its_place(formula, place, message):
    with pytest.raises(FormulaError) as caught:
        kept_form(formula, DATA)
    assert formula[caught.value.start : caught.value.end] == place
    assert message in str(caught.value)


@pytest.mark.parametrize("formula", ["(" * 5000, "-" * 5000 + "1", "NOT " * 5000, "1+" * 60_000])
def test_a_huge_formula_is_refused(formula):
    with pytest.raises(FormulaError, match=r"too deeply|at most"):
        kept_form(formula, DATA)


def test_a_long_sum_is_not_deep():
    assert evaluate("+".join(["Age"] * 2000), DATA).value.numbers.tolist() == [2000]


def test_names_are_kept_as_ids():
    assert kept_form("= age * MEAN(Q1:Q2)", DATA) == "[#0] * MEAN([#2], [#3])"
    assert kept_form("MAX(Q1:Q2; 0,5)", DATA) == "MAX([#2]; [#3]; 0,5)"


def test_a_name_that_looks_like_an_id_is_still_a_name():
    assert kept_form("[#0]", DATA) == "[#4]"


@given(st.text(min_size=1) | st.sampled_from(["and", "a]]b", "]", "1", "a;b", 'a"b', "LN"]))
def test_any_name_can_be_shown_and_read_back(name):
    data = dataset({name: [1.0]})
    shown = names.shown("NOT[#0]AND MAX([#0],1,5)", data)
    assert kept_form(shown, data) == "NOT [#0] AND MAX([#0],1,5)"


PIECES = ["Age", "Q1", ":", "(", ")", ",", ";", "1", '"a"', "-", "^", "&", "=", "<", "%", "[", "]"]
PIECES += [" ", "IF(", "MEAN(", "NOT ", " AND ", " OR ", "CUT(", "LAG(", "TRUE", '""']


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES), max_size=9).map("".join))
def test_what_passes_the_check_can_be_computed(formula):
    kept = None
    with suppress(FormulaError):
        kept = kept_form(formula, DATA)
    if kept is not None:
        assert len(evaluate(kept, DATA).value.cells) == 1
        assert names.stored(kept, DATA) == kept
