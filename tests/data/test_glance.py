import numpy as np

from regdesk.data.glance import Glance, glance_at
from tests.tables import dataset


def glance(entries):
    return glance_at(dataset(X=entries)[0])


def test_whole_numbers_get_bars_of_equal_width():
    assert glance([1, 2, 2, 5, None]) == Glance(1, (1, 2, 0, 0, 1), caption="1 to 5")
    assert set(glance(np.arange(26)).bars) == {2}


def test_other_numbers_are_counted_as_numpy_counts_them():
    numbers = np.random.default_rng(0).normal(size=200)
    assert list(glance(numbers).bars) == np.histogram(numbers, 16)[0].tolist()


def test_categories_and_awkward_columns():
    assert glance(["b", "a", "b"]) == Glance(0, (1, 2), True, "2 categories")
    assert glance([None]) == Glance(1)
    assert glance([0.5, 0.5]).bars == (2,)
    assert sum(glance([1.7e308, -1.7e308]).bars) == 2
