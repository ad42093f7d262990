import pytest

from regdesk.data import edits
from regdesk.data.formula.conditions import Condition, conditions_in, filter_formula
from tests.tables import dataset

DATA = dataset(X=[1, 2, 4, 9], Y=[3, None, 1, 1], Pet=["cat", "Cat", "dog", "fish"])


@pytest.mark.parametrize(
    ("need_all", "keeps"), [(True, [False, False, True, False]), (False, [True] * 4)]
)
def test_a_clicked_filter_can_be_read_back(need_all, keeps):
    conditions = [
        Condition(0, ">", (-1.0,)),
        Condition(1, "NOT ISMISSING"),
        Condition(2, "ONEOF", ("Cat", "dog")),
    ]
    data = edits.set_filter(DATA, filter_formula(conditions, need_all))
    assert data.included.tolist() == keeps
    assert conditions_in(data.filter.formula, data) == (conditions, need_all)


@pytest.mark.parametrize("formula", ["X + 1 > 2", "X > Y", "X > 1 AND (Y > 1 OR Y < 0)"])
def test_other_formulas_are_not_taken_for_clicked_ones(formula):
    assert conditions_in(formula, DATA) is None
