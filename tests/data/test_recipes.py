from dataclasses import replace

import numpy as np
import pytest

from regdesk.data import recipes
from regdesk.data.column import Kind
from tests.contents import entries
from tests.tables import dataset

X = np.array([1.0, 2.0, 4.0, 9.0])
DATA = dataset(X=X, Y=[3, None, 1, 1], Pet=["cat", "Cat", "dog", 'a "fish"'])
LABELLED = DATA.with_column(
    replace(DATA[1], kind=Kind.ORDINAL, value_labels={1.0: "No", 3.0: "Yes"})
)


def made(recipe, data=DATA):
    return recipe.add_to(data).columns[-1]


def test_every_transform():
    centred = X - X.mean()
    expected = [
        np.log(X),
        np.log10(X),
        np.log1p(X),
        X**0.5,
        centred / X.std(ddof=1),
        centred,
        X * X,
        1 / X,
    ]
    for transform, values in zip(recipes.TRANSFORMS, expected, strict=True):
        assert made(transform.of(DATA[0])).values == pytest.approx(values)


def test_a_reversed_answer_keeps_its_label():
    column = made(recipes.reversed_scale(LABELLED[1], 1, 5), LABELLED)
    assert entries(column) == [3, None, 5, 5]
    assert [column.text(row) for row in range(4)] == ["Yes", "", "No", "No"]


def test_a_score_needs_its_least_number_of_answers():
    assert entries(made(recipes.scale_score(DATA.columns[:2], "MEAN", 2))) == [2, None, 2.5, 5]
    assert entries(made(recipes.scale_score(DATA.columns[:2], "SUM", 1))) == [4, 2, 5, 10]


def test_categories_merge_and_keep_their_order():
    new = {"dog": "dog", "cat": "feline", "Cat": "feline", 'a "fish"': None}
    column = made(recipes.recoded(DATA[2], new))
    assert entries(column) == ["feline", "feline", "dog", None]
    assert column.categories.names == ("dog", "feline")


def test_words_recoded_into_numbers_are_a_scale():
    column = made(recipes.recoded(DATA[2], {"cat": 1.0, "Cat": 1.0, "dog": 2.0, 'a "fish"': 0.0}))
    assert (column.kind, entries(column)) == (Kind.SCALE, [1, 1, 2, 0])


def test_a_merged_code_loses_the_label_that_would_mislead():
    column = made(recipes.recoded(LABELLED[1], {1.0: "No", 3.0: 1.0}), LABELLED)
    assert column.categories.names == ("1",)


def test_groups_enter_a_model_as_categories_in_order():
    column = made(recipes.cut_at(DATA[0], [9, 2]))
    assert column.is_category
    assert column.categories.names == ("Under 2", "2 to under 9", "9 and over")
