from decimal import Decimal
from fractions import Fraction

import numpy as np

from regdesk.stats.linear.double_double import DoubleDouble, exact_product, exact_sum

exact = np.vectorize(Fraction, otypes=[object])


def value(number):
    return exact(number.head) + exact(number.tail)


def test_sums_and_products_lose_nothing():
    random = np.random.default_rng(0)
    a, b = random.normal(size=(2, 200)) * 10.0 ** random.integers(-20, 20, size=(2, 200))
    assert (value(exact_sum(a, b)) == exact(a) + exact(b)).all()
    assert (value(exact_product(a, b)) == exact(a) * exact(b)).all()


def test_a_matrix_product_has_28_digits():
    random = np.random.default_rng(1)
    a = exact_product(*random.uniform(0.5, 1, size=(2, 3, 500)))
    b = exact_product(*random.uniform(0.5, 1, size=(2, 500, 2)))
    wanted = value(a) @ value(b)
    assert max(abs(value(a.dot(b)) / wanted - 1).flat) < 1e-28


def test_decimals_are_recovered_as_typed():
    typed = ["1.11111", "-6.860120914", "0.1", "123456789.012345", "0.00000314", "1000", "0"]
    found = value(DoubleDouble.as_typed(np.array([float(text) for text in typed])))
    for number, text in zip(found, typed, strict=True):
        assert abs(number - Fraction(Decimal(text))) <= 1e-30 * abs(number)


def test_a_number_that_was_never_a_short_decimal_is_left_alone():
    assert not DoubleDouble.as_typed(np.array([1 / 3, 0.1 + 0.2, 1e40 / 7, 1e-40 / 7])).tail.any()
