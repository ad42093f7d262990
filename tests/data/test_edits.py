from dataclasses import replace

import numpy as np
import pytest

from regdesk.data import edits
from regdesk.data.cells import Cells
from regdesk.data.column import Kind, MissingCodes
from regdesk.data.dataset import Dataset
from regdesk.data.formula import names
from regdesk.work import Refusal
from tests.contents import entries, table
from tests.tables import dataset


@pytest.fixture
def data():
    data = edits.add_computed(dataset(A=[1, 2, 3], B=[5, 5, 5]), "Twice", "A * 2")
    return edits.set_filter(edits.add_computed(data, "More", "Twice + 1"), "More > 3")


def test_computed_variables_and_the_filter_follow_their_sources(data):
    data = edits.replace_column(data, replace(data[0], cells=Cells.of([10, 0, None])))
    assert table(data)["More"] == [21, 1, None]
    assert data.included.tolist() == [True, False, False]


def test_they_follow_a_new_missing_code_wherever_they_stand(data):
    data = edits.move_column(data, 3, 0)
    data = edits.replace_column(data, replace(data[0], missing_codes=MissingCodes((3.0,))))
    assert entries(data[3]) == [3, 5, None]


def test_what_does_not_depend_on_an_edit_is_shared(data):
    after = edits.replace_column(data, replace(data[1], label="Other"))
    assert (after[2], after[3], after.filter) == (data[2], data[3], data.filter)


def test_a_rename_reaches_formulas_and_the_footnote(data):
    data = edits.rename(edits.rename(data, 3, " Total  score "), 0, "Age")
    assert names.shown(data[2].formula, data) == "Age * 2"
    assert data.filter.description == "Total score > 3"


@pytest.mark.parametrize(("name", "why"), [(" ", "needs a name"), ("b", "already")])
def test_a_bad_name_is_refused(data, name, why):
    with pytest.raises(Refusal, match=why):
        edits.rename(data, 0, name)


@pytest.mark.parametrize("formula", ["More - 1", "Twice"])
def test_a_cycle_is_refused(data, formula):
    with pytest.raises(Refusal, match=r"from itself: .*Twice"):
        edits.set_formula(data, 2, formula)


def test_a_new_formula_brings_its_own_type_and_order(data):
    data = edits.set_formula(data, 2, "CUT(A, 2)")
    assert (data[2].kind, data[2].categories.names) == (Kind.ORDINAL, ("Under 2", "2 and over"))
    assert edits.set_formula(data, 2, "CUT(A, 3)")[2].categories.names == ("Under 3", "3 and over")


def test_deleting_a_source_keeps_the_values_and_never_reuses_its_id(data):
    after = edits.delete_columns(data, {0, 3})
    assert table(after) == {"B": [5, 5, 5], "Twice": [2, 4, 6]}
    assert (after[2].formula, after.filter) == ("", None)
    assert edits.add_computed(after, "New", "B").columns[-1].id == 4


def test_added_names_are_made_unique_and_infinities_are_missing():
    data = edits.add_numbers(Dataset(), [("x", "", np.array([1.0, np.inf]))] * 2)
    assert table(data) == {"x": [1, None], "x (2)": [1, None]}
    with pytest.raises(Refusal, match="rows have changed"):
        edits.add_numbers(data, [("y", "", np.zeros(3))])


def test_saved_statistics_are_numbered_as_in_spss():
    assert edits.unused_name(["PRE_1", "pre_2"], "PRE_1") == "PRE_3"


def test_a_filter_must_be_a_condition(data):
    with pytest.raises(Refusal, match="true or false"):
        edits.set_filter(data, "A")


def test_a_filter_is_described_by_labels(data):
    data = edits.set_filter(data, "A <> 2 AND ONEOF(A, 1, 3)")
    data = edits.replace_column(data, replace(data[0], value_labels={1.0: "Yes", 2.0: "No"}))
    assert data.filter.description == 'A is not "No", and A is "Yes" or 3'
    assert edits.set_filter(data, "A*2 > B").filter.description == "A*2 > B"


def test_exclusions_keep_their_reasons(data):
    data = edits.exclude_rows(edits.exclude_rows(data, [2], "typo"), np.array([0, 2]))
    assert data.excluded == {0: "", 2: "typo"}
    assert edits.include_rows(data, [2, 1]).excluded == {0: ""}
    with pytest.raises(Refusal, match="no longer"):
        edits.exclude_rows(data, [3])
