from dataclasses import replace

import numpy as np
import pytest

from regdesk.data import edits, search
from regdesk.data.column import Kind, MissingCodes
from regdesk.files.typed import typed_cell
from tests.contents import table
from tests.tables import dataset

DATA = dataset(N=[9, 19, None, 9], W=["Year 10", "year 9", None, "a.c"])


def query(text, **options):
    return search.Query(text, lambda text, column: typed_cell(text, kind=column.kind), **options)


@pytest.mark.parametrize(
    ("settings", "rising", "falling"),
    [
        ({}, [0, 3, 1, 2], [1, 0, 3, 2]),
        ({"missing_codes": MissingCodes((19.0,))}, [0, 3, 1, 2], [0, 3, 1, 2]),
        ({"kind": Kind.ORDINAL, "order": ("19",)}, [1, 0, 3, 2], [0, 3, 1, 2]),
        ({"kind": Kind.TEXT}, [0, 3, 1, 2], [1, 0, 3, 2]),
    ],
)
def test_sorting_is_stable_with_missing_values_last(settings, rising, falling):
    column = replace(DATA[0], **settings)
    assert search.sorted_rows(column, descending=False).tolist() == rising
    assert search.sorted_rows(column, descending=True).tolist() == falling


def test_many_words_sort_as_a_person_would():
    numbers = np.random.default_rng(0).permutation(12_000)
    column = dataset(ID=[f"{'pP'[n % 2]}{n}" for n in numbers])[0]
    assert search.sorted_rows(column, descending=False).tolist() == np.argsort(numbers).tolist()


def test_finding_goes_along_the_rows_and_round():
    at, visited = (0, 0), []
    for _ in range(3):
        found = search.find_next(DATA.columns, None, query("9"), at)
        visited.append(at := (found.row, found.column))
    assert (visited, found.count) == ([(1, 1), (3, 0), (0, 0)], 3)
    assert search.find_next(DATA.columns, None, query("a.c.d"), at) is None


def test_finding_follows_the_sorted_order():
    assert search.find_next(DATA.columns, np.array([3, 2, 1, 0]), query("19"), (0, 0)).row == 2


@pytest.mark.parametrize(
    ("sought", "replacement", "numbers", "words", "count"),
    [
        (query("9"), "8", [8, 19, None, 8], ["Year 10", "year 8", None, "a.c"], 3),
        (query("9", whole_cell=True), "", [None, 19, None, None], table(DATA)["W"], 2),
        (query("year "), "", [9, 19, None, 9], [10, 9, None, "a.c"], 2),
        (
            query("Y", match_case=True),
            r"\1",
            [9, 19, None, 9],
            [r"\1ear 10", "year 9", None, "a.c"],
            1,
        ),
        (query(""), "0", [9, 19, 0, 9], ["Year 10", "year 9", 0, "a.c"], 2),
    ],
)
def test_replacing(sought, replacement, numbers, words, count):
    data = edits.add_computed(DATA, "Copy", "N")
    data, replaced = search.replace_all(data, data.columns, sought, replacement)
    assert (table(data), replaced) == ({"N": numbers, "W": words, "Copy": numbers}, count)
