import numpy as np

from regdesk.data.overview import Overview, overview_of
from tests.tables import dataset


def overview(entries):
    return overview_of(dataset(X=entries)[0])


def test_whole_numbers_get_bars_of_equal_width():
    assert overview([1, 2, 2, 5, None]) == Overview(1, (1, 2, 0, 0, 1), caption="1 to 5")
    assert set(overview(np.arange(26)).bars) == {2}


def test_other_numbers_are_counted_as_numpy_counts_them():
    numbers = np.random.default_rng(0).normal(size=200)
    assert list(overview(numbers).bars) == np.histogram(numbers, 16)[0].tolist()


def test_categories_and_awkward_columns():
    assert overview(["b", "a", "b"]) == Overview(0, (1, 2), True, "2 categories")
    assert overview([None]) == Overview(1)
    assert overview([0.5, 0.5]).bars == (2,)
    assert sum(overview([1.7e308, -1.7e308]).bars) == 2
